import Cac.Algebra.DoubleSum
/-!
# Independent rows map onto the unit vectors

If no vector told one row from all the others, that row would be a combination of them, and the rank would be
less than the number of rows.
-/
namespace Cac
open Lean.Grind (Field Semiring)
variable {K : Type} [Field K] {k m : Nat}

def dot (m : Nat) (u v : Nat → K) : K := sum m fun j => u j * v j

theorem dot_comm (u v : Nat → K) : dot m u v = dot m v u :=
  sum_congr fun _ _ => Lean.Grind.CommSemiring.mul_comm ..

theorem dot_sub (u v x : Nat → K) (t : K) : dot m (fun j => u j - t * v j) x = dot m u x - t * dot m v x := by
  have := sum_linear (n := m) 1 (-t) (fun j => u j * x j) fun j => v j * x j
  exact (sum_congr (by grind)).trans (this.trans (by simp only [dot]; grind))

/-- A row that vanishes wherever the first `k` rows of `A` do is a combination of them. -/
theorem exists_combination (A : Nat → Nat → K) (row : Nat → K)
    (h : ∀ x, (∀ c < k, dot m (A c) x = 0) → dot m row x = 0) :
    ∃ t : Nat → K, ∀ j < m, row j = sum k fun c => t c * A c j := by
  induction k generalizing row with
  | zero => exact ⟨row, fun j hj => (sum_pick hj row).symm.trans ((dot_comm ..).trans (h _ nofun))⟩
  | succ k ih =>
    have ⟨s, hs⟩ : ∃ s, ∀ x, (∀ c < k, dot m (A c) x = 0) → dot m row x - s * dot m (A k) x = 0 := by
      by_cases new : ∃ z, (∀ c < k, dot m (A c) z = 0) ∧ dot m (A k) z ≠ 0
      · have ⟨z, hz, ne⟩ := new
        refine ⟨dot m row z / dot m (A k) z, fun x hx => ?_⟩
        -- Move `x` along `z` until row `k` vanishes too.
        have moved := h fun j => x j - dot m (A k) x / dot m (A k) z * z j
        simp only [dot_comm _ fun j => x j - _, dot_sub, dot_comm x, dot_comm z] at moved
        have := moved (Nat.forall_lt_succ_right.2 ⟨fun c hc => by rw [hx c hc, hz c hc]; grind, by grind⟩)
        clear moved h ih hx hz new; grind
      · refine ⟨0, fun x hx => ?_⟩
        rw [h x (Nat.forall_lt_succ_right.2 ⟨hx, Classical.byContradiction fun ne => new ⟨x, hx, ne⟩⟩)]
        grind
    have ⟨t, ht⟩ := ih (fun j => row j - s * A k j) fun x hx => (dot_sub ..).trans (hs x hx)
    refine ⟨fun c => if c < k then t c else s, fun j hj => ?_⟩
    rw [sum, sum_congr (g := fun c => t c * A c j) fun c hc => by simp only [if_pos hc], ← ht j hj]
    simp only [Nat.lt_irrefl, if_false]; clear h ih hs ht; grind

theorem RankGE.solve {A : Nat → Nat → K} (h : RankGE (fun (c : Fin k) (j : Fin m) => A c j) k) :
    ∀ i < k, ∃ x : Nat → K, ∀ c < k, (sum m fun j => A c j * x j) = if c = i then 1 else 0 := by
  intro i hi
  let skip c := if c < i then c else c + 1
  let index c := if c < i then c else c - 1
  have other {c} (hc : c < k) (ne : c ≠ i) : index c < k - 1 ∧ skip (index c) = c := by grind
  have ⟨x, zero, ne⟩ : ∃ x, (∀ c < k - 1, dot m (A (skip c)) x = 0) ∧ dot m (A i) x ≠ 0 := by
    refine Classical.byContradiction fun none => ?_
    have ⟨t, ht⟩ := exists_combination (k := k - 1) (m := m) (fun c => A (skip c)) (A i) fun x hx =>
      Classical.byContradiction fun ne => none ⟨x, hx, ne⟩
    refine absurd (h (k - 1) ⟨fun z c => if c = i then t z else if z = index c then 1 else 0,
      fun z j => A (skip z) j, fun c j => ?_⟩) (by omega)
    by_cases e : c = i <;> simp only [e, if_true, if_false]
    · exact ht j j.2
    · rw [sum_pick (other c.2 e).1, (other c.2 e).2]
  refine ⟨fun j => x j * (dot m (A i) x)⁻¹, fun c hc => ?_⟩
  simp only [← Semiring.mul_assoc, ← sum_mul]
  split
  · subst c; exact Field.mul_inv_cancel ne
  · next e => rw [← (other hc e).2, ← dot, zero _ (other hc e).1, Semiring.zero_mul]

theorem RankGE.onto {A : Nat → Nat → K} (h : RankGE (fun (c : Fin k) (j : Fin m) => A c j) k) (y : Nat → K) :
    ∃ x : Nat → K, ∀ c < k, (sum m fun j => A c j * x j) = y c := by
  have ⟨x, hx⟩ := choose_below h.solve
  refine ⟨fun j => sum k fun i => x i j * y i, fun c hc => ?_⟩
  rw [sum_assoc m (A c) y fun j i => x i j, ← sum_pick hc y]
  exact sum_congr fun i hi => by simp only [hx i hi c hc, eq_comm]

end Cac
