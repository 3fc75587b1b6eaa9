import Cac.Algebra.HasRank
/-!
# Channels in a context

The rest of a network multiplies each channel `T c` of a subnetwork by some matrix `O c`, and sums. A
value `E` *stands for* the channels `T`, with closed rank `R`, if in every such context `T` gives at least
`R` times the rank that `E` gives. If `exact` holds, it gives no more.
-/
namespace Cac
open Lean.Grind (Field)
variable {K α β α₁ β₁ α₂ β₂ α₃ β₃ : Type} [Field K] {n R S : Nat} {exact : Prop}

section Matrices
variable {M : α → β → K} {N : α₁ → β₁ → K} {M' : α₂ → β₂ → K}

/-- The rank of `M` is at least `R` times that of `N`, and equal to that if `exact` holds. -/
def Multiple (exact : Prop) (M : α → β → K) (N : α₁ → β₁ → K) (R : Nat) : Prop :=
  ∀ S, (RankGE N S → RankGE M (S * R)) ∧ (exact → RankLE N S → RankLE M (S * R))

theorem Multiple.trans (h : Multiple exact M N R) (h' : Multiple exact N M' S) : Multiple exact M M' (S * R) :=
  fun k => Nat.mul_assoc .. ▸ ⟨fun g => (h _).1 ((h' k).1 g), fun e g => (h _).2 e ((h' k).2 e g)⟩

theorem Multiple.of_below (below : RankBelow N M) (above : exact → RankBelow M N) : Multiple exact M N 1 :=
  fun S => (Nat.mul_one S).symm ▸ ⟨(·.of_below below), fun e => above e S⟩

/-- `N` has the rows and the columns of `M`, in another order. -/
theorem Multiple.reorder (u : α₁ → α) (u' : α → α₁) (v : β₁ → β) (v' : β → β₁)
    (e : ∀ a b, N a b = M (u a) (v b)) (rows : ∀ a, u (u' a) = a := by intro; rfl)
    (columns : ∀ b, v (v' b) = b := by intro; rfl) : Multiple exact M N 1 :=
  .of_below (.of_comp u v e) fun _ => .of_comp u' v' fun a b => by rw [e, rows, columns]

theorem Multiple.of_eq {N : α → β → K} (e : ∀ a b, N a b = M a b) : Multiple exact M N 1 := .reorder id id id id e

theorem Multiple.cast (h : Multiple exact M N R) (e : R = S := by simp [Nat.mul_comm]) : Multiple exact M N S :=
  e ▸ h

end Matrices

/-- The channels `T` in the context `O`. -/
def contract (n : Nat) (O : Nat → α → β → K) (T : Nat → α₁ → β₁ → K) (x : α × α₁) (y : β × β₁) : K :=
  sum n fun c => O c x.1 y.1 * T c x.2 y.2

/-- In no context does `E` give a greater rank than `T`. -/
def Below (n : Nat) (E : Nat → α₂ → β₂ → K) (T : Nat → α₁ → β₁ → K) : Prop :=
  ∀ (α β : Type) (O : Nat → α → β → K), RankBelow (contract n O E) (contract n O T)

def Stands (exact : Prop) (n : Nat) (T : Nat → α₁ → β₁ → K) (E : Nat → α₂ → β₂ → K) (R : Nat) : Prop :=
  ∀ (α β : Type) (O : Nat → α → β → K), Multiple exact (contract n O T) (contract n O E) R

variable {T : Nat → α₁ → β₁ → K} {E : Nat → α₂ → β₂ → K} {G : Nat → α₃ → β₃ → K}

/-- `E c = P (T c) Qᵀ`, with the same `P` and `Q` in every channel. -/
theorem Below.of_linear (m : Nat) (P : α₂ → Nat → K) (Q : β₂ → Nat → K) (u : α₂ → Nat → α₁) (v : β₂ → Nat → β₁)
    (e : ∀ c < n, ∀ a b, E c a b = sum m fun i => P a i * sum m fun j => Q b j * T c (u a i) (v b j)) :
    Below n E T := fun α β O _ h => by
  have columns := h.transpose.combineRows m (fun y : β × β₂ => Q y.2) fun y j => (y.1, v y.2 j)
  refine (columns.transpose.combineRows m (fun x : α × α₂ => P x.2) fun x i => (x.1, u x.2 i)).congr fun x y => ?_
  rw [contract, sum_congr fun c hc => by rw [e c hc]]
  simp only [contract, mul_sum]
  exact (sum_swap _).trans (sum_congr fun _ _ => (sum_swap _).trans
    (sum_congr fun _ _ => sum_congr fun _ _ => by clear e columns h; grind))

/-- `E` has multiples of some rows and columns of `T`. -/
theorem Below.of_scaled (s : α₂ → K) (t : β₂ → K) (u : α₂ → α₁) (v : β₂ → β₁)
    (e : ∀ c < n, ∀ a b, E c a b = s a * t b * T c (u a) (v b)) : Below n E T :=
  .of_linear 1 (fun a _ => s a) (fun b _ => t b) (fun a _ => u a) (fun b _ => v b) fun c hc a b => by
    simp only [e c hc, sum]; clear e; grind

theorem Below.of_comp (u : α₂ → α₁) (v : β₂ → β₁) (e : ∀ c < n, ∀ a b, E c a b = T c (u a) (v b)) : Below n E T :=
  .of_scaled (fun _ => 1) (fun _ => 1) u v fun c hc a b => by rw [e c hc]; clear e; grind

theorem Stands.of_below (below : Below n E T) (above : exact → Below n T E) : Stands exact n T E 1 :=
  fun _ _ O => .of_below (below _ _ O) fun e => above e _ _ O

theorem Stands.of_eq {E : Nat → α₁ → β₁ → K} (e : ∀ c < n, ∀ a b, E c a b = T c a b) : Stands exact n T E 1 :=
  .of_below (.of_comp id id e) fun _ => .of_comp id id fun c hc a b => (e c hc a b).symm

theorem Stands.trans (h : Stands exact n T E R) (h' : Stands exact n E G S) : Stands exact n T G (S * R) :=
  fun _ _ O => (h _ _ O).trans (h' _ _ O)

theorem Stands.cast (h : Stands exact n T E R) (e : R = S := by simp [Nat.mul_comm]) : Stands exact n T E S :=
  e ▸ h

/-- A factor that all channels share multiplies the rank. -/
theorem Stands.close {F : α₃ → β₃ → K} (rank : HasRank F R) :
    Stands exact n (fun c => kronecker (E c) F) E R := fun _ _ O =>
  have factor : Multiple exact (kronecker (contract n O E) F) (contract n O E) R :=
    fun _ => ⟨(·.kronecker rank.1), fun _ h => h.kronecker rank.2⟩
  ((Multiple.reorder (fun x => (x.1.1, x.1.2, x.2)) (fun x => ((x.1, x.2.1), x.2.2))
    (fun y => (y.1.1, y.1.2, y.2)) (fun y => ((y.1, y.2.1), y.2.2)) fun _ _ => by
      simp only [kronecker, contract, sum_mul, Lean.Grind.Semiring.mul_assoc]).trans factor).cast

/-- A convolution becomes a part of the context. -/
theorem Stands.conv (h : Stands exact n T E R) (m : Nat) (A : Nat → Nat → K) :
    Stands exact m (fun i a b => sum n fun j => A i j * T j a b) (fun i a b => sum n fun j => A i j * E j a b) R :=
  fun _ _ O =>
  have move (f g : Nat → K) : (sum m fun i => f i * sum n fun j => A i j * g j) =
      sum n fun j => (sum m fun i => f i * A i j) * g j := by
    simp only [mul_sum, sum_mul, Lean.Grind.Semiring.mul_assoc]; exact sum_swap _
  (((Multiple.of_eq fun _ _ => (move ..).symm).trans (h _ _ fun j a b => sum m fun i => O i a b * A i j)).trans
    (.of_eq fun _ _ => move ..)).cast

/-- Replace one child of a pool at a time, with the other one in the context. -/
theorem Stands.pool {T' : Nat → α → β → K} (h : Stands exact n T E R) (h' : Stands exact n T' G S) :
    Stands exact n (fun c => kronecker (T c) (T' c)) (fun c => kronecker (E c) (G c)) (S * R) := by
  intro _ _ O
  have left := h _ _ fun c => kronecker (O c) (T' c)
  have right := h' _ _ fun c => kronecker (O c) (E c)
  refine (((((Multiple.reorder (fun x => (x.1.1, x.2, x.1.2)) (fun x => ((x.1, x.2.2), x.2.1))
    (fun y => (y.1.1, y.2, y.1.2)) (fun y => ((y.1, y.2.2), y.2.1)) ?_).trans left).trans
    (.reorder (fun x => ((x.1.1, x.2), x.1.2)) (fun x => ((x.1.1, x.2), x.1.2))
      (fun y => ((y.1.1, y.2), y.1.2)) (fun y => ((y.1.1, y.2), y.1.2)) ?_)).trans right).trans
    (.reorder (fun x => ((x.1, x.2.1), x.2.2)) (fun x => (x.1.1, x.1.2, x.2))
      (fun y => ((y.1, y.2.1), y.2.2)) (fun y => (y.1.1, y.1.2, y.2)) ?_)).cast
  all_goals exact fun _ _ => sum_congr fun _ _ => by simp only [kronecker]; clear left right h h'; grind

/-- At the root there is one channel, and no context. -/
theorem Stands.root (h : Stands exact 1 T E R) : Multiple exact (T 0) (E 0) R := by
  refine (((Multiple.reorder (·.2) ((), ·) (·.2) ((), ·) ?_).trans (h Unit Unit fun _ _ _ => 1)).trans
    (.reorder ((), ·) (·.2) ((), ·) (·.2) ?_)).cast
  all_goals intro _ _; simp only [contract, sum]; clear h; grind

end Cac
