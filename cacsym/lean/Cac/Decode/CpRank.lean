import Cac.Decode.Evidence
import Cac.Decode.Weights
/-! # Reading the evidence about a CP-rank. Not trusted, like `Decode.Evidence` -/
namespace Cac.Decode
open Reader

/-- The checker tests that it is an order of all its tensors. -/
private def anyOrder : Reader (Array (Nat × Nat)) := fun json => do order ((← array pure json).size + 1) json

def koszul : Reader Koszul := fun json => do
  let rule ← json.field "rule" string
  unless rule = "koszul" do unknown s!"the rule {rule.quote}"
  json.only ["rule", "modulus", "seed", "groups", "shape", "order"]
  let groups ← json.field "groups" (array (nat 0 2))
  require ([0, 1, 2].all groups.contains) "groups: each of the three needs a variable"
  let #[slices, m, n] ← json.field "shape" (array (nat 1)) | refuse "shape: expected a list of 3"
  require (3 ≤ slices ∧ slices ≤ 11 ∧ slices % 2 = 1) "shape: expected an odd number of slices from 3 to 11"
  let seed ← json.field "seed" nat
  return {
    groups, m, n, q := slices / 2
    modulus := ← json.field "modulus" prime
    order := ← json.field "order" anyOrder
    seeded := fun k count => (seeded (seed + k) 1 count).flatten.map .ofNat }

private def decomposition : Reader Decomposition := fun json => do
  json.only ["rule", "factors", "orders"]
  let ((factors, _), orders) := (← json.field "factors" (weights 3), ← json.field "orders" (array anyOrder))
  require (orders.size = if factors.isEmpty then 1 else 3) "orders: expected one for each inner product"
  return { factors, orders }

/-- One of the two rules for a width that serve circuits and tensor networks alike, or else one of the `others`. -/
def anyWidthUpper {α β : Type} (version : Nat) (decomposed : Decomposition → α) (matrix : β → α) (rank : Reader β)
    (others : Reader α) : Reader α := fun json => do
  let rule ← json.field "rule" string
  if rule ≠ "decomposition" ∧ rule ≠ "matrix" then return ← others json
  require (3 ≤ version) s!"the rule {rule} needs version 3"
  if rule = "matrix" then json.only ["rule", "rank"] *> matrix <$> json.field "rank" rank
  else decomposed <$> decomposition json

end Cac.Decode
