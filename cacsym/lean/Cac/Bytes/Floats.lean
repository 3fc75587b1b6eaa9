import Cac.Bytes.Decimal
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
  | count + 1, high => littleEndian bytes start count (high <<< 8 ||| (peek bytes (start + count)).toUInt64)

/-- `n * 2 ^ up / 2 ^ down`, if that is an integer below `2 ^ 1024`. Most fit a machine word. -/
@[inline] private def shifted (n : UInt64) (up down : Nat) : Option Nat :=
  if n == 0 then some 0
  else if up < down then
    let k := (down - up).toUInt64
    if down - up < 64 && n >>> k <<< k == n then some (n >>> k).toNat else none
  else
    let k := (up - down).toUInt64
    if up - down < 64 && n <<< k >>> k == n then some (n <<< k).toNat
    else if n.toNat.log2 + (up - down) < 1024 then some (n.toNat <<< (up - down)) else none

/-- Float number `i` of `bytes`, times `2 ^ scale`, if it is finite and that is an integer below `2 ^ 1024`. -/
@[inline] def FloatFormat.scaled (format : FloatFormat) (scale : Nat) (bytes : ByteArray) (i : Nat) : Option Int := do
  let bits := littleEndian bytes (i * format.size) format.size
  let unit := (1 : UInt64) <<< format.fractionBits
  let infinite := (1 : UInt64) <<< format.exponentBits - 1
  let exponent := bits >>> format.fractionBits &&& infinite
  guard (exponent != infinite)
  -- The least exponent is that of the subnormal numbers, which have no leading 1.
  let significand := bits &&& (unit - 1) ||| if exponent == 0 then 0 else unit
  let size ← shifted significand ((max exponent 1).toNat + scale) (infinite / 2 + format.fractionBits).toNat
  return if bits >>> (format.exponentBits + format.fractionBits) == 0 then .ofNat size else -.ofNat size

end Cac
