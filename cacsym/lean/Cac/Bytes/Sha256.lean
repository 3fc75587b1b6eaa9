import Cac.Bytes.Decimal
/-!
# SHA-256

As in FIPS 180-4, whose letters are used here. The digest ties a claim to the weights that it is about.
-/
namespace Cac.Sha256

structure State where
  (a b c d e f g h : UInt32)

def initial : State :=
  ⟨0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19⟩

def constants : List UInt32 := [
  0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
  0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
  0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
  0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
  0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
  0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
  0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
  0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2]

@[inline] def rotate (x n : UInt32) : UInt32 := x >>> n ||| x <<< (32 - n)

/-- A round for each constant, added to the state `s` from before the block. `w₀` to `w₁₅` are the next words of the
schedule. As arguments they stay out of the heap. -/
def rounds (s : State) (a b c d e f g h w₀ w₁ w₂ w₃ w₄ w₅ w₆ w₇ w₈ w₉ w₁₀ w₁₁ w₁₂ w₁₃ w₁₄ w₁₅ : UInt32) :
    List UInt32 → State
  | [] => ⟨s.a + a, s.b + b, s.c + c, s.d + d, s.e + e, s.f + f, s.g + g, s.h + h⟩
  | k :: later =>
    let t₁ := h + (rotate e 6 ^^^ rotate e 11 ^^^ rotate e 25) + ((e &&& f) ^^^ (~~~e &&& g)) + k + w₀
    let t₂ := (rotate a 2 ^^^ rotate a 13 ^^^ rotate a 22) + ((a &&& b) ^^^ (a &&& c) ^^^ (b &&& c))
    let w₁₆ := w₀ + (rotate w₁ 7 ^^^ rotate w₁ 18 ^^^ w₁ >>> 3) + w₉ + (rotate w₁₄ 17 ^^^ rotate w₁₄ 19 ^^^ w₁₄ >>> 10)
    rounds s (t₁ + t₂) a b c (d + t₁) e f g w₁ w₂ w₃ w₄ w₅ w₆ w₇ w₈ w₉ w₁₀ w₁₁ w₁₂ w₁₃ w₁₄ w₁₅ w₁₆ later

def bigEndian (bytes : ByteArray) (i : Nat) : UInt32 :=
  (peek bytes i).toUInt32 <<< 24 ||| (peek bytes (i + 1)).toUInt32 <<< 16 ||| (peek bytes (i + 2)).toUInt32 <<< 8 |||
    (peek bytes (i + 3)).toUInt32

/-- The state after the block of 64 bytes at `start`. -/
def compress (s : State) (bytes : ByteArray) (start : Nat) : State :=
  let w (t : Nat) := bigEndian bytes (start + 4 * t)
  rounds s s.a s.b s.c s.d s.e s.f s.g s.h (w 0) (w 1) (w 2) (w 3) (w 4) (w 5) (w 6) (w 7)
    (w 8) (w 9) (w 10) (w 11) (w 12) (w 13) (w 14) (w 15) constants

/-- The bytes, a one, zeros, and the number of bits: a multiple of 64 bytes in all. -/
def pad (bytes : ByteArray) : ByteArray :=
  let bits := (8 * bytes.size).toUInt64
  let zeros := (119 - bytes.size % 64) % 64
  let padded := Nat.repeat (·.push 0) zeros (bytes.push 0x80)
  Nat.fold 8 (fun i _ padded => padded.push (bits >>> (56 - 8 * i).toUInt64).toUInt8) padded

end Sha256

open Sha256 in
/-- The digest, in 64 hexadecimal digits. -/
def sha256 (bytes : ByteArray) : String :=
  let padded := pad bytes
  let s := Nat.fold (padded.size / 64) (init := initial) fun block _ s => compress s padded (64 * block)
  String.join ([s.a, s.b, s.c, s.d, s.e, s.f, s.g, s.h].map (·.toBitVec.toHex))

end Cac
