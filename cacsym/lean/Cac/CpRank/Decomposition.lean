import Cac.CpRank.Evidence
import Cac.CpRank.Inner
import Cac.Tables.Given
import Cac.Tensors.Minor
import Cac.Tensors.Terms
/-!
# The rule `decomposition`

The factors are a tensor network that falls apart once its hidden index is fixed. Its function is a sum of that many
terms, and so is any multiple of it.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] [IsCharP K 0] {c : Contraction}

/-- The shallow network of this width on the variables of `c`. Index 0 is its hidden layer. -/
private def shallow (c : Contraction) (width : Nat) : TensorNetwork where
  sizes := #[width] ++ c.variables.map c.size
  tensors := #[[0]] ++ c.variables.mapIdx fun v _ => [0, v + 1]
  variables := c.variables.mapIdx fun v _ => v + 1

/-- The number of terms, if they add up to `c` divided by `denominator`. -/
def Decomposition.width (evidence : Decomposition) (c : Contraction) (denominator : Nat) : Check Powers := do
  let { factors, orders } := evidence
  limit (factors.flatMap (·.rows.map (·.size))).sum (2 ^ 27) "weights in a contraction"
  let order k := orders.getD k #[]
  let some top := factors[0]? | do
    c.requireMultiple c 1 0 (order 0) (order 0) (order 0)
    pure [(0, 1)]
  let net := shallow c top.flat.size
  require (factors.size = c.variables.size + 1 ∧ top.HasShape 1 top.flat.size ∧
    ((factors.drop 1).zip c.variables).all fun (m, i) => m.HasShape top.flat.size (c.size i))
    "factors: expected one row, then a matrix with as many rows for each variable"
  let below := (factors.map (·.denominator)).prod
  require (below ≠ 0 ∧ net.FallsApart (· = 0) (· - 1) (· - 1)) "a denominator is 0"
  c.requireMultiple (net.withIntegers (factors.map (·.flat))) below denominator (order 0) (order 1) (order 2)
  pure (cutCost net.size (· = 0) (· = 0) net.sizes.size [])

theorem Decomposition.width_sound {evidence : Decomposition} {denominator : Nat} {bound : Powers}
    (h : evidence.width c denominator = .ok bound) :
    Terms (List.range c.variables.size) bound.value (c.output (F := K)) := by
  simp only [width] at h; accepted h
  obtain ⟨-, h⟩ := h
  split at h <;> accepted h
  next top _ =>
    obtain ⟨-, ⟨nonzero, apart⟩, equal, rfl⟩ := h
    have count : (shallow c top.flat.size).variables.size = c.variables.size := Array.size_mapIdx
    generalize (evidence.factors.map (·.denominator)).prod = below at nonzero equal
    have nonzero : ((below : Int) : K) ≠ 0 := fun zero =>
      nonzero (by simpa using (IsCharP.intCast_eq_zero_iff 0 _).1 zero)
    refine count ▸ ((TensorNetwork.shallow_from_indices _ apart
      fun k i => (entryOf (evidence.factors.map (·.flat)) k i : K)).smul
      (((denominator : Int) : K) / (below : Int))).congr fun x => ?_
    have := Contraction.requireMultiple_sound equal count x
    rw [TensorNetwork.output_withIntegers] at this
    generalize ((below : Int) : K) = a at *; generalize ((denominator : Int) : K) = b at *; grind
  · obtain ⟨zero, rfl⟩ := h
    refine ⟨fun _ => c.output, nofun, fun x => ?_⟩
    have := Contraction.requireMultiple_sound zero rfl x
    rwa [Ring.intCast_one, Ring.intCast_zero, Semiring.one_mul, Semiring.zero_mul] at this

end Cac
