import Cac.Algebra.Context
import Cac.Evaluation.Derives
/-!
# What an evaluation says of the rank

In every derivation the value stands for the matricized channels (Context.lean): each rule is a
convolution, a pool, a common factor, or a linear map of rows and columns. Only the rule `lose` has a map
that cannot be undone. So the rank is at least the rank of what is left, times the closed ranks, and equal to
that if nothing is lost.
-/
namespace Cac
open Lean.Grind (Field)
variable {F α β : Type} [Field F] {rows : Nat → Bool} {goal : Goal} {inputs : List Nat} {T : Nat → Inputs F → F}
  {E E' : Array Sparse} {n R S : Nat} {exact : Prop}

def matrices (F : Type) [Field F] (E : Array Sparse) (c : Nat) : Nat → Nat → F := (E.getD c []).get

theorem Below.of_pair {G : Nat → α → β → F} (P : α → Nat → F) (Q : β → Nat → F)
    (e : ∀ c < n, ∀ a b, G c a b = (E.getD c []).pair fun i j => P a i * Q b j) : Below n G (matrices F E) :=
  let ⟨m, within⟩ := exists_within E
  .of_linear m P Q (fun _ i => i) (fun _ j => j) fun c hc a b =>
    (e c hc a b).trans (Sparse.pair_separable (within c) ..)

theorem Image.below : Image F E E' → Below n (matrices F E') (matrices F E)
  | ⟨_, P, Q, e⟩ => .of_pair P Q fun c _ => e c

theorem IsProduct.get {s : F} {m n : Nat} {A B C : Sparse} (h : IsProduct s m n A B C) (i j : Nat) :
    s * C.get i j = A.get (i % m) (j % n) * B.get (i / m) (j / n) := by
  have digits {m a : Nat} (i k : Nat) (lt : a < m) : (unit i (a + m * k) : F) = unit (i % m) a * unit (i / m) k := by
    have := Nat.div_mod_unique (a := i) (d := k) (c := a) (Nat.zero_lt_of_lt lt)
    simp only [unit]; clear h; grind
  rw [Sparse.get, h.2, Sparse.get, Sparse.pair_mul]
  refine Sparse.pair_congr fun a ha => ?_
  rw [Sparse.get, Sparse.mul_pair]
  refine Sparse.pair_congr fun b _ => ?_
  rw [digits _ _ (h.1 a ha).1, digits _ _ (h.1 a ha).2]; clear digits; grind

/-- The Kronecker product with pairs for indices, and with numbers, have the same ranks. -/
theorem IsProduct.below {s : F} {m k : Nat} {A B C : Nat → Sparse} (ne : s ≠ 0)
    (h : ∀ c < n, IsProduct s m k (A c) (B c) (C c)) :
    Below n (fun c => (C c).get (F := F)) (fun c => kronecker (A c).get (B c).get) ∧
    Below n (fun c => kronecker (A c).get (B c).get) fun c => (C c).get (F := F) := by
  constructor
  · refine .of_scaled (fun _ => s⁻¹) (fun _ => 1) (fun i => (i % m, i / m)) (fun j => (j % k, j / k)) fun c hc i j => ?_
    rw [kronecker, ← (h c hc).get]; clear h; grind
  · refine .of_scaled (fun a => if a.1 < m then s else 0) (fun b => if b.1 < k then 1 else 0)
      (fun a => a.1 + m * a.2) (fun b => b.1 + k * b.2) fun c hc a b => ?_
    by_cases inside : a.1 < m ∧ b.1 < k
    · have := (h c hc).get (a.1 + m * a.2) (b.1 + k * b.2)
      simp only [Nat.add_mul_mod_self_left, Nat.add_mul_div_left _ _ (Nat.zero_lt_of_lt inside.1),
        Nat.add_mul_div_left _ _ (Nat.zero_lt_of_lt inside.2), Nat.mod_eq_of_lt, Nat.div_eq_of_lt, inside,
        Nat.zero_add] at this
      simp only [kronecker, ← this, inside, if_true, Lean.Grind.Semiring.mul_one]
    · rw [kronecker, Sparse.get_eq_zero fun e he => by have := (h c hc).1 e he; omega]
      clear h; split <;> split <;> first | omega | grind

