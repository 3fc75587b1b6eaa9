import Cac.Bytes.Json
import Cac.Refusal
import Cac.Spec
/-!
# Strict access to JSON values

Trusted. A reader turns one value into what it means, or refuses it and names the place. A field or a name that
this checker does not know may belong to a newer rule, so it is not covered.
-/
namespace Cac
variable {α : Type}

abbrev Reader (α : Type) := Json → Check α

def unknown (what : String) : Check α := .error (.notCovered s!"the formal checker does not know {what}")

namespace Json

def has (json : Json) (key : String) : Bool :=
  match json with
  | .object fields => fields.any (·.1 == key)
  | _ => false

/-- The value must be an object with no other fields than these. -/
def only (json : Json) (keys : List String) : Check Unit :=
  match json with
  | .object fields => fields.forM fun (key, _) => unless keys.contains key do unknown s!"the field {key.quote}"
  | _ => refuse "expected an object"

@[inline] def optional (json : Json) (key : String) (read : Reader α) : Check (Option α) :=
  match json with
  | .object fields => (fields.find? (·.1 == key)).mapM fun field => within (fun _ => key) (read field.2)
  | _ => refuse "expected an object"

@[inline] def field (json : Json) (key : String) (read : Reader α) : Check α := do
  let some value ← json.optional key read | refuse s!"the field {key.quote} is missing"
  return value

end Json

namespace Reader

def bool : Reader Bool
  | .bool value => pure value
  | _ => refuse "expected true or false"

def string : Reader String
  | .str value => pure value
  | _ => refuse "expected a string"

def exactly (text : String) : Reader Unit := fun json => do
  require ((← string json) = text) s!"expected {text.quote}"

def int (low high : Int) : Reader Int
  | .int value => do require (low ≤ value ∧ value ≤ high) s!"expected an integer from {low} to {high}"; return value
  | _ => refuse "expected an integer"

def nat (low : Nat := 0) (high : Nat := 2 ^ 53) : Reader Nat
  | .int (value : Nat) => do
    require (low ≤ value ∧ value ≤ high) s!"expected an integer from {low} to {high}"; return value
  | _ => refuse s!"expected an integer from {low} to {high}"

@[specialize] def array (read : Reader α) : Reader (Array α)
  | .list items => items.mapIdxM fun i item => within (fun _ => s!"item {i}") (read item)
  | _ => refuse "expected a list"

def increasing (bound : Nat) : Reader (Array Nat) := fun json => do
  let numbers ← array (nat 0 bound) json
  require (numbers.zip (numbers.push bound |>.drop 1) |>.all fun (a, b) => a < b)
    s!"expected increasing numbers below {bound}"
  return numbers

def pair {β : Type} (first : Reader α) (second : Reader β) : Reader (α × β)
  | .list #[a, b] => return (← first a, ← second b)
  | _ => refuse "expected a list of 2"

/-- A positive whole number in a string, which may be spelled as a fraction. -/
def whole : Reader Nat := fun json => do
  match readInts b%'/' (← string json) with
  | some #[(n + 1 : Nat)] => return n + 1
  | some #[(n + 1 : Nat), (d + 1 : Nat)] => require (d + 1 ∣ n + 1) "expected a whole number"; return (n + 1) / (d + 1)
  | _ => refuse "expected a positive whole number"

/-- A string such as `0`, `3/8` or `2^-1*100^32768`. -/
def number : Reader Number := fun json => do
  let text ← string json
  require (text.utf8ByteSize ≤ maxDigits) "too long a number"
  if text = "0" then return [(0, 1)]
  if let some #[(n + 1 : Nat), (d + 1 : Nat)] := readInts b%'/' text then return [(n + 1, 1), (d + 1, -1)]
  (text.splitOn "*").mapM fun power => match readInts b%'^' power with
    | some #[(base + 1 : Nat)] => pure (base + 1, 1)
    | some #[(base + 1 : Nat), exponent] => pure (base + 1, exponent)
    | _ => refuse "expected a number such as 3/8 or 100^32768"

end Cac.Reader
