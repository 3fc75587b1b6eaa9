import Cac.Sparse.Basic
/-!
# The rule `evaluation`, as a calculus

`Derives` says what each step may do to a value, with no table, cache or algorithm in it. The checker's
run yields a derivation (Run.lean). The lemmas `structural_evaluation`,
`evaluation_is_lossless` and `shallow_from_evaluation` are inductions over derivations.
-/
namespace Cac
open Lean.Grind (Field)
variable {F : Type} [Field F]

/-- What an evaluation must bound. Each goal allows fewer notes than the one before. -/
inductive Goal
  | rankFromBelow
  | rank
  | width
  deriving DecidableEq

/-- Entry `k` of a column vector, which is a value for the side `row`, or of a row vector. -/
def Entry.along (isRow : Bool) (k : Nat) (x : Int) : Entry := if isRow then ⟨k, 0, x⟩ else ⟨0, k, x⟩

def unitVectors (isRow : Bool) (size : Nat) : Array Sparse := .ofFn fun c : Fin size => [.along isRow c 1]

/-- `E' c = P (E c) Qᵀ`, with the same `P` and `Q` in every channel. -/
def Image (F : Type) [Field F] (E E' : Array Sparse) : Prop :=
  E'.size = E.size ∧ ∃ P Q : Nat → Nat → F,
    ∀ c i j, (E'.getD c []).get i j = (E.getD c []).pair fun k l => P i k * Q j l

/-- `s C` is the Kronecker product of `A`, which is `m` by `n`, and `B`. -/
def IsProduct (s : F) (m n : Nat) (A B C : Sparse) : Prop :=
  A.Within m n ∧ ∀ t, s * C.pair t = A.pair fun i j => B.pair fun k l => t (i + m * k) (j + n * l)

/-- `Derives rows goal inputs T E R`: the channels `T`, which read these inputs, have the value `E` after
factors of rank `R` in all have been closed. -/
inductive Derives (rows : Nat → Bool) (goal : Goal) : List Nat → (Nat → Inputs F → F) → Array Sparse → Nat → Prop
  | input (i size : Nat) : Derives rows goal [i] (fun c x => x i c) (unitVectors (rows i) size) 1
  /-- What is outside the root: it picks the output. -/
  | constant {E} (k : Nat → F) : (∀ c < E.size, ∀ t, (E.getD c []).pair t = k c * t 0 0) →
    Derives rows goal [] (fun c _ => k c) E 1
  | conv {inputs T E E' R} (A : Nat → Nat → F) : Derives rows goal inputs T E R →
    (∀ c < E'.size, ∀ t, (E'.getD c []).pair t = sum E.size fun j => A c j * (E.getD j []).pair t) →
    Derives rows goal inputs (fun c x => sum E.size fun j => A c j * T j x) E' R
  | pool {inputs inputs' T T' E E' G R R'} (m n : Nat) :
    Derives rows goal inputs T E R → Derives rows goal inputs' T' E' R' → E.size = G.size → E'.size = G.size →
    (∀ c < G.size, IsProduct (1 : F) m n (E.getD c []) (E'.getD c []) (G.getD c [])) →
    Derives rows goal (inputs ++ inputs') (fun c x => T c x * T' c x) G (R * R')
  /-- The notes `probes`, `rows` and `columns`. -/
  | lose {inputs T E E' R} : Derives rows goal inputs T E R → goal = .rankFromBelow → Image F E E' →
    Derives rows goal inputs T E' R
  /-- The notes `span` and `basis`. -/
  | change {inputs T E E' R} : Derives rows goal inputs T E R → (goal = .width → inputs.length = 1) →
    Image F E E' → Image F E' E → Derives rows goal inputs T E' R
  | close {inputs T E E' R S} (s : F) (m n : Nat) (factor : Sparse) : Derives rows goal inputs T E R →
    goal ≠ .width → s ≠ 0 → HasRank (factor.get (F := F)) S → E'.size = E.size →
    (∀ c < E.size, IsProduct s m n (E'.getD c []) factor (E.getD c [])) → Derives rows goal inputs T E' (S * R)
  /-- The same channels, written in another way. -/
  | same {inputs inputs' T T' E R} : Derives rows goal inputs T E R → inputs.Perm inputs' →
    (∀ c < E.size, ∀ x, T' c x = T c x) → Derives rows goal inputs' T' E R

@[simp] theorem size_unitVectors (isRow : Bool) (size : Nat) : (unitVectors isRow size).size = size :=
  Array.size_ofFn

theorem getD_ofFn {α : Type} {n c : Nat} (f : Fin n → α) (default : α) (h : c < n) :
    (Array.ofFn f).getD c default = f ⟨c, h⟩ := by
  simp [h]

theorem getD_map {α β : Type} (f : α → β) (xs : Array α) (c : Nat) (a : α) {b : β} (e : f a = b := by rfl) :
    (xs.map f).getD c b = f (xs.getD c a) := by
  simp only [Array.getD_eq_getD_getElem?, Array.getElem?_map]; cases xs[c]? <;> simp [e]

theorem pair_unitVectors {isRow : Bool} {size c : Nat} (h : c < size) (t : Nat → Nat → F) :
    ((unitVectors isRow size).getD c []).pair t = if isRow then t c 0 else t 0 c := by
  rw [unitVectors, getD_ofFn _ _ h]
  cases isRow <;> simp [Sparse.pair, Entry.along, Lean.Grind.Ring.intCast_one] <;> grind

theorem exists_within (E : Array Sparse) : ∃ n, ∀ c, (E.getD c []).Within n n :=
  let ⟨n, h⟩ := Sparse.exists_within E.toList.flatten
  ⟨n, fun c e he => h e (by
    by_cases lt : c < E.size
    · exact List.mem_flatten.2 ⟨E[c], by simp, by simpa [lt] using he⟩
    · simp [lt] at he)⟩

end Cac
