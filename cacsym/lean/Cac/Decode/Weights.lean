import Cac.Bytes.Base64
import Cac.Bytes.Floats
import Cac.Bytes.Sha256
import Cac.Decode.Reader
import Cac.Tables.Tree
/-!
# Given weights

Trusted. The weights stand among the evidence, but the claim is about them. Their digest is taken over the
numerators in decimal, whether the file holds all of those, the nonzero ones, or binary floats.
-/
namespace Cac.Decode
open Reader

private def decimalRows : Reader (Array (Array Int)) := array fun row => do
  let some numerators := readInts b%' ' (← string row) | refuse "expected integers with one space between them"
  return numerators

private def floatRows (format : FloatFormat) (denominator rows columns : Nat) : Reader (Array (Array Int)) :=
  fun json => do
  let scale := denominator.log2
  require (denominator = 2 ^ scale ∧ scale ≤ 1023) "the denominator must be a power of two up to 2^1023"
  let some bytes := decodeBase64 (← string json) | refuse "expected base64"
  require (bytes.size = rows * columns * format.size) s!"expected {rows} x {columns} floats"
  (Array.range rows).mapM fun i => (Array.range' (i * columns) columns).mapM fun place => do
    let some numerator := format.scaled scale bytes place
      | refuse "an entry times the denominator is no integer below 2^1024"
    return numerator

/-- A row such as `0:1 4:-2`. -/
private def sparseRow (columns : Nat) : Reader Numerators := fun json => do
  let text ← string json
  let nonzeros ← (if text.isEmpty then [] else text.splitOn " ").mapM fun pair => do
    let some #[(column : Nat), numerator] := readInts b%':' pair
      | refuse "expected column:numerator pairs with one space between them"
    require (numerator ≠ 0) "expected no numerator 0"
    return (column, numerator)
  discard (increasing columns (.list (nonzeros.toArray.map fun (column, _) => .int column)))
  return .sparse columns nonzeros

private def given (version : Nat) : Reader Given := fun json => do
  let denominator ← json.field "denominator" whole
  let shape (form : String) := json.only ["denominator", "shape", form] *> json.field "shape" (pair (nat 1) (nat 1))
  if json.has "nonzeros" then
    require (version ≥ 3) "the sparse form needs version 3"
    let (count, columns) ← shape "nonzeros"
    let rows ← json.field "nonzeros" (array (sparseRow columns))
    require (rows.size = count) s!"nonzeros: expected {count} rows"
    return ⟨denominator, rows⟩
  if let some (name, format) := floatFormats.find? fun (name, _) => version ≥ 2 && json.has name then
    let (rows, columns) ← shape name
    return ⟨denominator, (← json.field name (floatRows format denominator rows columns)).map .full⟩
  json.only ["denominator", "rows"]
  return ⟨denominator, (← json.field "rows" decimalRows).map .full⟩

/-- A line feed takes the place of the row's last space, if it has one. -/
private def endRow (text : ByteArray) : ByteArray :=
  if peek text (text.size - 1) == b%' ' then text.set! (text.size - 1) b%'\n' else text.push b%'\n'

/-- A row as the decimal form has it. `zeros` repeats `0 ` at least as often as the row is long. -/
private def appendInFull (zeros text : ByteArray) : Numerators → ByteArray
  | .full entries => entries.foldl writeInt text
  | .sparse size nonzeros =>
    let skip (text : ByteArray) (count : Nat) := zeros.copySlice 0 text text.size (2 * count) false
    let (text, next) := nonzeros.foldl (init := (text, 0)) fun (text, next) (column, x) =>
      (writeInt (skip text (column - next)) x, column + 1)
    skip text (size - next)

/-- A row as the sparse form has it. -/
private def appendNonzeros (text : ByteArray) (row : Numerators) : ByteArray :=
  let nonzeros : Row := match row with
    | .full entries => entries.toList.zipIdx.filterMap fun (x, column) => if x = 0 then none else some (column, x)
    | .sparse _ nonzeros => nonzeros
  nonzeros.foldl (init := text) fun text (column, x) => writeInt ((writeNat text column).push b%':') x

/-- Inlined, this would make `append` anew for each row. -/
@[noinline] private def digestBy (append : ByteArray → Numerators → ByteArray) (matrices : Array Given) : String :=
  sha256 <| matrices.foldl (init := .empty) fun text matrix =>
    matrix.rows.foldl (init := text ++ s!"/{matrix.denominator}\n".toUTF8) fun text row => endRow (append text row)

private def digest (version : Nat) (matrices : Array Given) : String :=
  let sizes := matrices.flatMap (·.rows.map (·.size))
  if version ≥ 3 ∧ sizes.sum > 2 ^ 26 then digestBy appendNonzeros matrices
  else digestBy (appendInFull (Nat.repeat (·.push b%'0' |>.push b%' ') (sizes.foldl max 0) .empty)) matrices

/-- The matrices, and their digest. -/
def weights (version : Nat) : Reader (Array Given × String) := fun json => do
  let matrices ← array (given version) json
  return (matrices, digest version matrices)

end Cac.Decode
