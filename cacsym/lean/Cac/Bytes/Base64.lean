import Cac.Bytes.Decimal
/-! # Base64, in the standard alphabet and with padding (RFC 4648) -/
namespace Cac

/-- The six bits that a character stands for, or 64 if it stands for none. -/
@[inline] def sextet (c : UInt8) : UInt8 :=
  if b%'A' ≤ c && c ≤ b%'Z' then c - b%'A'
  else if b%'a' ≤ c && c ≤ b%'z' then c - b%'a' + 26
  else if isDigit c then c - b%'0' + 52
  else if c == b%'+' then 62
  else if c == b%'/' then 63
  else 64

def decodeBase64 (text : String) : Option ByteArray := do
  let text := text.toUTF8
  let length := skipWhile (sextet · < 64) text 0
  guard (text.size % 4 == 0 && text.size ≤ length + 2 && skipWhile (· == b%'=') text length == text.size)
  -- Byte `i` is the end of one character and the start of the next.
  return Nat.fold (3 * length / 4) (init := .emptyWithCapacity length) fun i _ bytes =>
    let first := 4 * i / 3
    let used := (2 * (i % 3)).toUInt8
    bytes.push (sextet text[first]! <<< (2 + used) ||| sextet text[first + 1]! >>> (4 - used))

end Cac
