/-!
# Integers in decimal

Long ones are read and written 18 digits at a time, since those fit a machine word.
-/
namespace Cac

/-- The byte of an ASCII character. -/
macro:max "b%" c:char : term => `(($(Lean.quote c.getChar.toNat) : UInt8))

/-- Past the end this is 0, which no reader accepts. -/
@[inline] def peek (bytes : ByteArray) (i : Nat) : UInt8 := if h : i < bytes.size then bytes[i] else 0

/-- The first position from `i` on whose byte fails `test`, or the end. -/
@[specialize] def skipWhile (test : UInt8 → Bool) (bytes : ByteArray) (i : Nat) : Nat :=
  if h : i < bytes.size then if test bytes[i] then skipWhile test bytes (i + 1) else i else i

@[inline] def isDigit (byte : UInt8) : Bool := b%'0' ≤ byte && byte ≤ b%'9'

/-- No number in a certificate is longer, and reading one takes quadratic time. -/
def maxDigits := 4000

/-- Inlined, this would be parsed from its digits at every use. -/
@[noinline] private def chunk : Nat := 10 ^ 18

private def readWord (bytes : ByteArray) (i stop : Nat) (value : UInt64) : UInt64 :=
  if i < stop then readWord bytes (i + 1) stop (10 * value + (peek bytes i - b%'0').toUInt64) else value

/-- The number that the digits from `start` to before `stop` spell. -/
private def readDigits (bytes : ByteArray) (start stop : Nat) : Nat :=
  if stop ≤ start + 18 then (readWord bytes start stop 0).toNat
  else readDigits bytes start (stop - 18) * chunk + (readWord bytes (stop - 18) stop 0).toNat

/-- The integer that starts at `i`, without a plus sign or leading zeros, and the position after it. -/
@[inline] def scanInt (bytes : ByteArray) (i : Nat) : Option (Int × Nat) :=
  let start := if peek bytes i == b%'-' then i + 1 else i
  let stop := skipWhile isDigit bytes start
  if stop == start || stop - start > maxDigits || (peek bytes start == b%'0' && stop > start + 1) then none
  else
    let size := readDigits bytes start stop
    some (if start == i then .ofNat size else .negOfNat size, stop)

/-- A text that is nothing but integers, with one `separator` between them. Zero has no sign. -/
def readInts (separator : UInt8) (text : String) : Option (Array Int) := do
  let bytes := text.toUTF8
  let mut values := #[]
  let mut i := 0
  for _ in [0 : bytes.size] do
    let (value, stop) ← scanInt bytes i
    guard (!(peek bytes i == b%'-' && value == 0))
    values := values.push value
    if stop == bytes.size then return values
    guard (peek bytes stop == separator)
    i := stop + 1
  none

/-- Append the last `more + 1` digits of a number. With a case that only returns the text, Lean would copy it. -/
private def writeWord (text : ByteArray) (n : UInt64) : (more : Nat) → ByteArray
  | 0 => text.push (b%'0' + (n % 10).toUInt8)
  | more + 1 => (writeWord text (n / 10) more).push (b%'0' + (n % 10).toUInt8)

private def log10 (n : Nat) (found := 0) : Nat := if n < 10 then found else log10 (n / 10) (found + 1)

def writeNat (text : ByteArray) (n : Nat) : ByteArray :=
  if _h : n < chunk then writeWord text n.toUInt64 (log10 n)
  else writeWord (writeNat text (n / chunk)) (n % chunk).toUInt64 17
termination_by n
decreasing_by simp only [chunk] at *; omega

/-- Append an integer and a space. -/
def writeInt (text : ByteArray) (value : Int) : ByteArray :=
  (writeNat (if 0 ≤ value then text else text.push b%'-') value.natAbs).push b%' '

end Cac
