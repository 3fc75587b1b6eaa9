import Cac.Algebra.Numbers
import Cac.Decode.Reader
import Cac.Evidence
/-!
# What the format asks of the AFP's case

Not trusted, and no part of the proof: this can only refuse. The witness must be the AFP's, and
`evidence.polynomial` must have the figures of its polynomial p. Nothing here proves anything about p.
-/
namespace Cac.Decode
open Reader

private def equalTo (value : Powers) : Reader Unit := fun json => do
  require ((← number json).equals value) "this is not the figure of the AFP's polynomial"

private def polynomial (rs : List Nat) (N : Nat) (shared : Bool) : Reader Unit := fun json => do
  let r := widths rs
  let least := min (r 0) (r 1)
  let layers := (List.range (rs.length - 1)).map fun l => ((r (l + 1), r l), N >>> l)
  let weights := (layers.map fun ((rows, columns), places) => rows * columns * if shared then 1 else places).sum
  let figures : List (String × Powers) :=
    [("size", [(least, N / 2)]), ("degree", [(least, N / 2), (2 * N - 1, 1)]), ("variables", [(weights, 1)]),
      ("value_at_witness", [])] ++ if r 1 ≤ r 0 then [("determinant_power", [(least, N / 2 - 1)])] else []
  json.only ("form" :: "layers" :: figures.map (·.1))
  json.field "form" (exactly (if r 1 ≤ r 0 then "product" else "determinant"))
  for (key, value) in figures do json.field key (equalTo value)
  let listed ← json.field "layers" <| array fun layer => do
    layer.only ["shape", "positions"]
    return (← layer.field "shape" (pair nat nat), ← layer.field "positions" string)
  require (listed.toList = layers.map fun (shape, places) => (shape, toString places))
    "layers: these are not the model's"

/-- In a model's table, the convolution of layer `l` is row `2 l + 1`. -/
private def afpWitness (steps : Array Step) : Reader Unit := fun json => do
  json.only ["rule", "steps", "matrices"]
  let names ← json.field "matrices" (array (·.field "name" string))
  for { node, notes, .. } in steps do
    require (notes = { isRow := notes.isRow, matrix := notes.matrix, close := if node = 3 then some (1, 1) else none })
      "the AFP's witness has close [1, 1] in layer 1, and no other note"
    let name := if node = 1 then "id_matrix" else if node = 3 then "all1_matrix" else "copy_first_matrix"
    require (node % 2 = 0 ∨ names[notes.matrix]? = name) s!"the AFP's witness has {name} in layer {node / 2}"

/-- The AFP's case is a model at full depth, for almost all weights, against the shallow network. -/
def afpCase (json : Json) (c : Certificate) : Check Unit := do
  let evidence ← json.field "evidence" pure
  if let (⟨.model rs N, _, shared, _, none⟩, .evaluation steps _, .capacity 1 ..) := (c.circuit, c.lower, c.kind) then
    if N.log2 = rs.length - 2 then
      json.field (if evidence.has "stronger" then "evidence" else "claim") (·.field "rows" (exactly "even"))
      evidence.field "lower" (afpWitness steps)
      return ← evidence.field "polynomial" (polynomial rs N shared)
  require (!evidence.has "polynomial") "evidence: only the AFP's case has a polynomial"

end Cac.Decode
