import Cac.CpRank.Decomposition
import Cac.CpRank.Integral
import Cac.CpRank.Koszul
import Cac.CpRank.Matrix
/-! # The rules `koszul`, `decomposition` and `matrix`, for circuits and tensor networks alike -/
namespace Cac.Source
open Lean.Grind (Field IsCharP)
variable {K : Type} [Field K] [IsCharP K 0] {s : Source} {bound : Powers}

/-- The width that a rival of this depth needs: the rank of a matricization, or a stronger bound. -/
def widthAtLeast (s : Source) (depth : Nat) (rank : Powers) : (stronger : Option Koszul) → Check Powers
  | none => pure rank
  | some evidence => within (fun _ => "stronger") do
    let found ← s.integral evidence.seeded
    require (depth = 1 ∧ 0 < found.network.variables.size) "this is only against a shallow network"
    require (evidence.groups.size = found.network.variables.size) "groups: expected one for each variable"
    let width := evidence.width (← evidence.rank found.network found.arrays)
    require (rank.value < width) s!"the bound {width} is not above that of the matricization"
    pure [(width, 1)]

theorem widthAtLeast_sound {depth : Nat} {rank : Powers} {stronger : Option Koszul} {rows : Partition}
    (h : s.widthAtLeast depth rank stronger = .ok bound)
    (whole : depth = 1 ∨ 1 < depth ∧ rows = .blocks (2 ^ (depth - 1)))
    (lower : s.Has fun f : Inputs K → K => RankGE (split (rows.isRow s.inputs) f) rank.value) :
    s.Has fun f : Inputs K → K => ∀ shared Z, Expressible shared depth s.inputs Z f → bound.value ≤ Z := by
  cases stronger <;> rw [widthAtLeast] at h <;> accepted h
  · exact h ▸ lower.mono fun _ rank _ _ => width_lower_bound whole rank
  next evidence =>
  obtain ⟨found, integral, ⟨rfl, positive⟩, -, R, rank, -, rfl⟩ := h
  have ⟨count, given, generic⟩ := integral_sound (K := K) integral
  have rank := Koszul.rank_sound (K := K) rank
  refine .mono (P := fun f => RankGE (evidence.flattening found.network found.arrays f) R) ?_
    fun f rank _ _ computes => by simpa [Powers.value] using Koszul.width_le rank (count ▸ positive) computes
  cases weights : s.weights with
  | some => exact (given (by rw [weights]; rfl)).mono fun f ⟨_, ne, e⟩ => Koszul.of_multiple rank ne e
  | none =>
    have ⟨w, _, ne, e⟩ := generic weights
    have ⟨p, nonzero, almost⟩ := generic_rank (Koszul.isPoly s.isPoly) (Koszul.of_multiple rank ne e)
    exact (has_iff weights).2 ⟨p, ⟨w, nonzero⟩, almost⟩

def decomposition (s : Source) (evidence : Decomposition) : Check Powers := do
  require s.weights.isSome "a decomposition needs given weights"
  let found ← s.integral fun _ _ => #[]
  require (0 < found.network.variables.size) "the network has no variable"
  evidence.width found.network found.denominator

theorem decomposition_sound {evidence : Decomposition} (h : s.decomposition evidence = .ok bound) :
    s.Has (Expressible (K := K) false 1 s.inputs bound.value) := by
  unfold decomposition at h; accepted h
  have ⟨given, found, integral, positive, width⟩ := h
  have ⟨count, multiple, _⟩ := integral_sound (K := K) integral
  exact (multiple given).mono fun f ⟨k, _, e⟩ =>
    count ▸ (((Decomposition.width_sound width).smul k).congr e).expressible positive

def requireMatrix (s : Source) (rows : Partition) : Check Unit := do
  require ((← s.validate) = 2 ∧ rows.isRow 2 0 ≠ rows.isRow 2 1)
    "expected two variables, one for the rows and one for the columns"

theorem requireMatrix_sound {rows : Partition} {R : Nat} (h : s.requireMatrix rows = .ok ())
    (rank : s.Has fun f : Inputs K → K => RankLE (split (rows.isRow s.inputs) f) R) :
    s.Has (Expressible (K := K) false 1 s.inputs R) := by
  unfold requireMatrix at h; accepted h
  obtain ⟨_, validated, rfl, apart⟩ := h
  have ⟨two, terms⟩ := validate_sound (K := K) validated
  rw [← two] at rank ⊢
  exact (terms.and rank).mono fun f ⟨⟨_, terms⟩, rank⟩ => (width_of_matrix terms apart rank).expressible (by decide)

end Cac.Source
