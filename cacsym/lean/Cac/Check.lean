import Cac.CpRank.Rules
import Cac.Lower
import Cac.Nonzeros.Bounds
import Cac.Rules.CutBound
import Cac.Rules.PaperWidth
import Cac.Rules.ShallowFromEntries
import Cac.Rules.ShallowFromTerms
import Cac.Stated
/-!
# The checker, and its one theorem

Each rule finds a bound, and the claim must state exactly that number. Finitely many properties of almost all
weights hold together for almost all weights.
-/
namespace Cac
open Lean.Grind (Field IsCharP)

deriving instance DecidableEq for Partition

def RankUpper.apply (c : Circuit) (rows : Partition) (found : Found) : RankUpper → Check Powers
  | .cut steps => c.sidedTable rows steps >>= Cac.cut
  | .evaluation => pure found.rank
  | .liveCut rowTensors matrices => do
    let (net, inputs) ← c.sparse
    net.liveCut ((rows.sides inputs).reading c.variables).isRow rowTensors matrices

def RankUpper.goal : RankUpper → Goal
  | .evaluation => .rank
  | _ => .rankFromBelow

theorem RankUpper.apply_sound {K : Type} [Field K] [IsCharP K 0] {c : Circuit} {rows : Partition} {found : Found}
    {rule : RankUpper} {bound : Powers} (h : rule.apply c rows found = .ok bound) (lossless : rule.goal = .rank →
      c.Has fun f : Inputs K → K => RankLE (split (rows.isRow c.network.net.inputs) f) found.rank.value) :
    c.Has fun f : Inputs K → K => RankLE (split (rows.isRow c.network.net.inputs) f) bound.value := by
  cases rule with
  | cut steps =>
    have ⟨table, built, cost⟩ := bind_ok.1 h
    have ⟨spells, sided⟩ := Circuit.sidedTable_sound built
    exact .always fun w => spells.rankLE (cut_bound cost spells.valid sided spells.channel _ w)
  | evaluation => cases h; exact lossless rfl
  | liveCut rowTensors matrices =>
    obtain ⟨⟨net, _⟩, same, cost⟩ := bind_ok.1 h
    obtain ⟨rfl, t, spells, has⟩ := Circuit.sparse_sound (K := K) same
    simp only [funext (Sides.isRow_eq _)] at cost
    exact has fun _ _ _ e => spells.rankLE (rankBelow_of_multiple e _ (net.live_cut_bound cost))

def WidthUpper.apply (c : Circuit) (rows : Partition) (table : Table) (found : Found) : WidthUpper → Check Powers
  | .terms => Cac.terms table
  | .entries => Cac.entries table
  | .evaluation => pure [(found.entries, 1)]
  | .decomposition evidence => (Source.circuit c).decomposition evidence
  | .matrix rank => do (Source.circuit c).requireMatrix rows; rank.apply c rows found
  | .liveTerms indices => do
    let (net, inputs) ← c.sparse
    net.liveTerms inputs indices

def Kind.goal : Kind → Goal
  | .rank { rule, .. } | .capacity _ (some { rule := .matrix rule, .. }) .. => rule.goal
  | .capacity _ (some { rule := .evaluation, .. }) .. => .width
  | _ => .rankFromBelow

/-- Check what an optional field claims, if it is there. -/
def whenSome {α : Type} (field : Option α) (check : α → Check Unit) : Check Unit := field.elim (pure ()) check

def check (certificate : Certificate) : Check Unit := do
  let { circuit := c, rows, atLeast, kind, .. } := certificate
  let nodes ← c.network.nodes
  let (table, _) ← within (fun _ => "parameters") (c.table (plainSteps nodes))
  c.requireForm nodes
  let found ← within (fun _ => "lower") (lower c rows kind.goal certificate.lower)
  match kind with
  | .rank most =>
    requireNumber "rank_at_least" atLeast found.rank
    most.require "rank_at_most" atLeast (← within (fun _ => "upper") (most.rule.apply c rows found))
  | .capacity depth most paper stronger =>
    limit depth 129 "layers"
    require (depth = 1 ∨ 1 < depth ∧ rows = .blocks (2 ^ (depth - 1))) "rows: the partition must keep the blocks whole"
    requireNumber "width_at_least" atLeast (← (Source.circuit c).widthAtLeast depth found.rank stronger)
    whenSome paper fun paper => paperWidth c depth >>= requireNumber "paper_width_at_least" paper
    whenSome most fun most => most.rule.apply c rows table found >>= most.require "width_at_most" atLeast

/-- If the checker accepts a certificate, its claim holds in every field of characteristic 0. -/
theorem check_sound {certificate : Certificate} (h : check certificate = .ok ()) (K : Type) [Field K] [IsCharP K 0] :
    certificate.claim.Holds K := by
  obtain ⟨c, rows, atLeast, evidence, kind⟩ := certificate
  simp only [check] at h; accepted h
  obtain ⟨nodes, -, ⟨table, _⟩, built, -, found, lowered, h⟩ := h
  have holds := lower_sound (K := K) lowered
  refine Circuit.Has.all (c := c) ?_
  cases kind <;> accepted h <;>
    simp only [Certificate.claim, List.forall_mem_cons, List.forall_mem_append, List.forall_mem_map]
  case rank most =>
    obtain ⟨stated, bound, upper, stated'⟩ := h
    exact ⟨holds.atLeast.mono fun _ rank => ⟨_, requireNumber_sound stated, rank⟩, fun n mem =>
      (RankUpper.apply_sound upper holds.atMost).mono fun _ rank => ⟨_, AtMost.require_sound stated' n mem, rank⟩⟩
  case capacity depth most paper stronger =>
    obtain ⟨-, whole, _, least, stated, papers, uppers⟩ := h
    refine ⟨⟨(Source.widthAtLeast_sound least whole holds.atLeast).mono fun _ wide =>
      ⟨_, requireNumber_sound stated, wide⟩,
      fun n mem => ?_⟩, fun n mem => ?_⟩
    · obtain rfl := Option.mem_toList.1 mem
      have ⟨bound, paper, stated⟩ := bind_ok.1 papers
      exact (paperWidth_sound paper).mono fun _ needs => ⟨_, requireNumber_sound stated, needs⟩
    · obtain ⟨most, present, claimed⟩ := List.mem_flatMap.1 mem
      obtain rfl := Option.mem_toList.1 present
      have ⟨bound, upper, stated⟩ := bind_ok.1 uppers
      have spells := (Circuit.table_sound built).1
      refine .mono (P := Expressible false 1 _ bound.value) ?_ fun _ h => ⟨_, AtMost.require_sound stated n claimed, h⟩
      obtain ⟨_, _, _ | _ | _ | _ | _ | _⟩ := most
      · exact .always fun w => spells.expressible (shallow_from_terms upper spells.valid spells.channel _ w)
      · exact .always fun w => spells.expressible (shallow_from_entries upper spells.valid spells.channel _ w)
      · cases upper; simpa [Powers.value] using holds.width rfl
      · exact Source.decomposition_sound upper
      · have ⟨_, matrix, rank⟩ := bind_ok.1 upper
        exact Source.requireMatrix_sound matrix (RankUpper.apply_sound rank holds.atMost)
      · obtain ⟨⟨net, _⟩, same, count⟩ := bind_ok.1 upper
        obtain ⟨rfl, t, spells, has⟩ := Circuit.sparse_sound (K := K) same
        exact has fun _ s _ e => spells.expressible (spells.same.inputs ▸ ((net.liveTerms_sound count).smul s).congr e)

end Cac
