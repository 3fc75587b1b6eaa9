import Cac.Spec
/-! # The evidence about a CP-rank, decoded. Nothing here is trusted -/
namespace Cac

/-- What the rule `koszul` is told. The probed tensor has `2 q + 1` slices of `m` rows and `n` columns. -/
structure Koszul where
  modulus : Nat
  groups : Array Nat
  (q m n : Nat)
  order : Array (Nat × Nat)
  /-- The seeded array with this number and this many entries. -/
  seeded : Nat → Nat → Array Int

/-- What the rule `decomposition` is told: a top row, and then a matrix for each variable. -/
structure Decomposition where
  factors : Array Given
  orders : Array (Array (Nat × Nat))

end Cac
