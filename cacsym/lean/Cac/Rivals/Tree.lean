import Cac.Algebra.HasRank
import Cac.Network.Linear
import Cac.Rivals.Spec
/-! # Ancestors in a tree -/
namespace Cac
open Lean.Grind (Field)
variable {K : Type} [Field K]

theorem Multilinear.reads {S : Nat → Prop} : ∀ {vectors : List (Channels K)} {f : Inputs K → K},
    Multilinear vectors f → (∀ u ∈ vectors, ∀ c, ReadsOnly S (u.2 c)) → ReadsOnly S f
  | [], _, ⟨_, e⟩, _ => fun x y _ => (e x).trans (e y).symm
  | _ :: _, _, ⟨_, linear, e⟩, all => fun x y same => by
    have ⟨first, rest⟩ := List.forall_mem_cons.1 all
    rw [e, e]; exact sum_congr fun c _ => congr (congrArg _ (first c x y same)) ((linear c).reads rest x y same)

theorem mem_placesOf {k j : Nat} {list : Array Nat} : j ∈ placesOf k list ↔ j < list.size ∧ list.getD j 0 = k := by
  simp only [placesOf, List.mem_filter, List.mem_range, decide_eq_true_eq]

theorem nodup_placesOf (k : Nat) (list : Array Nat) : (placesOf k list).Nodup := List.nodup_range.filter _

namespace Rival
variable {tree : Rival} {j k a b : Nat}

theorem Valid.lt (valid : tree.Valid) (h : k < tree.root) : k < tree.parent k ∧ tree.parent k ≤ tree.root :=
  valid.1 k (List.mem_range.2 h)

theorem Under.le (valid : tree.Valid) (h : tree.Under j k) : j ≤ k := by
  induction h with
  | self => exact Nat.le_refl _
  | step _ lt ih => have := valid.lt lt; omega

theorem under_iff : tree.Under j k ↔ j = k ∨ ∃ child ∈ placesOf k tree.parents, tree.Under j child := by
  simp only [mem_placesOf]
  refine ⟨fun h => ?_, fun h => ?_⟩
  · cases h with
    | self => exact .inl rfl
    | step h lt => exact .inr ⟨_, ⟨lt, rfl⟩, h⟩
  · obtain rfl | ⟨_, ⟨lt, rfl⟩, h⟩ := h
    · exact .self
    · exact h.step lt

theorem under_iff_parent : tree.Under j k ↔ j = k ∨ j < tree.root ∧ tree.Under (tree.parent j) k := by
  refine ⟨fun h => ?_, fun h => ?_⟩
  · induction h with
    | self => exact .inl rfl
    | step _ lt ih =>
      obtain rfl | ⟨lt', h⟩ := ih
      · exact .inr ⟨lt, .self⟩
      · exact .inr ⟨lt', h.step lt⟩
  · obtain rfl | ⟨lt, h⟩ := h
    · exact .self
    · induction h with
      | self => exact Under.self.step lt
      | step _ lt ih => exact ih.step lt

theorem Valid.under_root (valid : tree.Valid) (h : j ≤ tree.root) : tree.Under j tree.root := by
  induction distance : tree.root - j using Nat.strongRecOn generalizing j with | ind _ ih =>
  refine under_iff_parent.2 ((Nat.eq_or_lt_of_le h).imp_right fun lt => ?_)
  have := valid.lt lt
  exact ⟨lt, ih _ (by omega) this.2 rfl⟩

/-- The ancestors of a node form one path. -/
theorem Under.parent_le (valid : tree.Valid) (ha : tree.Under j a) (hb : tree.Under j b) (lt : a < b) :
    tree.parent a ≤ b := by
  induction b using Nat.strongRecOn generalizing a with | ind b ih =>
  cases hb with
  | self => have := ha.le valid; omega
  | @step k hk inside =>
    have := valid.lt inside
    obtain lower | rfl | higher := Nat.lt_trichotomy a k
    · have := ih k this.1 ha hk lower; omega
    · exact Nat.le_refl _
    · have := ih a lt hk ha higher; omega

theorem Under.same_child (valid : tree.Valid) (ha : tree.Under j a) (hb : tree.Under j b)
    (first : a ∈ placesOf k tree.parents) (second : b ∈ placesOf k tree.parents) : a = b := by
  have ⟨la, (pa : tree.parent a = k)⟩ := mem_placesOf.1 first
  have ⟨lb, (pb : tree.parent b = k)⟩ := mem_placesOf.1 second
  have := valid.lt la; have := valid.lt lb; have := ha.parent_le valid hb; have := hb.parent_le valid ha
  omega

theorem Valid.child_lt (valid : tree.Valid) (h : j ∈ placesOf k tree.parents) : j < k :=
  have ⟨lt, e⟩ := mem_placesOf.1 h
  e ▸ (valid.lt lt).1

/-- Node `k` reads variable `k`, and is the child of node `k + 1`. -/
def IsChain (tree : Rival) : Prop := tree.readers.size = tree.root + 1 ∧
    (∀ k ∈ List.range tree.root, tree.parent k = k + 1) ∧ ∀ v ∈ List.range tree.readers.size, tree.reader v = v
  deriving Decidable

theorem IsChain.below_iff (chain : tree.IsChain) (valid : tree.Valid) (inside : k ≤ tree.root) (v : Nat) :
    tree.Below k v ↔ v < k + 1 := by
  simp only [IsChain, List.mem_range] at chain
  refine ⟨fun ⟨lt, under⟩ => Nat.lt_succ_of_le (chain.2.2 v lt ▸ under.le valid), fun lt => ⟨by omega, ?_⟩⟩
  rw [chain.2.2 v (by omega)]
  induction Nat.le_of_lt_succ lt with
  | refl => exact .self
  | @step k le ih =>
    have under := (ih (by omega) (Nat.lt_succ_of_le le)).step inside
    rwa [chain.2.1 k inside] at under

end Rival
end Cac
