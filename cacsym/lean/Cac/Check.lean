import Cac.Lower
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

def WidthUpper.apply (table : Table) (found : Found) : WidthUpper → Check Powers
  | .terms => Cac.terms table
  | .entries => Cac.entries table
  | .evaluation => pure [(found.entries, 1)]

def Kind.goal : Kind → Goal
  | .rank { rule := .evaluation, .. } => .rank
  | .capacity _ (some { rule := .evaluation, .. }) _ => .width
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
  | .capacity depth most paper =>
    limit depth 129 "layers"
    require (depth = 1 ∨ 1 < depth ∧ rows = .blocks (2 ^ (depth - 1))) "rows: the partition must keep the blocks whole"
    requireNumber "width_at_least" atLeast found.rank
    whenSome paper fun paper => paperWidth c depth >>= requireNumber "paper_width_at_least" paper
    whenSome most fun most => most.rule.apply table found >>= most.require "width_at_most" atLeast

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
    refine ⟨holds.atLeast.mono fun _ rank => ⟨_, requireNumber_sound stated, rank⟩, fun n mem =>
      .mono (P := fun f => RankLE _ bound.value) ?_ fun _ rank => ⟨_, AtMost.require_sound stated' n mem, rank⟩⟩
    obtain ⟨_, _, steps | _⟩ := most
    · have ⟨table, built, cost⟩ := bind_ok.1 upper
      have ⟨spells, sided⟩ := Circuit.sidedTable_sound built
      exact .always fun w => spells.rankLE (cut_bound cost spells.valid sided spells.channel _ w)
    · cases upper; exact holds.atMost rfl
  case capacity depth most paper =>
    obtain ⟨-, whole, stated, papers, uppers⟩ := h
    refine ⟨⟨holds.atLeast.mono fun _ rank => ⟨_, requireNumber_sound stated, fun _ _ => width_lower_bound whole rank⟩,
      fun n mem => ?_⟩, fun n mem => ?_⟩
    · obtain rfl := Option.mem_toList.1 mem
      have ⟨bound, paper, stated⟩ := bind_ok.1 papers
      exact (paperWidth_sound paper).mono fun _ needs => ⟨_, requireNumber_sound stated, needs⟩
    · obtain ⟨most, present, claimed⟩ := List.mem_flatMap.1 mem
      obtain rfl := Option.mem_toList.1 present
      have ⟨bound, upper, stated⟩ := bind_ok.1 uppers
      have spells := (Circuit.table_sound built).1
      refine .mono (P := Expressible false 1 _ bound.value) ?_ fun _ h => ⟨_, AtMost.require_sound stated n claimed, h⟩
      obtain ⟨_, _, _ | _ | _⟩ := most
      · exact .always fun w => spells.expressible (shallow_from_terms upper spells.valid spells.channel _ w)
      · exact .always fun w => spells.expressible (shallow_from_entries upper spells.valid spells.channel _ w)
      · cases upper; simpa [Powers.value] using holds.width rfl

end Cac
