import Cac.Axioms
import Cac.Decode.Certificate
import Cac.Decode.Sentence
/-!
# The program

`cacsym-formal FILE...` prints one line for each file, where `-` is standard input. Its exit code is 0 if all are
proved, and else the first of these that applies: 1 for `refused`, 2 for `unreadable`, 3 for `not-covered`.
-/
open Cac

/-- The one path to success: the sentence of a certificate that its checker has accepted. -/
def prove (bytes : ByteArray) : Check String := do
  let json ← (Json.parse bytes).mapError .refused
  match ← Decode.certificate json with
  | .circuit about certificate => check certificate; return certificate.claim.words about
  | .tensors digest certificate => checkTensors certificate; return certificate.claim.words digest
  | .rival digest isChain certificate => checkRival certificate; return certificate.claim.words digest isChain
  | .edges digest certificate => checkEdges certificate; return certificate.claim.words digest
  | .grid about certificate => checkGrid certificate; return certificate.claim.words about

/-- The exit code and the verdict on one file. -/
def verdict (path : String) : BaseIO (UInt32 × String) := do
  let read : IO ByteArray := if path = "-" then do (← IO.getStdin).readBinToEnd else IO.FS.readBinFile path
  return match (← read.toBaseIO).map prove with
    | .ok (.ok sentence) => (0, s!"proved: {sentence}")
    | .ok (.error (.refused reason)) => (1, s!"refused: {reason}")
    | .error error => (2, s!"unreadable: {(toString error).replace "\n" ""}")
    | .ok (.error (.notCovered reason)) => (3, s!"not-covered: {reason}")

def main (paths : List String) : IO UInt32 := do
  if paths.isEmpty then
    IO.eprintln "usage: cacsym-formal FILE..."
    return 2
  let codes ← paths.mapM fun path => do
    let (code, words) ← verdict path
    IO.println s!"{path}: {words}"
    return code
  return ([1, 2, 3].find? codes.contains).getD 0
