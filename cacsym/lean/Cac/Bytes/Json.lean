import Cac.Bytes.Decimal
import Std.Data.HashSet
/-!
# A strict reader of JSON

It reads RFC 8259 in one pass over the bytes, and refuses what a certificate never holds: duplicate
keys, floats, `null`, integers of thousands of digits, and deep nesting. So a text has one meaning here
and in any other reader.
-/
namespace Cac

inductive Json
  | bool (value : Bool)
  | int (value : Int)
  | str (value : String)
  | list (items : Array Json)
  | object (fields : Array (String × Json))
  deriving Inhabited

def hasDuplicate {α : Type} [BEq α] [Hashable α] (items : Array α) : Bool :=
  (Std.HashSet.ofArray items).size < items.size

namespace Json

/-- Each parser gives a value and the position after it, or says what is wrong. -/
abbrev Parsed := Except String

def fail {α : Type} (i : Nat) (reason : String) : Parsed α :=
  throw s!"malformed JSON at byte {i}: {reason}"

def skipSpace (bytes : ByteArray) (i : Nat) : Nat :=
  skipWhile (fun byte => byte == b%' ' || byte == b%'\n' || byte == b%'\r' || byte == b%'\t') bytes i

def parseInt (bytes : ByteArray) (i : Nat) : Parsed (Json × Nat) := do
  let some (value, stop) := scanInt bytes i
    | fail i s!"expected a string, a list, an object, true, false or an integer of up to {maxDigits} digits"
  let next := peek bytes stop
  if next == b%'.' || next == b%'e' || next == b%'E' then fail i "a certificate has no floats"
  return (.int value, stop)

/-- Four hexadecimal digits. -/
def parseUnit (bytes : ByteArray) (i : Nat) : Parsed Nat :=
  (List.range' i 4).foldlM (init := 0) fun code k => do
    let some digit := "0123456789abcdef".toList.idxOf? (Char.ofUInt8 (peek bytes k)).toLower
      | fail k "expected a hexadecimal digit"
    return 16 * code + digit

/-- The character that the escape after a backslash stands for. -/
def parseEscape (bytes : ByteArray) (i : Nat) : Parsed (Char × Nat) := do
  let letter := Char.ofUInt8 (peek bytes i)
  let simple := [('"', '"'), ('\\', '\\'), ('/', '/'), ('b', '\x08'), ('f', '\x0c'), ('n', '\n'),
    ('r', '\r'), ('t', '\t')]
  if let some char := simple.lookup letter then return (char, i + 1)
  if letter != 'u' then fail i "an unknown escape"
  let code ← parseUnit bytes (i + 1)
  if code.isValidChar then return (.ofNat code, i + 5)
  let low ← if peek bytes (i + 5) == b%'\\' && peek bytes (i + 6) == b%'u' then parseUnit bytes (i + 7) else pure 0
  if code / 0x400 != 0x36 || low / 0x400 != 0x37 then fail i "half of a surrogate pair"
  return (.ofNat (0x10000 + code % 0x400 * 0x400 + low % 0x400), i + 11)

/-- The string whose opening quote is at `start`. -/
def parseString (bytes : ByteArray) (start : Nat) : Parsed (String × Nat) := do
  if peek bytes start != b%'"' then fail start "expected a string"
  let mut text := ByteArray.empty
  let mut i := start + 1
  for _ in [start : bytes.size] do
    let stop := skipWhile (fun byte => byte != b%'"' && byte != b%'\\' && byte ≥ b%' ') bytes i
    text := bytes.copySlice i text text.size (stop - i) (exact := text.isEmpty)
    if peek bytes stop == b%'"' then
      let some string := String.fromUTF8? text | fail start "expected UTF-8"
      return (string, stop + 1)
    if peek bytes stop != b%'\\' then break
    let (char, next) ← parseEscape bytes (stop + 1)
    text := text ++ char.toString.toUTF8
    i := next
  fail start "a string that does not end on its line"

/-- Items with commas between them, from the bracket at `start` to the bracket `close`. -/
@[specialize] def parseItems {α : Type} (item : Nat → Parsed (α × Nat)) (close : UInt8) (bytes : ByteArray)
    (start : Nat) : Parsed (Array α × Nat) := do
  let mut i := skipSpace bytes (start + 1)
  if peek bytes i == close then return (#[], i + 1)
  let mut items := #[]
  for _ in [start : bytes.size] do
    let (value, next) ← item i
    items := items.push value
    i := skipSpace bytes next
    if peek bytes i == close then return (items, i + 1)
    if peek bytes i != b%',' then break
    i := skipSpace bytes (i + 1)
  fail i s!"expected , or {Char.ofUInt8 close}"

def parseWord (word : String) (value : Json) (bytes : ByteArray) (i : Nat) : Parsed (Json × Nat) :=
  let stop := i + word.utf8ByteSize
  if bytes.extract i stop == word.toUTF8 then pure (value, stop) else fail i s!"expected {word}"

/-- The value that starts at `i`, nested at most `depth` deep. -/
def parseValue (bytes : ByteArray) : (depth i : Nat) → Parsed (Json × Nat)
  | 0, i => fail i "nested too deeply"
  | depth + 1, i => do
    match Char.ofUInt8 (peek bytes i) with
    | '"' => let (text, next) ← parseString bytes i; return (.str text, next)
    | '[' =>
      let (items, next) ← parseItems (parseValue bytes depth) b%']' bytes i
      return (.list items, next)
    | '{' =>
      let field (i : Nat) : Parsed ((String × Json) × Nat) := do
        let (key, next) ← parseString bytes i
        let colon := skipSpace bytes next
        if peek bytes colon != b%':' then fail colon "expected :"
        let (value, next) ← parseValue bytes depth (skipSpace bytes (colon + 1))
        return ((key, value), next)
      let (fields, next) ← parseItems field b%'}' bytes i
      if hasDuplicate (fields.map (·.1)) then fail i "an object with a duplicate key"
      return (.object fields, next)
    | 't' => parseWord "true" (.bool true) bytes i
    | 'f' => parseWord "false" (.bool false) bytes i
    | _ => parseInt bytes i

/-- The one value that a UTF-8 text holds. -/
def parse (bytes : ByteArray) : Except String Json := do
  let (value, next) ← parseValue bytes 64 (skipSpace bytes 0)
  if skipSpace bytes next < bytes.size then fail next "more text after the value"
  return value

end Cac.Json
