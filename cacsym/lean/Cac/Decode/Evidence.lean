import Cac.Bytes.Shake256
import Cac.Decode.Reader
import Cac.Evidence
/-!
# Reading the evidence about a circuit

Not trusted: `check_sound` holds whatever these readers return, and none of their results is part of a claim.
They are strict only so that both checkers refuse the same files.
-/
namespace Cac.Decode
open Reader

private def seededRows (seed rows columns : Nat) : Array Row :=
  (seeded seed rows columns).map fun row => (row.mapIdx fun j x => (j, Int.ofNat x)).toList

private def named (rows columns : Nat) : Reader Matrix := fun json => do
  let ones (count : Nat) : Matrix := ⟨rows, columns, fun _ => #[(List.range count).map (·, 1)], .replicate rows 0⟩
  match ← string json with
  | "id_matrix" =>
    let diagonal := Array.range (min rows columns)
    return ⟨rows, columns, fun _ => diagonal.map fun i => [(i, 1)], diagonal⟩
  | "all1_matrix" => return ones columns
  | "copy_first_matrix" => return ones 1
  | name => unknown s!"the matrix {name.quote}"

private def sparseRow (columns : Nat) : Reader Row := fun json => do
  let pairs ← array (pair (nat 0 (columns - 1)) (int (-2 ^ 53) (2 ^ 53))) json
  require (!hasDuplicate (pairs.map (·.1))) "a column occurs twice"
  return pairs.toList

private def witness : Reader Matrix := fun json => do
  let source := if json.has "seed" then ["seed"] else if json.has "name" then ["name"] else ["distinct", "pick"]
  json.only ("shape" :: source)
  let (rows, columns) ← json.field "shape" (pair (nat 1 (2 ^ 14)) (nat 1 (2 ^ 14)))
  if let some seed ← json.optional "seed" nat then
    require (rows * columns ≤ 2 ^ 23) "too many entries in a seeded matrix"
    return ⟨rows, columns, fun _ => seededRows seed rows columns, .range rows⟩
  if let some matrix ← json.optional "name" (named rows columns) then return matrix
  let distinct ← json.field "distinct" (array (sparseRow columns))
  let pick ← json.field "pick" (array nat)
  require (pick.size ≤ rows ∧ pick.all (· < distinct.size) ∧ (Std.HashSet.ofArray pick).size = distinct.size)
    s!"pick: expected at most {rows} entries, which name every distinct row"
  return ⟨rows, columns, fun _ => distinct, pick⟩

private def selection (json : Json) : Check Selection :=
  return ⟨← json.optional "rows" (array nat), ← json.optional "columns" (array nat)⟩

private def side : Reader Bool := fun json => do
  match ← string json with
  | "row" => return true
  | "column" => return false
  | _ => refuse "expected row or column"

