import Cac.Examples
import Cac.Grid.Check
/-! # A claim about a grid means what it should, and can be false -/
namespace Cac

example : (grid (fun i => [(i : Rat), 7]) 2).map (fun w => [w 0, w 1, w 2]) =
    [[0, 1, 0], [7, 1, 0], [0, 7, 0], [7, 7, 0]] := by decide +kernel

-- A network of width 2 computes its own output at every point. So it is false that width 3 is needed at half of them.
example : ¬ (GridClaim.mk (twoInputs none) 1 1 [(3, 1)] [(2, -1)]).Holds Rat := fun claim => by
  have few := claim (fun _ => [0, 1]) fun _ => by decide +kernel
  dsimp only at few
  rw [List.countP_eq_length.2 fun w _ => @decide_eq_true _ (_) ⟨false, 2, by decide +kernel,
    widths [1, 2, 2], w, 0, rfl, by decide, rfl⟩, length_grid (g := 2) fun _ => rfl] at few
  exact absurd few (by decide +kernel)

end Cac
