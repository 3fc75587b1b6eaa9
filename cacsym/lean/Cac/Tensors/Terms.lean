import Cac.Network.Shallow
import Cac.Sparse.Rank
import Cac.Tensors.Cut
/-!
# `shallow_from_indices`

Fix some indices, so that the network falls into parts with one variable each. The summand is then a product of one
linear function for each variable, which reads the fixed indices and those of its own part. Summing over an index of a
part goes into that part's function. Summing over a fixed index multiplies the number of terms by its size.
-/
namespace Cac
open Lean.Grind (Field Semiring)
variable {K : Type} [Field K] {fixed : Nat → Bool} {part size : Nat → Nat} {n N Z : Nat}

theorem Linear.sum {g : Nat → (Nat → K) → K} (h : ∀ z, Linear (g z)) : Linear fun x => sum Z (g · x) := by
  have ⟨M, matrix⟩ := Linear.matrix (Z := Z) fun z _ => h z
  have ⟨A, e⟩ := matrix M (Nat.le_refl M)
  exact ⟨M, _, fun x => (sum_congr fun z hz => by rw [Semiring.one_mul, e z hz]).trans (sum_assoc Z (fun _ => 1) x A)⟩

theorem Term.product {g : Nat → (Nat → K) → K} (h : ∀ v, Linear (g v)) :
    ∀ N, Term (List.range N) fun x => product N fun v => g v (x v)
  | 0 => .const 1
  | N + 1 => List.range_succ ▸ (Term.product h N).mul ((cons (h N) (const 1)).congr fun _ => (Semiring.mul_one _).symm)

/-- `F` is a sum of `Z` terms, whose function of variable `v` reads only the fixed indices and those in part `v`. -/
def Parted (fixed : Nat → Bool) (part : Nat → Nat) (N Z : Nat) (F : Assignment → Inputs K → K) : Prop :=
  ∃ g : Nat → Nat → Assignment → (Nat → K) → K, (∀ z v σ, Linear (g z v σ)) ∧
    (∀ z v, Reads (fun i => fixed i || part i = v) (g z v)) ∧
    ∀ σ x, F σ x = sum Z fun z => product N fun v => g z v σ (x v)

variable {F : Assignment → Inputs K → K}

theorem Parted.sum_fixed (i k : Nat) :
    Parted fixed part N Z F → Parted fixed part N (k * Z) fun σ x => sum k fun a => F (σ.set i a) x
  | ⟨g, linear, reads, e⟩ => ⟨fun z v σ => g (z % Z) v (σ.set i (z / Z)), fun _ _ _ => linear ..,
    fun _ _ => (reads _ _).set _ _, fun σ x => by simp only [e]; exact sum_pairs ..⟩

theorem Parted.sum_free {i : Nat} (free : fixed i = false) (inside : part i < N) (k : Nat) :
    Parted fixed part N Z F → Parted fixed part N Z fun σ x => sum k fun a => F (σ.set i a) x
  | ⟨g, linear, reads, e⟩ => by
    refine ⟨fun z v σ x => if part i = v then sum k fun a => g z v (σ.set i a) x else g z v σ x,
      fun z v σ => ?_, fun z v σ τ same => ?_, fun σ x => ?_⟩
    · by_cases own : part i = v <;> simp only [own, if_true, if_false]
      · exact .sum fun _ => linear ..
      · exact linear ..
    · simp only [reads z v σ τ same, fun a => (reads z v).set i a σ τ same]
    · let own z a := g z (part i) (σ.set i a) (x (part i))
      let others z := product N fun v => if part i = v then 1 else g z v σ (x v)
      have before z a : (product N fun v => g z v (σ.set i a) (x v)) = own z a * others z := by
        refine .trans (product_congr fun v _ => ?_) (product_without inside ..)
        split
        · subst v; rfl
        · rw [reads z v (σ.set i a) σ fun j hj => if_neg fun (same : j = i) => by simp [same, free, ‹¬ _›] at hj]
      have after z : (product N fun v => if part i = v then sum k fun a => g z v (σ.set i a) (x v) else g z v σ (x v)) =
          sum k (own z) * others z :=
        .trans (product_congr fun v _ => ite_congr rfl (fun e => by subst v; rfl) fun _ => rfl)
          (product_without inside ..)
      simpa only [e, before, after, Semiring.one_mul] using sum_assoc (n := Z) k (fun _ => 1) others fun a z => own z a

