import Cac.Algebra.Powers
import Cac.Algebra.Rank
import Cac.Network.Terms
import Cac.Tables.Fold
/-! # The rule `terms` -/
namespace Cac
open Lean.Grind (Field)
variable {K : Type} [Field K]

def terms (_ : Table) : Check Powers := .error (.notCovered "The rule `terms` is not covered")

theorem shallow_from_terms {table : Table} {bound : Powers} {y : Nat} (h : terms table = .ok bound)
    (_ : table.tree.net.Valid) (_ : y < table.tree.net.width) (shared : Bool) (w : Nat → K) :
    Terms (List.range table.tree.net.inputs) bound.value (table.tree.net.eval shared w y) := by
  cases h

end Cac
