import Cac.Algebra.Span
import Cac.Rivals.Tree
/-!
# `tree_from_ranks`

A matrix of rank `W` is a sum of `W` of its columns, each times a combination of its rows. So let the channels of an
edge be such columns: the function, with the inputs outside the edge fixed. To write a node's channel by its children's,
expand it along one child after another. What is left each time is a combination of the function with more inputs fixed.
-/
namespace Cac
open Lean.Grind (Field Semiring)
variable {K α β : Type} [Field K] {f : Inputs K → K} {W : Nat}

/-- `g` is a combination of the rows of `M`. -/
def InSpan (M : α → β → K) (g : β → K) : Prop := ∀ S, Subspace S → (∀ a, S (M a)) → S g

theorem Subspace.sum {S : (β → K) → Prop} (space : Subspace S) (n : Nat) (t : Nat → K) {g : Nat → β → K}
    (h : ∀ c, S (g c)) : S fun y => sum n fun c => t c * g c y := by
  induction n with
  | zero => exact space.zero
  | succ n ih => simpa only [Semiring.one_mul] using! space.linear 1 (t n) ih (h n)

theorem RankLE.skeleton [Nonempty β] {M : α → β → K} (h : RankLE M W) :
    ∃ (b : Nat → β) (g : Nat → β → K), (∀ c, InSpan M (g c)) ∧ ∀ x y, M x y = sum W fun c => M x (b c) * g c y := by
  induction W generalizing M with
  | zero => exact ⟨Classical.ofNonempty, _, fun _ _ space _ => space.zero, rankLE_zero.1 h⟩
  | succ W ih =>
    by_cases zero : ∀ x y, M x y = 0
    · exact ⟨Classical.ofNonempty, _, fun _ _ space _ => space.zero, fun x y =>
        (zero x y).trans (sum_eq_zero fun _ _ => Semiring.mul_zero _).symm⟩
    have ⟨a, b, pivot⟩ : ∃ a b, M a b ≠ 0 := by simpa using zero
    have ⟨columns, g, spanned, e⟩ := ih ((rankLE_succ pivot).1 h)
    have spanned c : InSpan M (g c) := fun S space rows => spanned c S space fun x =>
      cast (congrArg S (funext fun y => by rw [reduce]; clear ih e zero spanned; grind))
        (space.linear (M a b) (-M x b) (rows x) (rows a))
    refine ⟨fun c => if c < W then columns c else b, fun c y => if c < W then g c y else
      (M a b)⁻¹ * M a y + -(M a b)⁻¹ * sum W fun c => M a (columns c) * g c y, fun c S space rows => ?_, fun x y => ?_⟩
    · by_cases lt : c < W <;> simp only [lt, if_true, if_false]
      · exact spanned c S space rows
      · exact space.linear _ _ (rows a) (space.sum W _ fun c => spanned c S space rows)
    · have e := (e x y).trans <| .trans (sum_congr fun _ _ => by rw [reduce]; clear ih e zero spanned; grind)
        (sum_linear (M a b) (-M x b) (fun c => M x (columns c) * g c y) fun c => M a (columns c) * g c y)
      rw [sum, sum_congr (g := fun c => M x (columns c) * g c y) fun c lt => by simp only [if_pos lt]]
      simp only [Nat.lt_irrefl, if_false, reduce] at e ⊢
      rename_i first second; clear ih zero spanned first second; grind

