/-!
# SHAKE-256, and the matrices that it seeds

As in FIPS 202. Nothing here is trusted: a seeded matrix is only a witness, and any other would be as sound.
The lanes are fields of structures, since an array would allocate each of them.
-/
namespace Cac.Keccak

structure Plane where
  (x0 x1 x2 x3 x4 : UInt64)

structure State where
  (y0 y1 y2 y3 y4 : Plane)

@[inline] def Plane.xor (p q : Plane) : Plane :=
  ⟨p.x0 ^^^ q.x0, p.x1 ^^^ q.x1, p.x2 ^^^ q.x2, p.x3 ^^^ q.x3, p.x4 ^^^ q.x4⟩

def Plane.lanes (p : Plane) : List UInt64 := [p.x0, p.x1, p.x2, p.x3, p.x4]

@[inline] def rotate (x n : UInt64) : UInt64 := x <<< n ||| x >>> (64 - n)

@[inline] def theta (s : State) : State :=
  let c := s.y0.xor (s.y1.xor (s.y2.xor (s.y3.xor s.y4)))
  let d : Plane := ⟨c.x4 ^^^ rotate c.x1 1, c.x0 ^^^ rotate c.x2 1, c.x1 ^^^ rotate c.x3 1,
    c.x2 ^^^ rotate c.x4 1, c.x3 ^^^ rotate c.x0 1⟩
  ⟨s.y0.xor d, s.y1.xor d, s.y2.xor d, s.y3.xor d, s.y4.xor d⟩

@[inline] def chi (p : Plane) : Plane :=
  ⟨p.x0 ^^^ (~~~p.x1 &&& p.x2), p.x1 ^^^ (~~~p.x2 &&& p.x3), p.x2 ^^^ (~~~p.x3 &&& p.x4),
   p.x3 ^^^ (~~~p.x4 &&& p.x0), p.x4 ^^^ (~~~p.x0 &&& p.x1)⟩

@[inline] def rhoPiChi : State → State := fun ⟨y0, y1, y2, y3, y4⟩ =>
  ⟨chi ⟨y0.x0, rotate y1.x1 44, rotate y2.x2 43, rotate y3.x3 21, rotate y4.x4 14⟩,
   chi ⟨rotate y0.x3 28, rotate y1.x4 20, rotate y2.x0 3, rotate y3.x1 45, rotate y4.x2 61⟩,
   chi ⟨rotate y0.x1 1, rotate y1.x2 6, rotate y2.x3 25, rotate y3.x4 8, rotate y4.x0 18⟩,
   chi ⟨rotate y0.x4 27, rotate y1.x0 36, rotate y2.x1 10, rotate y3.x2 15, rotate y4.x3 56⟩,
   chi ⟨rotate y0.x2 62, rotate y1.x3 55, rotate y2.x4 39, rotate y3.x0 41, rotate y4.x1 2⟩⟩

def constants : Array UInt64 := #[
  0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
  0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
  0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
  0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
  0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
  0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008]

def permute (s : State) : State :=
  constants.foldl (init := s) fun s constant =>
    let s := rhoPiChi (theta s)
    { s with y0.x0 := s.y0.x0 ^^^ constant }

/-- The state that has absorbed a message of less than 136 bytes, which is one block. -/
def absorb (message : ByteArray) : State :=
  let byte (i : Nat) : UInt8 :=
    (if i < message.size then message[i]! else if i = message.size then 0x1f else 0) |||
      if i = 135 then 0x80 else 0
  let lane (i : Nat) := Nat.fold 8 (fun k _ x => x ||| (byte (8 * i + k)).toUInt64 <<< (8 * k).toUInt64) 0
  let plane (i : Nat) : Plane := ⟨lane i, lane (i + 1), lane (i + 2), lane (i + 3), lane (i + 4)⟩
  ⟨plane 0, plane 5, plane 10, plane 15, plane 20⟩

/-- At least the first `count` little-endian 32-bit words of SHAKE-256 of a short message. -/
def words (message : ByteArray) (count : Nat) : Array UInt32 := Id.run do
  let mut s := absorb message
  let mut words := #[]
  for _ in [0 : count : 34] do
    s := permute s
    for lane in s.y0.lanes ++ (s.y1.lanes ++ (s.y2.lanes ++ [s.y3.x0, s.y3.x1])) do
      words := (words.push lane.toUInt32).push (lane >>> 32).toUInt32
  return words

end Keccak

/-- Row by row, the top 24 bits of each word of SHAKE-256 of the seed in decimal. -/
def seeded (seed rows columns : Nat) : Array (Array Nat) :=
  let words := Keccak.words (toString seed).toUTF8 (rows * columns)
  .ofFn (n := rows) fun i => .ofFn (n := columns) fun j => (words[i.1 * columns + j.1]! >>> 8).toNat

end Cac
