import Cac.Bytes.Decimal
/-! # Base64, in the standard alphabet and with padding (RFC 4648) -/
namespace Cac

/-- For each byte, the six bits that it stands for, or 64 if it stands for none. -/
private def sextets : ByteArray :=
  let alphabet := "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".toList
  ⟨.ofFn (n := 256) fun byte => (alphabet.idxOf (.ofNat byte)).toUInt8⟩

def decodeBase64 (text : String) : Option ByteArray := do
  let text := text.toUTF8
  let length := skipWhile (peek sextets ·.toNat < 64) text 0
  guard (text.size % 4 == 0 && text.size ≤ length + 2 && skipWhile (· == b%'=') text length == text.size)
  -- Four characters make three bytes. Those that the padding makes are cut off.
  let bytes := Nat.fold (text.size / 4) (init := ByteArray.emptyWithCapacity text.size) fun i _ bytes =>
    let sextet (k : Nat) := peek sextets (peek text (4 * i + k)).toNat
    let (a, b, c, d) := (sextet 0, sextet 1, sextet 2, sextet 3)
    bytes.push (a <<< 2 ||| b >>> 4) |>.push (b <<< 4 ||| c >>> 2) |>.push (c <<< 6 ||| d)
  return bytes.extract 0 (3 * length / 4)

end Cac
