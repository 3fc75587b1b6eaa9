import Cac.Evidence
import Cac.Refusal
/-! # The checker, and its one theorem -/
namespace Cac
open Lean.Grind (Field IsCharP)

def check (_ : Certificate) : Check Unit := .error (.notCovered "lower bounds are not covered")

/-- If the checker accepts a certificate, its claim holds in every field of characteristic 0. -/
theorem check_sound {c : Certificate} (h : check c = .ok ()) (K : Type) [Field K] [IsCharP K 0] :
    c.claim.Holds K := by
  cases h

end Cac
