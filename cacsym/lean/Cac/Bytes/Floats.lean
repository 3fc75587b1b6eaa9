/-!
# Binary floats, read exactly

A float of IEEE 754 is a sign, an exponent and a fraction. Its value is an integer times a power of two,
so no floating-point operation is needed to read it.
-/
namespace Cac

structure FloatFormat where
  exponentBits : UInt64
  fractionBits : UInt64

def floatFormats : List (String × FloatFormat) :=
  [("float16", ⟨5, 10⟩), ("bfloat16", ⟨8, 7⟩), ("float32", ⟨8, 23⟩), ("float64", ⟨11, 52⟩)]

/-- The number of bytes in one float. -/
def FloatFormat.size (format : FloatFormat) : Nat := (1 + format.exponentBits + format.fractionBits).toNat / 8

/-- The little-endian number in `count` bytes, at most 8, from `start` on. -/
def littleEndian (bytes : ByteArray) (start : Nat) : (count : Nat) → (high : UInt64 := 0) → UInt64
  | 0, high => high
  | count + 1, high => littleEndian bytes start count (high <<< 8 ||| bytes[start + count]!.toUInt64)

/-- Float number `i` of `bytes`, times `2 ^ scale`, if it is finite and that is an integer. -/
def FloatFormat.scaled (format : FloatFormat) (scale : Nat) (bytes : ByteArray) (i : Nat) : Option Int := do
  let bits := littleEndian bytes (i * format.size) format.size
  let unit := (1 : UInt64) <<< format.fractionBits
  let infinite := (1 : UInt64) <<< format.exponentBits - 1
  let exponent := bits >>> format.fractionBits &&& infinite
  guard (exponent != infinite)
  -- The least exponent is that of the subnormal numbers, which have no leading 1.
  let significand := (bits &&& (unit - 1) ||| if exponent == 0 then 0 else unit).toNat
  let up := (max exponent 1).toNat + scale
  let down := (infinite / 2 + format.fractionBits).toNat
  guard (down ≤ up || significand >>> (down - up) <<< (down - up) == significand)
  let size : Int := (if down ≤ up then significand <<< (up - down) else significand >>> (down - up) : Nat)
  return if bits >>> (format.exponentBits + format.fractionBits) == 0 then size else -size

end Cac