/-- A step, where `allowed` lists the notes of an input, a convolution and a pool. Of these, `side` and `matrix`
must be there. -/
private def step (allowed : Array (List String)) : Reader Step := fun json => do
  let of ← json.optional "of" (array nat)
  require (of ≠ some #[]) "of: expected one or two steps"
  let of := (of.getD #[]).toList
  let notes := allowed.getD of.length []
  json.only ("node" :: "of" :: notes)
  let probes ← if json.has "probes" || json.has "seed"
    then pure (some (← json.field "probes" (nat 1 (2 ^ 14)), ← json.field "seed" nat)) else pure none
  let basis ← json.optional "basis" bool
  require (basis ≠ some false) "basis: expected true"
  return { node := ← json.field "node" nat, of, notes := {
    isRow := ← if notes.contains "side" then json.field "side" side else pure false
    matrix := ← if notes.contains "matrix" then json.field "matrix" nat else pure 0
    probes
    keep := ← selection json
    close := ← json.optional "close" (pair (nat 1) (nat 1))
    span := ← json.optional "span" (array nat)
    basis := basis.isSome } }

def prime : Reader Nat := fun json => do
  let modulus ← nat 2 (2 ^ 24 - 1) json
  require ((List.range' 2 (2 ^ 12)).all fun d => d ≥ modulus || modulus % d != 0) "expected a prime"
  return modulus

/-- Pairs to multiply, which use each of the tensors, and each product but the last, once. -/
def order (tensors : Nat) : Reader (Array (Nat × Nat)) := fun json => do
  let pairs ← array (pair nat nat) json
  require (pairs.size + 1 = tensors ∧ pairs.zipIdx.all fun ((a, b), k) => max a b < tensors + k)
    s!"expected {tensors - 1} pairs of tensors and earlier products"
  require (!hasDuplicate (pairs.map (·.1) ++ pairs.map (·.2))) "a tensor is used twice"
  return pairs

private def part : Reader PartNotes := fun json => do
  let of ← json.field "of" (array nat)
  require (0 < of.size) "of: expected at least one operand"
  let (probes, closes) := (json.has "rows" || json.has "columns", json.has "close")
  json.only (["of", "rows", "columns"] ++ (if probes then ["seed"] else []) ++
    (if closes then ["close", "factor"] else []) ++
    if json.has "split" then ["split", "orders"] else if 1 < of.size then ["order"] else [])
  let seed ← if probes then json.field "seed" nat else pure 0
  return {
    of
    split := ← json.optional "split" nat
    orders := ← if json.has "split" then json.field "orders" (array (order of.size))
      else if 1 < of.size then (#[·]) <$> json.field "order" (order of.size) else pure #[#[]]
    rows := ← json.optional "rows" (nat 1)
    columns := ← json.optional "columns" (nat 1)
    seeded := fun count => (seeded seed 1 count).flatten
    close := ← if closes then pure (some (← json.field "close" side, ← json.field "factor" nat)) else pure none }

def blocks : Reader Blocks := fun json => do
  json.only ["rule", "modulus", "fixed", "parts"]
  let fixed ← json.optional "fixed" fun json => do
    let pairs ← array (pair nat nat) json
    require (0 < pairs.size) "expected at least one pair"
    discard (increasing (2 ^ 53) (.list (pairs.map fun (v, _) => .int v)))
    return pairs.toList
  return { modulus := ← json.field "modulus" prime, fixed := fixed.getD [], parts := ← json.field "parts" (array part) }

def lower (given : Bool) : Reader Lower := fun json => do
  match ← json.field "rule" string with
  | "evaluation" =>
    json.only (["rule", "steps", "modulus", "centre", "rows", "columns"] ++ if given then [] else ["matrices"])
    let steps ← json.field "steps" <| array <| step
      #[["side", "probes", "seed"], ["matrix", "rows", "columns", "close", "span", "basis"], ["rows", "columns"]]
    return .evaluation steps {
      matrices := ← if given then pure #[] else json.field "matrices" (array witness)
      modulus := ← json.optional "modulus" prime
      centre := ← json.optional "centre" nat
      keep := ← selection json
      seeded := seededRows }
  | "positivity" =>
    json.only ["rule", "steps"]
    return .positivity (← json.field "steps" (array (step #[["side"], ["matrix", "basis"]])))
  | "blocks" => .blocks <$> blocks json
  | rule => unknown s!"the rule {rule.quote}"

/-- `row_tensors` and `matrices`. -/
def liveCut : Reader (Array Nat × Array Nat) := fun json => do
  json.only ["rule", "row_tensors", "matrices"]
  return (← json.field "row_tensors" (increasing (2 ^ 53)), ← json.field "matrices" (increasing (2 ^ 53)))

def liveTerms : Reader (Array Nat) := fun json => json.only ["rule", "indices"] *> json.field "indices"
  (increasing (2 ^ 53))

def rankUpper : Reader RankUpper := fun json => do
  match ← json.field "rule" string with
  | "cut" => json.only ["rule", "steps"]; return .cut (← json.field "steps" (array (step #[["side"], ["side"]])))
  | "evaluation" => json.only ["rule"]; return .evaluation
  | "live-cut" => let (rowTensors, matrices) ← liveCut json; return .liveCut rowTensors matrices
  | rule => unknown s!"the rule {rule.quote}"

def widthUpper : Reader WidthUpper := fun json => do
  let rule ← json.field "rule" string
  if rule = "live-terms" then return .liveTerms (← liveTerms json)
  json.only ["rule"]
  match rule with
  | "terms" => return .terms
  | "entries" => return .entries
  | "evaluation" => return .evaluation
  | rule => unknown s!"the rule {rule.quote}"

end Cac.Decode
