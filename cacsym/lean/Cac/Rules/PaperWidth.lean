import Cac.Algebra.Powers
import Cac.Algebra.Rank
import Cac.Network.Terms
import Cac.Tables.Fold
/-! # The claim `paper_width_at_least` -/
namespace Cac
open Lean.Grind (Field IsCharP)
variable {K : Type} [Field K]

def paperWidth (_ : Circuit) (_ : Nat) : Check Powers := .error (.notCovered "The claim `paper_width_at_least` is not covered")

theorem paperWidth_sound [IsCharP K 0] {c : Circuit} {depth : Nat} {bound : Powers}
    (h : paperWidth c depth = .ok bound) :
    c.Has fun f : Inputs K → K =>
      ∀ shared Z, Expressible shared depth c.network.net.inputs Z f → bound.value ≤ Z := by
  cases h

end Cac
