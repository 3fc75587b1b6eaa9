import Cac.Evidence
import Cac.Grid.Spec
/-! # Certificates about a grid, decoded. Only the field `claim` is trusted -/
namespace Cac

structure GridCertificate where
  claim : GridClaim
  /-- The share of the rank that is given up is `lost / whole`. -/
  (lost whole : Nat)
  vacuous : Bool
  rows : Partition
  lower : Lower

end Cac
