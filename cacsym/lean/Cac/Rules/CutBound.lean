import Cac.Algebra.Powers
import Cac.Algebra.Rank
import Cac.Network.Terms
import Cac.Tables.Fold
/-! # The rule `cut` -/
namespace Cac
open Lean.Grind (Field)
variable {K : Type} [Field K]

def cut (_ : Table) : Check Powers := .error (.notCovered "The rule `cut` is not covered")

theorem cut_bound {table : Table} {bound : Powers} {rows : Nat → Bool} {y : Nat} (h : cut table = .ok bound)
    (_ : table.tree.net.Valid) (_ : table.tree.Sided rows) (_ : y < table.tree.net.width)
    (shared : Bool) (w : Nat → K) : RankLE (split rows (table.tree.net.eval shared w y)) bound.value := by
  cases h

end Cac