theorem Parted.terms {count : Powers} (inside : ∀ i < n, part i < N) (h : Parted fixed part N count.value F) :
    Terms (List.range N) (cutCost size fixed fixed n count).value fun x => sumOver size n (F · x) := by
  induction n generalizing count F with
  | zero => have ⟨_, linear, _, e⟩ := h; exact ⟨_, fun z _ => .product (linear z · _) N, e _⟩
  | succ n ih =>
    have ⟨earlier, last⟩ := Nat.forall_lt_succ_right.1 inside
    refine ih (F := fun σ x => sum (size n) fun a => F (σ.set n a) x) earlier ?_
    cases free : fixed n
    · exact h.sum_free free last _
    · simpa using h.sum_fixed n (size n)

namespace TensorNetwork
variable (net : TensorNetwork)

/-- Each index is in the part `part i` and each tensor in `tensorPart t`, where part `v` is that of variable `v`. -/
def FallsApart (fixed : Nat → Bool) (part tensorPart : Nat → Nat) : Prop :=
  (∀ i ∈ List.range net.sizes.size, part i < net.variables.size) ∧
  (∀ v ∈ List.range net.variables.size, fixed (net.index v) || part (net.index v) = v) ∧
  ∀ t ∈ List.range net.tensors.size,
    tensorPart t < net.variables.size ∧ ∀ i ∈ net.indices t, fixed i || part i = tensorPart t
  deriving Decidable

/-- The part of each index and of each tensor, once these indices are fixed: the variable that it is joined to,
or else 0. This is not proved, since `FallsApart` tests the result. -/
def parts (fixed : Nat → Bool) : Array Nat × Array Nat :=
  let n := net.sizes.size
  let links := (List.range net.tensors.size).flatMap fun t => (net.indices t).filter (!fixed ·) |>.map (⟨·, t, 1⟩)
  let block := Sparse.blocks n net.tensors.size links
  let owner := Std.HashMap.ofList (net.variables.toList.zipIdx.map fun (i, v) => (block.getD i 0, v))
  let part := block.map (owner.getD · 0)
  (part.take n, part.drop n)

theorem parted {tensorPart : Nat → Nat} (h : net.FallsApart fixed part tensorPart) (entry : Nat → Assignment → K)
    (reads : ∀ t σ τ, (∀ i ∈ net.indices t, σ i = τ i) → entry t σ = entry t τ) :
    Parted fixed part net.variables.size 1 fun σ x =>
      product net.tensors.size (entry · σ) * product net.variables.size fun v => x v (σ (net.index v)) := by
  simp only [FallsApart, List.mem_range] at h
  have ⟨_, variables, tensors⟩ := h
  let scale v σ := product net.tensors.size fun t => if tensorPart t = v then entry t σ else 1
  let component v (σ : Assignment) := if v < net.variables.size then σ (net.index v) else 0
  refine ⟨fun _ v σ x => scale v σ * x (component v σ),
    fun _ v σ => ⟨component v σ + 1, fun j => scale v σ * if j = component v σ then 1 else 0, fun x => ?_⟩,
    fun _ v σ τ same => ?_, fun σ x => ?_⟩
  · simp only [Semiring.mul_assoc, ← mul_sum, sum_pick (Nat.lt_succ_self _)]
  · have scales : scale v σ = scale v τ := product_congr fun t ht => ite_congr rfl
      (fun own => reads t σ τ fun i hi => same i (own ▸ (tensors t ht).2 i hi)) fun _ => rfl
    have components : component v σ = component v τ := ite_congr rfl (fun hv => same _ (variables v hv)) fun _ => rfl
    simp only [scales, components]
  · simp only [sum, Lean.Grind.AddCommMonoid.zero_add, product_mul]
    rw [product_parts _ fun t ht => (tensors t ht).1]
    exact congrArg _ (product_congr fun v hv => by simp only [component, if_pos hv])

/-- At all weights, there is one rank-one term for each value of the fixed indices. -/
theorem shallow_from_indices {tensorPart : Nat → Nat} (h : net.FallsApart fixed part tensorPart) (A : Nat → Nat → K) :
    Terms (List.range net.variables.size) (cutCost net.size fixed fixed net.sizes.size []).value (net.output A) :=
  Parted.terms (count := []) (fun i lt => h.1 i (List.mem_range.2 lt)) <|
    net.parted h (net.entry A) fun t σ τ same => by
      simp only [entry, position_congr fun i hi => same i (List.mem_reverse.1 hi)]

end Cac.TensorNetwork
