import Cac.Rivals.Tree
/-!
# `edge_needs_rank`

The channels of an edge read only the variables below it. Each node on the way up from there is linear in those
channels, with coefficients that read only the other variables.
-/
namespace Cac
open Lean.Grind (Field)
variable {K : Type} [Field K] {S : Nat → Prop} {W : Nat} {u : Nat → Inputs K → K}

/-- `f` is linear in the `W` channels `u`, with coefficients that read only `S`. -/
private def Through (S : Nat → Prop) (W : Nat) (u : Nat → Inputs K → K) (f : Inputs K → K) : Prop :=
  ∃ h : Nat → Inputs K → K, (∀ w, ReadsOnly S (h w)) ∧ ∀ x, f x = sum W fun w => u w x * h w x

private theorem Through.combine {n : Nat} {f : Inputs K → K} {a b : Nat → Inputs K → K}
    (ha : ∀ c < n, Through S W u (a c)) (hb : ∀ c, ReadsOnly S (b c)) (e : ∀ x, f x = sum n fun c => a c x * b c x) :
    Through S W u f := by
  have ⟨h, ha⟩ := choose_below ha
  refine ⟨fun w x => sum n fun c => h c w x * b c x,
    fun w x y same => sum_congr fun c hc => by rw [(ha c hc).1 w x y same, hb c x y same], fun x => ?_⟩
  rw [e, sum_assoc W (u · x) (b · x) fun w c => h c w x]
  exact sum_congr fun c hc => by rw [(ha c hc).2]

private theorem Multilinear.through {before after : List (Channels K)} {v : Channels K} {f : Inputs K → K}
    (linear : Multilinear (before ++ v :: after) f) (one : ∀ c < v.1, Through S W u (v.2 c))
    (others : ∀ v ∈ before ++ after, ∀ c, ReadsOnly S (v.2 c)) : Through S W u f := by
  induction before generalizing f with
  | nil => have ⟨_, linear, e⟩ := linear; exact .combine one (fun c => (linear c).reads others) e
  | cons _ before ih =>
    have ⟨_, linear, e⟩ := linear
    have ⟨first, others⟩ := List.forall_mem_cons.1 others
    exact .combine (fun c _ => ih (linear c) others) first fun x =>
      (e x).trans (sum_congr fun _ _ => Lean.Grind.CommSemiring.mul_comm ..)

theorem Rival.edge_needs_rank {tree : Rival} {f : Inputs K → K} {rows : Nat → Bool} {edge : Nat} {W : Nat → Nat}
    (valid : tree.Valid) (inside : edge < tree.root) (below : ∀ v, rows v ↔ tree.Below edge v)
    (h : tree.Computes W f) : RankLE (split rows f) (W edge) := by
  obtain ⟨M, out, rfl, linear⟩ := h
  have reads k (hk : k ≤ tree.root) (S : Nat → Prop) (sub : ∀ v, tree.Below k v → S v) c : ReadsOnly S (out k c) := by
    induction k using Nat.strongRecOn generalizing c with | ind k ih =>
    refine (linear k hk c).reads ?_
    simp only [List.forall_mem_append, List.forall_mem_map]
    refine ⟨fun v own j x y same => ?_, fun j child => ?_⟩
    · have ⟨lt, e⟩ := mem_placesOf.1 own
      exact congrFun (same v (sub v ⟨lt, e ▸ .self⟩)) j
    · have := valid.child_lt child
      exact ih j this (by omega) fun v h => sub v ⟨h.1, under_iff.2 (.inr ⟨j, child, h.2⟩)⟩
  have trans {i j k} (first : tree.Under i j) (second : tree.Under j k) : tree.Under i k := by
    induction second with
    | self => exact first
    | step _ lt ih => exact ih.step lt
  have through {k} (above : tree.Under edge k) c (kept : k = edge → c < W edge) :
      Through (¬ tree.Below edge ·) (W edge) (out edge) (out k c) := by
    induction above generalizing c with
    | self => exact ⟨fun w _ => unit c w, fun _ _ _ _ => rfl, fun x => (sum_unit (kept rfl) (out edge · x)).symm.trans
        (sum_congr fun _ _ => Lean.Grind.CommSemiring.mul_comm ..)⟩
    | @step k above lt ih =>
      have child : k ∈ placesOf (tree.parent k) tree.parents := mem_placesOf.2 ⟨lt, rfl⟩
      have ⟨before, after, children⟩ := List.append_of_mem child
      have distinct := children ▸ nodup_placesOf (tree.parent k) tree.parents
      have linear := linear _ (valid.lt lt).2 c
      rw [children, List.map_append, ← List.append_assoc] at linear
      refine linear.through (fun c hc => ih c (· ▸ hc)) ?_
      rw [List.append_assoc, ← List.map_append, List.forall_mem_append, List.forall_mem_map, List.forall_mem_map]
      refine ⟨fun v own j x y same => congrFun (same v fun h => ?_) j, fun j other => ?_⟩
      · have := (trans h.2 above).le valid; have := valid.lt lt
        have : tree.reader v = tree.parent k := (mem_placesOf.1 own).2
        omega
      · have sibling : j ∈ placesOf (tree.parent k) tree.parents := by
          rw [children]; simp only [List.mem_append, List.mem_cons] at other ⊢; exact other.imp_right .inr
        refine reads j (Nat.le_of_lt (mem_placesOf.1 sibling).1) _ fun v h h' => ?_
        obtain rfl := h.2.same_child valid (trans h'.2 above) sibling child
        exact (List.nodup_cons.1 (List.perm_middle.nodup distinct)).1 other
  have ⟨h, outside, e⟩ := through (valid.under_root (Nat.le_of_lt inside)) 0 (by omega)
  refine ⟨out edge, h, fun a b => (e _).trans (sum_congr fun w _ => ?_)⟩
  rw [reads edge (Nat.le_of_lt inside) _ (fun _ => id) w _ a fun v h => if_pos ((below v).2 h),
    outside w _ b fun v h => if_neg (mt (below v).1 h)]

end Cac
