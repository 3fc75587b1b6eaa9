import Cac.Examples
import Cac.Rivals.Check
/-! # A claim against a tree means what it should, and can be false -/
namespace Cac

/-- Node 0 reads variable 0, and its parent reads variable 1. -/
private def chain : Rival := ⟨#[1], #[0, 1]⟩

/-- The function of `twoInputs identities`, up to a factor. -/
private def diagonal (x : Inputs Rat) : Rat := x 0 0 * x 1 0 + 3 * x 0 1 * x 1 1

-- Two channels carry input 0 up. The root's tensor is a diagonal matrix.
example : chain.Computes (fun _ => 2) diagonal := by
  refine ⟨2, fun k c x => if k = 0 then sum 2 fun j => x 0 j * unit c j else diagonal x, rfl, fun k hk c => ?_⟩
  match k, hk with
  | 0, _ => exact ⟨fun j _ => unit c j, fun _ => ⟨_, fun _ => rfl⟩, fun _ => rfl⟩
  | 1, _ =>
    refine ⟨_, fun j => ⟨fun c _ => unit j c * (1 + 2 * j), fun _ => ⟨_, fun _ => rfl⟩, fun _ => rfl⟩, fun x => ?_⟩
    simp [sum, unit, diagonal]; grind

/-- The claim that the chain needs exactly this width, with a lossless evaluation for evidence. -/
private def chainNeeds (n : Nat) : RivalCertificate :=
  let evidence : Lower := (rankIs n identities).lower
  { source := .circuit (twoInputs identities), tree := chain, atLeast := [(n, 1)], edge := 0, rows := #[0]
    lower := evidence, atMost := some ⟨[(n, 1)], true, .edges #[(some evidence, RankUpper.evaluation)]⟩ }

#guard (List.range 4).filter (fun n => (checkRival (chainNeeds n)).isOk) = [2]

-- At all weights, the prefixes of four inputs have the costs 2, 3 and 2.
#guard (Circuit.prefixes ⟨.model [1, 3, 3, 2] 4, #[], false, 0, none⟩).toOption = some 3

-- The last node cannot do without its child: with no channel, a chain computes only zero.
example : ¬ chain.Computes (fun _ => 0) diagonal := fun ⟨M, out, same, linear⟩ => by
  have ⟨g, each, e⟩ := linear 1 (Nat.le_refl _) 0
  have zero := (congrFun same fun _ _ => 1).trans <| (e _).trans <| sum_eq_zero fun c _ =>
    have ⟨_, _, e⟩ := each c
    (congrArg _ (e _)).trans (Rat.mul_zero _)
  exact absurd zero (by decide +kernel)

end Cac