private theorem Multilinear.subspace : ∀ vectors : List (Channels K), Subspace (Multilinear vectors)
  | [] => ⟨⟨0, fun _ => rfl⟩, fun s t _ _ ⟨k, e⟩ ⟨k', e'⟩ => ⟨s * k + t * k', fun x => by simp only [e, e']⟩⟩
  | (_, _) :: rest => ⟨⟨_, fun _ => (subspace rest).zero, fun _ => (sum_eq_zero fun _ _ => Semiring.mul_zero _).symm⟩,
    fun s t _ _ ⟨_, hg, e⟩ ⟨_, hg', e'⟩ => ⟨_, fun c => (subspace rest).linear s t (hg c) (hg' c), fun x => by
      simp only [e, e', ← sum_linear]; exact sum_congr fun _ _ => by clear e e' hg hg'; grind⟩⟩

/-- The channels `u` read only `rows`, and `f` is linear in them, with combinations of its rows for coefficients. -/
private def Expands (f : Inputs K → K) (rows : Nat → Bool) (u : Channels K) : Prop :=
  (∀ c, ReadsOnly (rows ·) (u.2 c)) ∧
    ∃ g : Nat → Inputs K → K, (∀ c, InSpan (split rows f) (g c)) ∧ ∀ x, f x = sum u.1 fun c => u.2 c x * g c x

private theorem multilinear_of_expands (parts : List ((Nat → Bool) × Channels K))
    (apart : parts.Pairwise fun p q => ∀ v, p.1 v → q.1 v → False) (each : ∀ p ∈ parts, Expands f p.1 p.2)
    (b : Inputs K) :
    Multilinear (parts.map (·.2)) (split (fun v => parts.any (·.1 v)) f · b) := by
  induction parts generalizing b with
  | nil => exact ⟨f b, fun _ => rfl⟩
  | cons p parts ih =>
    obtain ⟨⟨reads, g, spanned, e⟩, each⟩ := List.forall_mem_cons.1 each
    have ⟨disjoint, apart⟩ := List.pairwise_cons.1 apart
    let filled (x : Inputs K) : Inputs K := fun v => if (p :: parts).any (·.1 v) then x v else b v
    have space := Multilinear.subspace (parts.map (·.2))
    refine ⟨fun c x => g c (filled x), fun c => spanned c (fun g => Multilinear _ fun x => g (filled x))
      ⟨space.zero, fun s t _ _ => space.linear s t⟩ fun a => ?_,
        fun x => (e (filled x)).trans (sum_congr fun c _ => ?_)⟩
    · refine cast (congrArg _ (funext fun x => congrArg f (funext fun v => ?_)))
        (ih apart each fun v => if p.1 v then a v else b v)
      cases here : p.1 v
      · simp only [filled, List.any_cons, here, Bool.false_or, Bool.false_eq_true, if_false]
      · have : parts.any (·.1 v) = false := List.any_eq_false.2 fun q mem => disjoint q mem v here
        simp only [this, here, Bool.false_eq_true, if_false, if_true]
    · rw [reads c (filled x) x fun v here => by simp only [filled, List.any_cons, here, Bool.true_or, if_true]]

open Classical in
theorem Rival.tree_from_ranks {tree : Rival} {Z : Nat} {W : Nat → Nat} (valid : tree.Valid)
    (terms : Terms (List.range tree.readers.size) Z f)
    (ranks : ∀ k < tree.root, RankLE (split (tree.Below k ·) f) (W k)) : tree.Computes W f := by
  have ⟨M, linear⟩ := terms.linearIn List.nodup_range
  have ⟨b, skeleton⟩ := choose_below fun k hk => (ranks k hk).skeleton
  let out k c x := split (tree.Below k ·) f x (b k c)
  refine ⟨M, out, funext fun x => terms.reads _ _ fun v mem => .symm <|
    if_pos (decide_eq_true ⟨List.mem_range.1 mem, valid.under_root (valid.2 v mem)⟩), fun k _ c => ?_⟩
  let parts : List ((Nat → Bool) × Channels K) :=
    (placesOf k tree.readers).map (fun v => (fun i => decide (i = v), M, fun j (x : Inputs K) => x v j)) ++
      (placesOf k tree.parents).map fun child => (fun v => decide (tree.Below child v), W child, out child)
  have whole v : parts.any (·.1 v) = decide (tree.Below k v) := by
    rw [Bool.eq_iff_iff, decide_eq_true_eq, Below, under_iff]
    simp only [parts, List.any_append, List.any_map, Bool.or_eq_true, List.any_eq_true, Function.comp,
      decide_eq_true_eq,
      exists_eq_right', mem_placesOf (list := tree.readers), Below]
    clear linear skeleton ranks; grind
  suffices Multilinear (parts.map (·.2)) (split (fun v => parts.any (·.1 v)) f · (b k c)) by
    simp only [whole] at this; simpa only [parts, List.map_append, List.map_map] using! this
  refine multilinear_of_expands (f := f) parts ?_ ?_ (b k c)
  · simp only [parts, List.pairwise_append, List.pairwise_map, List.forall_mem_map, decide_eq_true_eq]
    refine ⟨(nodup_placesOf ..).imp (by omega), (nodup_placesOf ..).imp_of_mem fun first second ne v h h' =>
      ne (h.2.same_child valid h'.2 first second), ?_⟩
    rintro v own j child _ rfl h
    have := h.2.le valid; have := valid.child_lt child; have : tree.reader _ = k := (mem_placesOf.1 own).2
    omega
  · simp only [parts, List.forall_mem_append, List.forall_mem_map]
    refine ⟨fun v own => ⟨fun j x y same => congrFun (same v (decide_eq_true rfl)) j,
      fun j => split (· = v) f fun _ => unit j, fun j S _ rows => rows _, fun x => ?_⟩, fun j child => ?_⟩
    · simpa only [split, decide_eq_true_eq] using! linear v (List.mem_range.2 (mem_placesOf.1 own).1) x
    · have ⟨g, spanned, e⟩ := skeleton j (mem_placesOf.1 child).1
      exact ⟨fun c x y same => congrArg f (funext fun v => by split; exact same v ‹_›; rfl), g, spanned,
        fun x => by simpa only [split, ite_self] using! e x x⟩

end Cac