/-- The channels read only their own inputs. -/
theorem Derives.reads (h : Derives rows goal inputs T E R) {x x' : Inputs F} (agree : ∀ i ∈ inputs, x i = x' i) :
    ∀ c < E.size, T c x = T c x' := by
  induction h with
  | input i => intro c _; simp only [agree i List.mem_cons_self]
  | constant => exact fun _ _ => rfl
  | conv A _ _ ih => exact fun c _ => sum_congr fun j hj => by rw [ih agree j hj]
  | pool _ _ _ _ size size' _ ih ih' =>
    intro c hc
    simp only [ih (fun i h => agree i (List.mem_append_left _ h)) c (size ▸ hc),
      ih' (fun i h => agree i (List.mem_append_right _ h)) c (size' ▸ hc)]
  | lose _ _ image ih | change _ _ image _ ih => exact image.1 ▸ ih agree
  | close _ _ _ _ _ _ _ _ size _ ih => exact size ▸ ih agree
  | same _ perm e ih => exact fun c hc => by rw [e c hc, e c hc, ih (fun i h => agree i (perm.mem_iff.1 h)) c hc]

theorem stands_input (i size : Nat) : Stands exact size (fun c => split rows fun x : Inputs F => x i c)
    (matrices F (unitVectors (rows i) size)) 1 := by
  refine .of_below (.of_scaled (fun k => if rows i then 1 else unit k 0) (fun l => if rows i then unit l 0 else 1)
    (fun k _ => unit k) (fun l _ => unit l) fun c hc k l => ?_) fun _ =>
    .of_pair (fun a k => if rows i then a i k else 1) (fun b l => if rows i then 1 else b i l) fun c hc a b => ?_
  all_goals simp only [matrices, Sparse.get, pair_unitVectors hc, split]; cases rows i <;> simp <;> grind

theorem Derives.stands (h : Derives rows goal inputs T E R) (distinct : inputs.Nodup) :
    Stands (goal ≠ .rankFromBelow) E.size (fun c => split rows (T c)) (matrices F E) R := by
  induction h with
  | input i size => exact (size_unitVectors ..).symm ▸ stands_input i size
  | constant k e =>
    refine .of_below (.of_scaled (unit · 0) (unit · 0) (fun _ _ _ => 0) (fun _ _ _ => 0) fun c hc i j => ?_)
      fun _ => .of_pair (fun _ _ => 1) (fun _ _ => 1) fun c hc _ _ => ?_
    all_goals simp only [matrices, Sparse.get, e c hc, split]; clear e; grind
  | conv A _ e ih =>
    exact (((ih distinct).conv _ A).trans (.of_eq fun c hc _ _ => by simp only [matrices, Sparse.get, e c hc])).cast
  | @pool inputs inputs' T T' E E' G R R' m n left right size size' product ih ih' =>
    have ⟨once, once', apart⟩ := List.nodup_append.1 distinct
    have ⟨below, above⟩ := IsProduct.below Field.zero_ne_one.symm product
    have children := (size ▸ ih once).pool (size' ▸ ih' once')
    -- The children read different inputs, so these can be chosen independently.
    let join (x : Inputs F × Inputs F) i := if i ∈ inputs then x.1 i else x.2 i
    refine (((Stands.of_below (.of_comp join join fun c hc a b => ?_) fun _ =>
      .of_comp (fun a => (a, a)) (fun b => (b, b)) fun _ _ _ _ => rfl).trans children).trans
      (.of_below below fun _ => above)).cast
    simp only [kronecker, split]
    congr 1
    · exact left.reads (fun i h => by simp only [join, if_pos h]) c (size ▸ hc)
    · exact right.reads (fun i h => by simp only [join, if_neg fun h' => apart i h' i h rfl]) c (size' ▸ hc)
  | lose _ lossy image ih =>
    exact ((image.1 ▸ ih distinct).trans (.of_below image.below (absurd lossy))).cast
  | change _ _ image back ih => exact ((image.1 ▸ ih distinct).trans (.of_below image.below fun _ => back.below)).cast
  | close s m n factor _ _ ne rank size product ih =>
    have ⟨below, above⟩ := IsProduct.below ne product
    rw [size]
    exact (((ih distinct).trans (.of_below above fun _ => below)).trans (.close rank)).cast
  | same _ perm e ih =>
    exact ((Stands.of_eq fun c hc _ _ => (e c hc _).symm).trans (ih (perm.nodup_iff.2 distinct))).cast

variable {last : Sparse}

/-- The rank is at least that of what is left, times the closed ranks. -/
theorem structural_evaluation (h : Derives rows goal inputs T #[last] R) (distinct : inputs.Nodup)
    (rank : RankGE (last.get (F := F)) S) : RankGE (split rows (T 0)) (S * R) :=
  ((h.stands distinct).root S).1 rank

/-- If nothing is lost, it is no greater. -/
theorem evaluation_is_lossless (h : Derives rows goal inputs T #[last] R) (distinct : inputs.Nodup)
    (lossless : goal ≠ .rankFromBelow) (rank : RankLE (last.get (F := F)) S) : RankLE (split rows (T 0)) (S * R) :=
  ((h.stands distinct).root S).2 lossless rank

end Cac
