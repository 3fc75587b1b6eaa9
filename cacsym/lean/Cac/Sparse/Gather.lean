import Std.Data.HashMap.Basic
import Cac.Algebra.Total
/-!
# Grouping by a key

A hash table suggests the group, and the group's own key is compared. So nothing is proved about the table.
-/
namespace Cac
open Lean.Grind (Field)
variable {K α κ : Type} [Field K] [DecidableEq κ] [Hashable κ]

@[specialize] private def gatherInto (key : α → κ) (slots : Std.HashMap κ Nat) (groups : Array (κ × List α)) :
    List α → Array (κ × List α)
  | [] => groups
  | a :: rest =>
    let k := key a
    let slot := slots.getD k groups.size
    if ∃ h : slot < groups.size, groups[slot].1 = k then
      gatherInto key slots (groups.modify slot fun (k, group) => (k, a :: group)) rest
    else gatherInto key (slots.insert k groups.size) (groups.push (k, [a])) rest

/-- The groups, in the order in which their keys first occur. -/
@[inline] def gather (key : α → κ) (l : List α) : List (κ × List α) := (gatherInto key {} #[] l).toList

theorem total_gather (key : α → κ) (l : List α) (f : κ → α → K) :
    (total (gather key l) fun g => total g.2 (f g.1)) = total l fun a => f (key a) a := by
  suffices ∀ slots groups, (total (gatherInto key slots groups l).toList fun g => total g.2 (f g.1)) =
      (total groups.toList fun g => total g.2 (f g.1)) + total l fun a => f (key a) a by
    rw [gather, this]; simp; grind
  intro slots groups
  fun_induction gatherInto key slots groups l with
  | case1 => simp; grind
  | case2 slots groups a rest k slot found ih =>
    have ⟨lt, same⟩ := found
    rw [ih, Array.toList_modify, total_modify (d := f k a) lt (by simp [same]; grind), total_cons]; grind
  | case3 slots groups a rest k slot _ ih => rw [ih]; simp; grind

end Cac
