import Cac.Bytes.Base64
import Cac.Bytes.Floats
import Cac.Bytes.Sha256
import Cac.Decode.Reader
/-!
# Given weights

Trusted. The weights stand among the evidence, but the claim is about them. Their digest is taken over the
numerators in decimal, whether the file holds those or binary floats.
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
    let some numerator := format.scaled scale bytes place | refuse "an entry times the denominator is no integer"
    require (numerator.natAbs.log2 < 1024) "an entry times the denominator is not below 2^1024"
    return numerator

/-- A matrix, and its rows in decimal. -/
private def given (version : Nat) : Reader (Given × Array String) := fun json => do
  match floatFormats.find? fun (name, _) => version ≥ 2 && json.has name with
  | none =>
    json.only ["denominator", "rows"]
    return (⟨← json.field "denominator" whole, ← json.field "rows" decimalRows⟩, ← json.field "rows" (array string))
  | some (name, format) =>
    json.only ["denominator", "shape", name]
    let denominator ← json.field "denominator" whole
    let (rows, columns) ← json.field "shape" (pair (nat 1) (nat 1))
    let numerators ← json.field name (floatRows format denominator rows columns)
    return (⟨denominator, numerators⟩, numerators.map writeInts)

/-- The matrices, and their digest. -/
def weights (version : Nat) : Reader (Array Given × String) := fun json => do
  let matrices ← array (given version) json
  let lines := matrices.foldl (init := "") fun text (matrix, rows) =>
    rows.foldl (fun text row => (text ++ row).push '\n') (text ++ s!"/{matrix.denominator}\n")
  return (matrices.map (·.1), sha256 lines.toUTF8)

end Cac.Decode
