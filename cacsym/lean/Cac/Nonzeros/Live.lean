import Cac.Nonzeros.Tensor
import Std.Data.HashSet
/-!
# `live_values`: the values that an index can have in a term that is not zero

Such a term meets an entry of every tensor. So if its values are live, they are among those that the tensor's live
entries use. Which tensors are looked at, and how often, does not matter to the proof.
-/
namespace Cac
open Lean.Grind (Field Semiring)
variable {F α : Type} [Field F] {size : Nat → Nat} {σ : Assignment}

/-- The values that are left of each index that has lost some. -/
structure Live where
  left : Std.HashMap Nat (Std.HashSet Nat) := {}
  /-- The indices that have lost a value since their tensors were looked at. -/
  changed : List Nat := []

def Nonzeros.Meets (T : Nonzeros α) (σ : Assignment) : Prop := ∃ e ∈ T.entries, e.1 = T.indices.map σ

theorem Nonzeros.get_eq_zero {T : Nonzeros α} (value : α → F) (h : ¬ T.Meets σ) : T.get value σ = 0 :=
  total_eq_zero fun e mem => if_neg fun same => h ⟨e, mem, same⟩

namespace Live
variable {live : Live}

def allows (live : Live) (i v : Nat) : Bool := live.left[i]?.all (·.contains v)

def Has (live : Live) (σ : Assignment) : Prop := ∀ i, live.allows i (σ i)

theorem has_empty : Has {} σ := by simp [Has, allows]

def values (live : Live) (size : Nat → Nat) (i : Nat) : List Nat := (List.range (size i)).filter (live.allows i)

/-- Drop all other values of index `i`. -/
def keep (live : Live) (size : Nat → Nat) (i : Nat) (values : List Nat) : Live :=
  let kept := Std.HashSet.ofList (values.filter (live.allows i))
  if kept.size = live.left[i]?.elim (size i) (·.size) then live else ⟨live.left.insert i kept, i :: live.changed⟩

theorem Has.keep {i : Nat} {values : List Nat} (h : live.Has σ) (mem : σ i ∈ values) :
    (live.keep size i values).Has σ := by
  simp only [Live.keep]; split
  · exact h
  intro j
  rw [allows, Std.HashMap.getElem?_insert]; split
  next same => obtain rfl := beq_iff_eq.1 same; simpa using ⟨mem, h i⟩
  · exact h j

/-- Drop the values that no live entry of `T` uses. -/
def sift (live : Live) (size : Nat → Nat) (T : Nonzeros α) : Live :=
  let entries := (T.filter live.allows).entries
  T.indices.zipIdx.foldl (fun live (i, axis) => live.keep size i (entries.map (·.1.getD axis 0))) live

theorem Has.sift {T : Nonzeros α} (h : live.Has σ) : T.Meets σ → (live.sift size T).Has σ
  | ⟨e, mem, key⟩ => List.foldlRecOn (motive := (Has · σ)) _ _ h fun _ has (i, axis) found => has.keep <|
    List.mem_map.2 ⟨e, List.mem_filter.2 ⟨mem, key ▸ Nonzeros.allowsKey_map.2 fun i _ => h i⟩, by
      simp [key, List.mem_zipIdx_iff_getElem?.1 found]⟩

private def rounds (size : Nat → Nat) (n : Nat) (tensor : Nat → Nonzeros α) (holders : Nat → List Nat) :
    (fuel : Nat) → (due : List Nat) → Live → Live
  | fuel + 1, due@(_ :: _), live =>
    let live := due.foldl (fun live t => if t < n then live.sift size (tensor t) else live) { live with changed := [] }
    rounds size n tensor holders fuel (Std.HashSet.ofList (live.changed.flatMap holders)).toList live
  | _, _, live => live

/-- Drop values until no tensor drops any more. Tensor `t` is made for each use, and has the indices `indices[t]`. -/
def narrow (live : Live) (size : Nat → Nat) (indices : Array (List Nat)) (tensor : Nat → Nonzeros α) : Live :=
  let holders : Std.HashMap Nat (List Nat) := indices.zipIdx.foldl (init := {}) fun holders (held, t) =>
    held.foldl (fun holders i => holders.insert i (t :: holders.getD i [])) holders
  rounds size indices.size tensor (holders.getD · []) (2 ^ 62) (List.range indices.size).reverse live

theorem Has.narrow {indices : Array (List Nat)} {tensor : Nat → Nonzeros α} (h : live.Has σ)
    (meets : ∀ t < indices.size, (tensor t).Meets σ) : (live.narrow size indices tensor).Has σ := by
  suffices ∀ holders fuel due live, Has live σ → (rounds size indices.size tensor holders fuel due live).Has σ from
    this _ _ _ _ h
  intro holders fuel due live h
  fun_induction rounds size indices.size tensor holders fuel due live with
  | case1 _ _ _ _ _ ih =>
    refine ih (List.foldlRecOn (motive := (Has · σ)) _ _ h fun _ has t _ => ?_)
    split
    · exact has.sift (meets t ‹_›)
    · exact has
  | case2 => exact h

/-- The product of the tensors stays the same when they keep only their live entries. -/
theorem Has.product_narrow {indices : Array (List Nat)} (h : live.Has σ) (tensor : Nat → Nonzeros α)
    (value : Nat → α → F) :
    (product indices.size fun t => ((tensor t).filter (live.narrow size indices tensor).allows).get (value t) σ) =
      product indices.size fun t => (tensor t).get (value t) σ := by
  simp only [Nonzeros.get_filter]
  by_cases meets : ∀ t < indices.size, (tensor t).Meets σ
  · exact product_congr fun t _ => if_pos fun i _ => h.narrow meets i
  · have ⟨t, lt, misses⟩ : ∃ t < indices.size, ¬ (tensor t).Meets σ := by simpa using meets
    have zero := Nonzeros.get_eq_zero (value t) misses
    rw [product_eq_zero.2 ⟨t, lt, by rw [zero, ite_self]⟩, product_eq_zero.2 ⟨t, lt, zero⟩]

end Live
end Cac
