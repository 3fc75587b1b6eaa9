import Cac.Decode.Parameters
import Cac.Edges.Spec
import Cac.Grid.Spec
/-!
# A claim in words

Trusted. The sentence is made from the `Claim` that `check_sound` is about, one clause for each of its bounds.
-/
namespace Cac

private def commas (numbers : List Nat) : String := ",".intercalate (numbers.map toString)

private def counted (n : Nat) (noun : String) : String := s!"{n} {noun}{if n = 1 then "" else "s"}"

/-- A long list is cut short, and the certificate has the rest. -/
private def shortened (numbers : Array Nat) : String :=
  if numbers.size ≤ 24 then commas numbers.toList
  else s!"{commas (numbers.extract 0 16).toList},... ({numbers.size} in all, as in the certificate)"

def Number.words (n : Number) : String :=
  "*".intercalate (n.map fun (base, exponent) => if exponent = 1 then s!"{base}" else s!"{base}^{exponent}")

def Partition.words : Partition → String
  | .blocks 1 => "even"
  | .blocks size => s!"blocks:{size}"
  | .firstHalf => "first-half"
  | .listed rows => shortened rows

def Network.words : Network → String
  | .model rs _ => s!"the network rs = {commas rs}"
  | .table nodes => s!"the network in the certificate's table of {counted nodes.size "row"}"

def Bound.words : Bound → String
  | .rankAtLeast rows n => s!"its matricization with rows {rows.words} has rank at least {n.words}"
  | .rankAtMost rows n => s!"its matricization with rows {rows.words} has rank at most {n.words}"
  | .widthAtLeast 1 n => s!"a shallow network that computes it, shared or not, has width at least {n.words}"
  | .widthAtLeast depth n =>
    s!"a network of depth {depth} that pools consecutive variables in blocks of {2 ^ (depth - 1)} and computes it, " ++
      s!"shared or not, has width r_{depth - 1} at least {n.words}"
  | .widthAtMost n => s!"an unshared shallow network of width {n.words} computes it"

private def clauses (bounds : List Bound) : String := "; ".intercalate (bounds.map Bound.words).eraseDups

private def quantifier : (digest : Option String) → String
  | some digest => s!"For the given weights (SHA-256 {digest})"
  | none => "For almost all weights"

private def sharing (shared : Bool) : String := if shared then "shared weights" else "unshared weights"

private def TensorNetwork.words (net : TensorNetwork) : String :=
  s!"the certificate's tensor network ({counted net.tensors.size "tensor"}, " ++
    s!"{counted net.variables.size "variable"}, {sharing !net.arrays.isEmpty})"

def TensorClaim.words (claim : TensorClaim) (digest : Option String) : String :=
  s!"{quantifier digest}, of {claim.network.words}: {clauses claim.bounds}."

private def Circuit.words (c : Circuit) (inputs : Nat) : String :=
  let order := if c.variables.isEmpty then "" else s!" that read the variables {shortened c.variables}"
  s!"output {c.y} of {c.network.words} ({counted inputs "input"}{order}, {sharing c.shared})"

def Claim.words (claim : Claim) (about : Decode.Subject) : String :=
  s!"{quantifier about.digest}, of {claim.circuit.words about.inputs}: {clauses claim.bounds}."

def GridClaim.words (claim : GridClaim) (about : Decode.Subject) : String :=
  s!"On any grid of 2^{claim.bits} values for each weight, for all but at most a fraction {claim.exceptions.words} " ++
    s!"of its points, of {claim.circuit.words about.inputs}: {(Bound.widthAtLeast claim.depth claim.atLeast).words}."

private def Source.words (inputs : Nat) : Source → String
  | .circuit c => c.words inputs
  | .tensors net _ => net.words

def RivalClaim.words (claim : RivalClaim) (digest : Option String) (isChain : Bool) : String :=
  let source := claim.source.words claim.tree.readers.size
  let rival := if isChain then "a chain on the variables in their order"
    else s!"a network on the tree in parameters.against ({counted claim.tree.parents.size "edge"})"
  let enough := claim.atMost.map fun n =>
    s!"; with a full tensor of its own, of any signs, at each node, one of width {n.words} computes it"
  s!"{quantifier digest}, of {source}: {rival}, whose nodes may compute any multilinear function, needs width " ++
    s!"at least {claim.atLeast.words} to compute it{String.join enough.eraseDups}."

/-- `Holds` does not say that the listed edges are the network's own, or that they form a tree. -/
def EdgesClaim.words (claim : EdgesClaim) (digest : Option String) : String :=
  s!"{quantifier digest}, of {claim.source.words claim.inputs}: a network on any tree whose edges are those in " ++
    s!"claim.edges, with any tensors at its nodes, needs width at least {claim.atLeast.words} at some edge to " ++
    s!"compute it exactly; widths of at most {claim.atMost.words} suffice at all edges together, with a full tensor " ++
    "of its own, of any signs, at each node; the listed bounds hold for the rank and the width at each of its " ++
    s!"{counted claim.edges.size "edge"}."

end Cac
