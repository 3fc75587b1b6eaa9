import Cac.Algebra.DoubleSum
/-!
# Sums of rank-one terms

`Terms` counts how many rank-one terms add up to a function, and `Spanned` how many serve all the channels of
a vector at once. A convolution keeps the latter number, and a pool multiplies those of its children.
-/
namespace Cac
open Lean.Grind (Field Semiring)
variable {K : Type} [Field K] {inputs inputs' : List Nat} {n n' k Z Z' : Nat}

/-- A linear function of one input. -/
def Linear (g : (Nat → K) → K) : Prop := ∃ (size : Nat) (v : Nat → K), ∀ x, g x = sum size fun j => v j * x j

/-- A constant times one linear function of each of these inputs. -/
inductive Term : List Nat → (Inputs K → K) → Prop
  | const (k : K) : Term [] fun _ => k
  | cons {i inputs g f} : Linear g → Term inputs f → Term (i :: inputs) fun x => g (x i) * f x

/-- `f` is a sum of `Z` terms in these inputs. -/
def Terms (inputs : List Nat) (Z : Nat) (f : Inputs K → K) : Prop :=
  ∃ t : Nat → Inputs K → K, (∀ z < Z, Term inputs (t z)) ∧ ∀ x, f x = sum Z fun z => t z x

/-- The first `k` of the channels `f` are linear combinations of the same `Z` terms. -/
def Spanned (inputs : List Nat) (Z k : Nat) (f : Nat → Inputs K → K) : Prop :=
  ∃ (t : Nat → Inputs K → K) (a : Nat → Nat → K), (∀ z < Z, Term inputs (t z)) ∧
    ∀ c < k, ∀ x, f c x = sum Z fun z => a c z * t z x

namespace Term
variable {f g : Inputs K → K}

theorem congr (h : Term inputs f) (e : ∀ x, g x = f x) : Term inputs g := funext e ▸ h

theorem smul (t : K) (h : Term inputs f) : Term inputs fun x => t * f x := by
  induction h with
  | const k => exact const _
  | cons linear _ ih => exact (cons linear ih).congr fun _ => Lean.Grind.CommSemiring.mul_left_comm ..

theorem mul (hf : Term inputs f) (hg : Term inputs' g) : Term (inputs ++ inputs') fun x => f x * g x := by
  induction hf with
  | const k => exact hg.smul k
  | cons linear _ ih => exact (cons linear ih).congr fun _ => Semiring.mul_assoc ..

theorem map (h : Term inputs f) (name : Nat → Nat) : Term (inputs.map name) fun x => f fun i => x (name i) := by
  induction h with
  | const k => exact const k
  | cons linear _ ih => exact cons linear ih

theorem perm (h : Term inputs f) (order : inputs.Perm inputs') : Term inputs' f := by
  induction order generalizing f with
  | nil => exact h
  | cons _ _ ih => cases h with | cons linear h => exact cons linear (ih h)
  | swap =>
    obtain _ | ⟨first, _ | ⟨second, h⟩⟩ := h
    exact (cons second (cons first h)).congr fun _ => Lean.Grind.CommSemiring.mul_left_comm ..
  | trans _ _ ih ih' => exact ih' (ih h)

/-- The product in a pool, whose right child reads the inputs after those of the left. -/
theorem pool (hf : Term (List.range n) f) (hg : Term (List.range n') g) :
    Term (List.range (n + n')) fun x => f x * g (drop n x) :=
  List.range_add ▸ hf.mul (hg.map (n + ·))

theorem terms (h : Term inputs f) : Terms inputs 1 f :=
  ⟨fun _ => f, fun _ _ => h, fun _ => (Lean.Grind.AddCommMonoid.zero_add _).symm⟩

end Term

namespace Terms
variable {f g : Inputs K → K}

theorem congr (h : Terms inputs Z f) (e : ∀ x, g x = f x) : Terms inputs Z g := funext e ▸ h

theorem linear (i size : Nat) (v : Nat → K) : Terms [i] 1 fun x => sum size fun j => v j * x i j :=
  (Term.cons ⟨size, v, fun _ => rfl⟩ (.const 1)).terms.congr fun _ => (Semiring.mul_one _).symm

theorem smul (t : K) : Terms inputs Z f → Terms inputs Z fun x => t * f x
  | ⟨_, h, e⟩ => ⟨_, fun z hz => (h z hz).smul t, fun x => by simp only [e, mul_sum]⟩

theorem map (name : Nat → Nat) : Terms inputs Z f → Terms (inputs.map name) Z fun x => f fun i => x (name i)
  | ⟨_, h, e⟩ => ⟨_, fun z hz => (h z hz).map name, fun _ => e _⟩

theorem perm (order : inputs.Perm inputs') : Terms inputs Z f → Terms inputs' Z f
  | ⟨_, h, e⟩ => ⟨_, fun z hz => (h z hz).perm order, e⟩

theorem mul : Terms inputs Z f → Terms inputs' Z' g → Terms (inputs ++ inputs') (Z * Z') fun x => f x * g x
  | ⟨_, hf, ef⟩, ⟨_, hg, eg⟩ =>
    ⟨_, fun _ hz => (hf _ (pair_lt hz).1).mul (hg _ (pair_lt hz).2), fun x => by simp only [ef, eg, sum_mul_sum]⟩

theorem pool (hf : Terms (List.range n) Z f) (hg : Terms (List.range n') Z' g) :
    Terms (List.range (n + n')) (Z * Z') fun x => f x * g (drop n x) :=
  List.range_add ▸ hf.mul (hg.map (n + ·))

end Terms

namespace Spanned
variable {f g : Nat → Inputs K → K}

theorem terms (h : Spanned inputs Z k f) {c : Nat} (hc : c < k) : Terms inputs Z (f c) :=
  have ⟨_, a, h, e⟩ := h
  ⟨_, fun z hz => (h z hz).smul (a c z), e c hc⟩

/-- Put the terms of all channels together. -/
theorem of_terms (h : ∀ c < k, Terms inputs Z (f c)) : Spanned inputs (k * Z) k f := by
  have ⟨t, h⟩ := choose_below h
  refine ⟨fun z => t (z / Z) (z % Z), fun c z => if z / Z = c then 1 else 0,
    fun z hz => (h _ (pair_lt hz).1).1 _ (pair_lt hz).2, fun c hc x => ?_⟩
  rw [← sum_pairs k Z fun j z => (if j = c then 1 else 0) * t j z x]
  simp only [← mul_sum, sum_pick hc, (h c hc).2]

theorem conv (h : Spanned inputs Z k f) (rows : Nat) (A : Nat → Nat → K) :
    Spanned inputs Z rows fun c x => sum k fun j => A c j * f j x :=
  have ⟨t, a, h, e⟩ := h
  ⟨t, fun c z => sum k fun j => A c j * a j z, h, fun c _ x =>
    (sum_congr fun j hj => by rw [e j hj]).trans (sum_assoc ..)⟩

theorem pool {k' : Nat} (hf : Spanned (List.range n) Z k f) (hg : Spanned (List.range n') Z' k' g) :
    Spanned (List.range (n + n')) (Z * Z') (min k k') fun c x => f c x * g c (drop n x) :=
  have ⟨_, a, hf, ef⟩ := hf
  have ⟨_, b, hg, eg⟩ := hg
  ⟨_, fun c z => a c (z / Z') * b c (z % Z'), fun _ hz => (hf _ (pair_lt hz).1).pool (hg _ (pair_lt hz).2),
    fun c hc x => by
      simp only [ef c (by omega), eg c (by omega), sum_mul_sum]
      exact sum_congr fun _ _ => by ac_rfl⟩

end Spanned

theorem Terms.sum {f : Nat → Inputs K → K} (h : ∀ c < k, Terms inputs Z (f c)) :
    Terms inputs (k * Z) fun x => sum k (f · x) :=
  (((Spanned.of_terms h).conv 1 fun _ _ => 1).terms Nat.one_pos).congr fun _ =>
    sum_congr fun _ _ => (Semiring.one_mul _).symm

end Cac
