import Cac.Bytes.Base64
import Cac.Bytes.Floats
import Cac.Bytes.Sha256
import Cac.Bytes.Shake256
/-! # Known values. tests/formal holds these functions against Python's on many more -/
namespace Cac

#guard sha256 "abc".toUTF8 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

-- SHAKE-256 of the empty message starts with the bytes 46 b9 dd 2b 0b a8 8d 13.
#guard (Keccak.words .empty 2).extract 0 2 = #[0x2bddb946, 0x138da80b]

#guard decodeBase64 "Zm9vYg==" = some "foob".toUTF8

-- As float32, these bytes are -1.5.
#guard (FloatFormat.mk 8 23).scaled 1 ⟨#[0, 0, 0xc0, 0xbf]⟩ 0 = some (-3)
#guard (FloatFormat.mk 8 23).scaled 0 ⟨#[0, 0, 0xc0, 0xbf]⟩ 0 = none

#guard (readInts b%' ' "-1000000000000000000007 0").map (·.foldl writeInt .empty) =
  some "-1000000000000000000007 0 ".toUTF8

end Cac
