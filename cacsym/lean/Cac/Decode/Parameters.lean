import Cac.Decode.Weights
import Cac.Rivals.Spec
/-!
# What a claim is about

Trusted: the network, its variables, its weights and the partition, as `Spec` means them.
-/
namespace Cac.Decode
open Reader

/-- A circuit, with what the sentence says of it. -/
structure Subject where
  circuit : Circuit
  inputs : Nat
  digest : Option String

private def width : Reader Nat := nat 1 (2 ^ 14)

/-- `rs` and `inputs`, which must make one of the paper's models. -/
private def model (parameters : Json) : Check (Network × Nat) := do
  let rs ← parameters.field "rs" (array width)
  let inputs ← parameters.field "inputs" whole
  require (3 ≤ rs.size) "rs: expected at least three entries"
  require (inputs = 2 ^ inputs.log2 ∧ rs.size - 2 ≤ inputs.log2 ∧ inputs.log2 ≤ 128)
    s!"inputs: expected a power of two from 2^{rs.size - 2} to 2^128"
  return (.model rs.toList inputs, inputs)

private structure Sized where
  node : Node
  width : Nat
  inputs : Nat

/-- The next row of a table, whose shape must fit those of its children. -/
private def node (earlier : Array Sized) : Reader Sized := fun json => do
  let child : Reader (Nat × Sized) := fun json => do
    let i ← nat 0 earlier.size json
    let some row := earlier[i]? | refuse "expected an earlier row"
    return (i, row)
  if json.has "input" then
    json.only ["input"]
    let size ← json.field "input" width
    return ⟨.input size, size, 1⟩
  else if json.has "conv" then
    json.only ["conv", "of"]
    let (rows, columns) ← json.field "conv" (pair width width)
    let (i, below) ← json.field "of" child
    require (columns = below.width) s!"conv: expected {below.width} columns"
    return ⟨.conv rows i, rows, below.inputs⟩
  else
    json.only ["pool"]
    let ((i, left), (j, right)) ← json.field "pool" (pair child child)
    require (left.width = right.width) "the pool's children differ in size"
    require (left.inputs + right.inputs ≤ 2 ^ 128) "more than 2^128 inputs"
    return ⟨.pool i j, left.width, left.inputs + right.inputs⟩

private def table : Reader (Network × Nat) := fun json => do
  let rows ← (← array pure json).foldlM (init := #[]) fun rows row => do
    return rows.push (← within (fun _ => s!"item {rows.size}") (node rows row))
  let some root := rows.back? | refuse "expected at least one row"
  return (.table (rows.map (·.node)), root.inputs)

private def permutation (inputs : Nat) : Reader (Array Nat) := fun json => do
  let variables ← array (nat 0 (inputs - 1)) json
  require (variables.size = inputs ∧ !hasDuplicate variables) s!"expected each of the {inputs} variables once"
  return variables

/-- The given weights, if there are any, and their digest. -/
private def givenWeights (version : Nat) (certificate : Json) : Check (Option (Array Given) × Option String) := do
  let given ← certificate.field "evidence" (·.optional "weights" (weights version))
  certificate.field "parameters" fun json => do
    let digest ← json.optional "weights_sha256" string
    require (digest = given.map (·.2)) "weights_sha256 must be the digest of the weights in the evidence"
    return (given.map (·.1), digest)

/-- `added` lists the parameters that the certificate's kind adds. -/
def subject (version : Nat) (certificate : Json) (added : List String) : Check Subject := do
  let (weights, digest) ← givenWeights version certificate
  certificate.field "parameters" fun json => do
    let shape := if json.has "rs" then ["rs", "inputs"] else ["network", "variables"]
    json.only (shape ++ ["shared_weights", "y", "weights_sha256"] ++ added)
    let (network, inputs) ← if json.has "rs" then model json else json.field "network" table
    return { inputs, digest, circuit := {
      network
      variables := (← json.optional "variables" (permutation inputs)).getD #[]
      shared := ← json.field "shared_weights" bool
      y := ← json.field "y" nat
      weights } }

/-- The array of each of `count` tensors. They are numbered by first use, and some are shared. -/
private def sharing (count : Nat) : Reader (Array Nat) := fun json => do
  let arrays ← array nat json
  let used ← arrays.foldlM (init := 0) fun used k => do
    require (k ≤ used) "expected the arrays in the order of their first use"
    return max used (k + 1)
  require (arrays.size = count ∧ used < count) "expected an array for each tensor, and one that is shared"
  return arrays

private def tensorNetwork : Reader TensorNetwork := fun json => do
  json.only ["sizes", "variables", "tensors", "arrays"]
  let sizes ← json.field "sizes" (array width)
  let indices : Reader (Array Nat) := array (nat 0 (sizes.size - 1))
  let variables ← json.field "variables" indices
  require (0 < sizes.size ∧ 0 < variables.size) "expected at least one index and one variable"
  let tensors ← json.field "tensors" (array indices)
  require ((Std.HashSet.ofArray tensors.flatten).size = sizes.size) "an index is in no tensor"
  let arrays := (← json.optional "arrays" (sharing tensors.size)).getD #[]
  return { sizes, variables, arrays, tensors := tensors.map (·.toList) }

structure TensorSubject where
  network : TensorNetwork
  weights : Option (Array Given)
  digest : Option String

/-- Tensors with one array have one shape. A given matrix has the last axis for its columns. -/
def tensorSubject (version : Nat) (certificate : Json) (added : List String) : Check TensorSubject := do
  let net ← certificate.field "parameters" fun json =>
    json.only (["tensor_network", "weights_sha256"] ++ added) *> json.field "tensor_network" tensorNetwork
  let shapes ← (List.range net.tensors.size).foldlM (init := #[]) fun shapes t => do
    let shape := (net.indices t).reverse.map net.size
    require (shapes.getD (net.array t) shape = shape) s!"tensor {t} does not have the shape of its array"
    return if net.array t < shapes.size then shapes else shapes.push shape
  let (weights, digest) ← givenWeights version certificate
  if let some matrices := weights then
    require (matrices.size = shapes.size ∧ (matrices.zip shapes).all fun (matrix, shape) =>
      matrix.rows.size = shape.tail.prod ∧ matrix.rows.all (·.size = shape.headD 1))
      "weights: expected one matrix for each array, of its shape"
  return ⟨net, weights, digest⟩

/-- A tree on this many variables. The checker tests that it is one. -/
def rival (inputs : Nat) : Reader Rival := fun json => do
  limit inputs (2 ^ 20) "variables in a rival"
  if json matches .str _ then
    exactly "chain" json
    return ⟨.range' 1 (inputs - 1), .range inputs⟩
  json.only ["parents", "variables"]
  let parents ← json.field "parents" (array nat)
  require (parents.size < 2 * inputs) s!"parents: expected fewer than {2 * inputs} nodes"
  return ⟨parents, ← json.field "variables" (array nat)⟩

def partition (inputs : Nat) : Reader Partition := fun json => do
  match (← string json).splitOn ":" with
  | ["even"] => return .blocks 1
  | ["first-half"] => return .firstHalf
  | ["blocks", size] =>
    let some #[(size + 1 : Nat)] := readInts b%',' size | refuse "expected a positive size of the blocks"
    return .blocks (size + 1)
  | [listed] =>
    let some rows := readInts b%',' listed | refuse "expected even, first-half, blocks:K or a list of variables"
    return .listed (← increasing inputs (.list (rows.map .int)))
  | _ => unknown "this partition"

end Cac.Decode
