import Cac.Algebra.Powers
import Cac.Algebra.Rank
import Cac.Network.Terms
import Cac.Tables.Fold
/-! # The rule `positivity` -/
namespace Cac
open Lean.Grind (Field IsCharP)
variable {K : Type} [Field K]

def positivity (_ : Array Given) (_ : Table) : Check Powers := .error (.notCovered "The rule `positivity` is not covered")

theorem positive_diagonal [IsCharP K 0] {weights : Array Given} {table : Table} {bound : Powers}
    {rows : Nat → Bool} {y : Nat} (h : positivity weights table = .ok bound) (_ : table.tree.net.Valid)
    (_ : table.tree.Sided rows) (_ : y < table.tree.net.width) :
    RankGE (split rows (table.tree.eval (K := K) (numerator weights) y)) bound.value := by
  cases h

end Cac
