import Cac.Edges.Spec
/-! # Exact certificates about a network's own edges, decoded. Only the field `claim` is trusted -/
namespace Cac

structure EdgesCertificate where
  claim : EdgesClaim
  /-- Without one, the arithmetic is in the integers. -/
  modulus : Option Nat
  /-- The seeded array with this number and this many entries. -/
  seeded : Nat → Nat → Array Int := fun _ _ => #[]

end Cac
