import Cac.Evaluation.Derives
import Cac.Refusal
import Cac.Sparse.Combine
/-!
# Values, and their convolutions, pools and selections

Each operation comes with the rule of `Derives` that it carries out.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F : Type} [Field F] {p R R' : Nat} {rows : Nat → Bool} {goal : Goal} {inputs inputs' : List Nat}
  {T T' : Nat → Inputs F → F}

/-- One `rows` by `columns` matrix for each channel. The proofs rely on no invariant. -/
structure Value where
  rows : Nat
  columns : Nat
  channels : Array Sparse
  deriving DecidableEq, Hashable, Inhabited

variable {v v' w : Value}

/-- The memory that a matrix takes, in small entries. -/
def Sparse.room (p : Nat) (A : Sparse) : Nat :=
  if p = 0 then A.foldl (fun room e => room + 1 + e.value.natAbs.log2 / 256) 0 else A.length

/-- The most entries that these combinations of the channels can have. -/
def mostEntries (v : Value) (fibres : Option (List ((Nat × Nat) × Array Nat))) (matrix : Array Row) : Nat :=
  let places := fibres.elim (v.rows * v.columns) List.length
  let sizes := v.channels.map List.length
  let most (row : Row) := min places (row.foldl (fun n (j, _) => n + sizes.getD j 0) 0)
  matrix.foldl (· + most ·) 0

def Value.convolve (p : Nat) (matrix : Array Row) (v : Value) : Check Value := do
  let fibres := denseFibres p v.channels (matrix.foldl (· + ·.length) 0)
  limit (mostEntries v fibres matrix) (2 ^ 27) "matrix entries at a time"
  pure { v with channels := matrix.map (combine p v.channels fibres) }

theorem Value.convolve_sound [IsCharP F p] {matrix : Array Row} (h : v.convolve p matrix = .ok w)
    (d : Derives rows goal inputs T v.channels R) : w.channels.size = matrix.size ∧
    Derives rows goal inputs (fun c x => sum v.channels.size fun j => (matrix.getD c []).pair (unit j) * T j x)
      w.channels R := by
  unfold convolve at h; accepted h
  obtain ⟨-, rfl⟩ := h
  refine ⟨Array.size_map, d.conv _ fun c hc t => ?_⟩
  have hc : c < matrix.size := by simpa using hc
  rw [← pair_combine (p := p) (matrix.foldl (· + ·.length) 0)]
  simp [hc]

/-- Channel `c` becomes a copy of channel `pick[c]`, or zero. -/
def Value.spread (width : Nat) (pick : Array Nat) (v : Value) : Value :=
  { v with channels := .ofFn fun c : Fin width => v.channels.getD (pick.getD c v.channels.size) [] }

theorem Value.spread_sound (width : Nat) (pick : Array Nat) (d : Derives rows goal inputs T v.channels R)
    (zero : ∀ k, v.channels.size ≤ k → ∀ x, T k x = 0) :
    Derives rows goal inputs (fun c => T (pick.getD c v.channels.size)) (v.spread width pick).channels R := by
  have choose k (f : Nat → F) (zero : v.channels.size ≤ k → f k = 0) :
      f k = sum v.channels.size fun j => unit k j * f j := by
    by_cases lt : k < v.channels.size
    · exact (sum_unit lt f).symm
    · rw [zero (by omega), sum_eq_zero fun j _ => by rw [unit, if_neg (by omega), Lean.Grind.Semiring.zero_mul]]
  refine (d.conv (fun c => unit (pick.getD c v.channels.size)) fun c hc t => ?_).same (.refl _)
    fun c _ x => choose _ (T · x) (zero _ · x)
  rw [spread, getD_ofFn _ _ (by simpa [spread] using hc)]
  exact choose _ (fun j => (v.channels.getD j []).pair t) fun h => by
    rw [Array.getD, dif_neg (Nat.not_lt.2 h)]; rfl

/-- The channels of a pool. -/
def products (p : Nat) (v v' : Value) : Array Sparse :=
  .ofFn fun c : Fin v.channels.size => .product p v.rows v.columns (v.channels.getD c []) (v'.channels.getD c [])

def Value.requirePool (v v' : Value) : Check Unit := do
  require (v'.channels.size = v.channels.size ∧ v.channels.all (·.Within v.rows v.columns))
    "the children of a pool do not fit"
  limit (max (v.rows * v'.rows) (v.columns * v'.columns)) (2 ^ 53) "rows or columns"

theorem Value.requirePool_sound [IsCharP F p] (h : v.requirePool v' = .ok ())
    (d : Derives rows goal inputs T v.channels R) (d' : Derives rows goal inputs' T' v'.channels R') :
    Derives rows goal (inputs ++ inputs') (fun c x => T c x * T' c x) (products p v v') (R * R') := by
  unfold requirePool at h; accepted h
  have ⟨⟨size, within⟩, _⟩ := h
  refine d.pool v.rows v.columns d' Array.size_ofFn.symm (size.trans Array.size_ofFn.symm) fun c hc => ?_
  have hc : c < v.channels.size := by simpa [products] using hc
  refine ⟨by simpa [hc] using Array.all_eq_true.1 within c hc, fun t => ?_⟩
  rw [products, getD_ofFn _ _ hc, Sparse.pair_product, Lean.Grind.Semiring.one_mul]

def Value.pool (p : Nat) (v v' : Value) : Check Value := do
  v.requirePool v'
  limit (Array.zipWith (·.room p * ·.room p) v.channels v'.channels).sum (2 ^ 24) "matrix entries at a time"
  pure ⟨v.rows * v'.rows, v.columns * v'.columns, products p v v'⟩

theorem Value.pool_sound [IsCharP F p] (h : v.pool p v' = .ok w)
    (d : Derives rows goal inputs T v.channels R) (d' : Derives rows goal inputs' T' v'.channels R') :
    w.channels.size = v.channels.size ∧ w.channels.size = v'.channels.size ∧
      Derives rows goal (inputs ++ inputs') (fun c x => T c x * T' c x) w.channels (R * R') := by
  unfold pool at h; accepted h
  obtain ⟨fit, -, rfl⟩ := h
  refine ⟨Array.size_ofFn, Array.size_ofFn.trans ?_, requirePool_sound fit d d'⟩
  unfold requirePool at fit; accepted fit; exact fit.1.1.symm

/-- How many of `size` indices are kept, and the new number of each. -/
def renumber (size : Nat) : Option (Array Nat) → Check (Nat × (Nat → Option Nat))
  | none => pure (size, some)
  | some kept => do
    let numbers := Std.HashMap.ofList kept.toList.zipIdx
    require (0 < kept.size ∧ numbers.size = kept.size ∧ kept.all (· < size))
      s!"expected distinct indices below {size}, at least one"
    pure (kept.size, (numbers[·]?))

/-- The new size of an `m` by `n` matrix, and the function that selects from it. -/
def Selection.selector (keep : Selection) (m n : Nat) : Check (Nat × Nat × (Sparse → Sparse)) := do
  let (m, u) ← renumber m keep.rows
  let (n, v) ← renumber n keep.columns
  pure (m, n, Sparse.move u v)

theorem Selection.selector_ok {keep : Selection} {m n m' n' : Nat} {select : Sparse → Sparse}
    (h : keep.selector m n = .ok (m', n', select)) : ∃ u v, select = Sparse.move u v ∧ (keep = {} → select = id) := by
  unfold selector at h; accepted h
  obtain ⟨⟨_, u⟩, hu, ⟨_, v⟩, hv, ⟨⟩⟩ := h
  refine ⟨u, v, rfl, ?_⟩
  rintro rfl; cases hu; cases hv
  exact funext fun _ => List.filterMap_some

theorem image_move (u v : Nat → Option Nat) (E : Array Sparse) : Image F E (E.map (Sparse.move u v)) :=
  ⟨Array.size_map, _, _, fun c i j => by rw [getD_map _ _ _ [], Sparse.get_move]⟩

def Selection.requireAllowed (keep : Selection) (goal : Goal) : Check Unit :=
  require (keep = {} ∨ goal = .rankFromBelow) "an evaluation that keeps only some rows or columns is not lossless"

theorem Selection.selector_sound {keep : Selection} {m n m' n' : Nat} {select : Sparse → Sparse} {E : Array Sparse}
    (allowed : keep.requireAllowed goal = .ok ()) (h : keep.selector m n = .ok (m', n', select))
    (d : Derives rows goal inputs T E R) : Derives rows goal inputs T (E.map select) R := by
  have ⟨u, v, moves, all⟩ := selector_ok h
  rcases require_ok.1 allowed with none | lossy
  · rwa [all none, Array.map_id]
  · exact d.lose lossy (moves ▸ image_move u v E)

/-- The notes `rows` and `columns`. -/
def Value.keep (goal : Goal) (keep : Selection) (v : Value) : Check Value :=
  if keep = {} then pure v else do
    keep.requireAllowed goal
    let (m, n, select) ← keep.selector v.rows v.columns
    pure ⟨m, n, v.channels.map select⟩

theorem Value.keep_sound {keep : Selection} (h : v.keep goal keep = .ok w)
    (d : Derives rows goal inputs T v.channels R) :
    w.channels.size = v.channels.size ∧ Derives rows goal inputs T w.channels R := by
  unfold Value.keep at h
  split at h <;> accepted h
  · exact h ▸ ⟨rfl, d⟩
  · obtain ⟨allowed, ⟨m, n, select⟩, h, rfl⟩ := h
    exact ⟨Array.size_map, keep.selector_sound allowed h d⟩

end Cac
