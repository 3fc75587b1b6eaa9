import Cac.Algebra.Span
import Cac.Evaluation.Value
import Cac.Sparse.Rank
/-!
# Values that are vectors: inputs, and the notes `probes`, `span` and `basis`

Stack the channels' vectors as the rows of a matrix. One value *determines* another if the columns of its
stack span those of the other's. The other value is then a linear image of it.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F : Type} [Field F] {p R S : Nat} {rows : Nat → Bool} {goal : Goal} {inputs : List Nat}
  {T : Nat → Inputs F → F} {v w : Value} {E E' : Array Sparse} {isRow : Bool}

/-- Every channel is a column vector, for the side `row`, or every channel is a row vector. -/
def areVectors (isRow : Bool) (E : Array Sparse) : Bool :=
  E.all (·.all fun e => (if isRow then e.column else e.row) = 0)

theorem pair_vector (h : areVectors isRow E) (c : Nat) (t : Nat → Nat → F) :
    (E.getD c []).pair t = (E.getD c []).pair fun i j => if isRow then t (i + j) 0 else t 0 (i + j) := by
  by_cases lt : c < E.size
  · refine Sparse.pair_congr fun e he => ?_
    have := List.all_eq_true.1 (Array.all_eq_true.1 h c lt) e (by simpa [lt] using he)
    cases isRow <;> simp at this <;> simp [this]
  · simp [lt]

def Determines (F : Type) [Field F] (E E' : Array Sparse) : Prop :=
  ∀ t : Nat → Nat → F, ∃ s, ∀ c, (E'.getD c []).pair t = (E.getD c []).pair s

theorem Determines.image (h : Determines F E E') (size : E'.size = E.size) (vectors : areVectors isRow E)
    (vectors' : areVectors isRow E') : Image F E E' := by
  have ⟨s, h⟩ := Classical.skolem.1 fun k => h fun i j => unit k (i + j)
  refine ⟨size, fun i k => if isRow then s i k 0 else unit i 0, fun j l => if isRow then unit j 0 else s j 0 l,
    fun c i j => ?_⟩
  rw [Sparse.get, pair_vector vectors', pair_vector vectors]
  cases isRow <;> simp only [if_true, Bool.false_eq_true, if_false]
  · rw [← Sparse.mul_pair, h, ← Sparse.mul_pair, pair_vector vectors]; rfl
  · rw [← Sparse.pair_mul, h, ← Sparse.pair_mul, pair_vector vectors]; rfl

theorem areVectors_unitVectors (isRow : Bool) (n : Nat) : areVectors isRow (unitVectors isRow n) := by
  rw [areVectors, Array.all_eq_true]; cases isRow <;> simp [unitVectors, Entry.along]

theorem image_unitVectors (vectors : areVectors isRow E) : Image F (unitVectors isRow E.size) E := by
  refine Determines.image (fun t => ⟨fun i j => (E.getD (i + j) []).pair t, fun c => ?_⟩) (by simp)
    (areVectors_unitVectors ..) vectors
  by_cases lt : c < E.size
  · rw [pair_unitVectors lt]; cases isRow <;> simp
  · simp [lt]

def stack (E : Array Sparse) : Sparse :=
  (List.range E.size).flatMap fun c => (E.getD c []).map fun e => ⟨c, e.row + e.column, e.value⟩

theorem pair_stack (c : Nat) (q : Nat → F) :
    ((stack E).pair fun i k => unit c i * q k) = (E.getD c []).pair fun i j => q (i + j) := by
  have : ((stack E).pair fun i k => unit c i * q k) =
      sum E.size fun k => unit c k * (E.getD k []).pair fun i j => q (i + j) := by
    simp only [Sparse.mul_pair]; simp only [stack, Sparse.pair, total_flatMap, total_map, total_range]
  rw [this]
  by_cases lt : c < E.size
  · exact sum_unit lt _
  · rw [sum_eq_zero fun j _ => by rw [unit, if_neg (by omega), Lean.Grind.Semiring.zero_mul]]; simp [lt]

/-- `E` determines `E'` if the two stacks, side by side, have no greater rank than that of `E`. -/
theorem determines_of_rank (rank : RankGE ((stack E).get (F := F)) R)
    (both : RankLE (fun c (b : Bool × (Nat → Nat → F)) => ((if b.1 then E else E').getD c []).pair b.2) R) :
    Determines F E E' := fun t =>
  have space : Subspace fun u : Nat → F => ∃ s, ∀ c, u c = (E.getD c []).pair s :=
    ⟨⟨fun _ _ => 0, fun _ => (Sparse.pair_eq_zero fun _ _ => rfl).symm⟩, fun a b _ _ ⟨s, hs⟩ ⟨s', hs'⟩ =>
      ⟨fun i j => a * s i j + b * s' i j, fun c => by simp only [hs, hs', Sparse.mul_pair, Sparse.pair_add]⟩⟩
  space.columns (fun k => (true, fun i j => unit k (i + j))) both
    (rank.of_below (.of_comp id id fun c k => pair_stack c (unit k))) (fun _ => ⟨_, fun _ => rfl⟩) (false, t)

def Value.units (isRow : Bool) (size : Nat) : Value :=
  ⟨if isRow then size else 1, if isRow then 1 else size, unitVectors isRow size⟩

/-- An input's value: unit vectors, or the rows of a seeded matrix. -/
def Value.input (p : Nat) (goal : Goal) (seeded : Nat → Nat → Nat → Array Row) (size : Nat) (isRow : Bool) :
    Option (Nat × Nat) → Check Value
  | none => pure (.units isRow size)
  | some (count, seed) => do
    require (goal = .rankFromBelow) "an evaluation with probes is not lossless"
    require (0 < count ∧ count ≤ size) s!"expected from 1 to {size} probes"
    limit (size * count) (2 ^ 23) "matrix entries at a time"
    let channels := (seeded seed size count).map fun row => Sparse.collect p (row.map fun (k, x) => .along isRow k x)
    require (channels.size = size ∧ areVectors isRow channels) "the probes do not fit"
    pure ⟨if isRow then count else 1, if isRow then 1 else count, channels⟩

theorem Value.input_sound {seeded : Nat → Nat → Nat → Array Row} {size i : Nat} {note : Option (Nat × Nat)}
    (h : Value.input p goal seeded size (rows i) note = .ok w) :
    w.channels.size = size ∧ Derives rows goal [i] (fun c (x : Inputs F) => x i c) w.channels 1 := by
  unfold input at h
  split at h <;> accepted h
  · exact h ▸ ⟨size_unitVectors .., .input i size⟩
  · obtain ⟨lossy, -, -, ⟨size, vectors⟩, rfl⟩ := h
    exact ⟨size, (Derives.input i _).lose lossy (image_unitVectors vectors)⟩

def Value.requireVectors (v : Value) (isRow : Bool) : Check Unit :=
  require ((v.rows = 1 ∨ v.columns = 1) ∧ areVectors isRow v.channels) "the channels are not vectors"

/-- Some coordinates of the vectors, which have the rank of all. -/
def Value.span (p : Nat) (v : Value) : Option (Array Nat) → Check Value
  | none => pure v
  | some kept => do
    let isRow := v.columns == 1
    v.requireVectors isRow
    let (m, n, select) ← Selection.selector (if isRow then ⟨kept, none⟩ else ⟨none, kept⟩) v.rows v.columns
    let w : Value := ⟨m, n, v.channels.map select⟩
    w.requireVectors isRow
    let whole ← (stack v.channels).rank p
    let part ← (stack w.channels).rank p
    require (part = whole) "these coordinates do not determine the others"
    pure w

theorem Value.span_sound [IsCharP F p] {note : Option (Array Nat)} (h : v.span p note = .ok w)
    (allowed : note.isSome → goal = .width → inputs.length = 1) (d : Derives rows goal inputs T v.channels R) :
    w.channels.size = v.channels.size ∧ Derives rows goal inputs T w.channels R := by
  unfold span at h
  split at h <;> accepted h
  · exact h ▸ ⟨rfl, d⟩
  obtain ⟨vectors, ⟨m, n, select⟩, selects, vectors', _, whole, r, part, rfl, rfl⟩ := h
  obtain ⟨u, u', rfl, -⟩ := Selection.selector_ok selects
  have vectors := (require_ok.1 vectors).2
  have tests : RankLE (fun c (t : Nat → Nat → F) => (v.channels.getD c []).pair t) r :=
    Sparse.rankBelow unit (fun t k => if v.columns == 1 then t k 0 else t 0 k)
      (fun c t => by rw [pair_stack, pair_vector vectors]) r (Sparse.rank_sound whole).2
  refine ⟨Array.size_map, d.change (allowed rfl) (image_move ..) (Determines.image
    (determines_of_rank (Sparse.rank_sound part).1 ?_) Array.size_map.symm (require_ok.1 vectors').2 vectors)⟩
  refine (tests.comp id fun b : Bool × (Nat → Nat → F) =>
    if b.1 then fun i j => (u i).elim 0 fun i => (u' j).elim 0 (b.2 i) else b.2).congr fun c (kept, t) => ?_
  cases kept
  · rfl
  · simp only [if_true]; rw [getD_map _ _ _ [], Sparse.pair_move]; rfl

/-- Independent vectors become unit vectors. -/
def Value.basis (p : Nat) (v : Value) : Bool → Check Value
  | false => pure v
  | true => do
    v.requireVectors (v.columns == 1)
    require ((← (stack v.channels).rank p) = v.channels.size) "the channels are not linearly independent"
    pure (.units (v.columns == 1) v.channels.size)

theorem Value.basis_sound [IsCharP F p] {note : Bool} (h : v.basis p note = .ok w)
    (allowed : note → goal = .width → inputs.length = 1) (d : Derives rows goal inputs T v.channels R) :
    w.channels.size = v.channels.size ∧ Derives rows goal inputs T w.channels R := by
  unfold basis at h
  split at h <;> accepted h
  · exact h ▸ ⟨rfl, d⟩
  obtain ⟨vectors, _, rank, rfl, rfl⟩ := h
  have vectors := (require_ok.1 vectors).2
  refine ⟨size_unitVectors .., d.change (allowed rfl) (Determines.image
    (determines_of_rank (Sparse.rank_sound rank).1 (rankLE_of_rows fun c hc (b, t) => ?_))
    (size_unitVectors ..) vectors (areVectors_unitVectors ..)) (image_unitVectors vectors)⟩
  cases b <;> simp [hc, units]

end Cac
