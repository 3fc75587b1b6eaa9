import Cac.Grid.Monomials
/-!
# The Schwartz-Zippel lemma with multiplicities

If a polynomial vanishes on a hyperplane of the grid, divide it by that hyperplane's equation: its degree falls by
one, and so does its order at the points of that hyperplane. If it vanishes on none, use induction on each.
-/
namespace Cac
open Lean.Grind (Field IsCharP)
variable {K α : Type} [Field K] {values : Nat → List K} {g n : Nat}

private theorem sum_le {l : List α} {m m' : α → Nat} (h : ∀ a ∈ l, m a ≤ m' a) : (l.map m).sum ≤ (l.map m').sum := by
  induction l <;> grind

private theorem sum_add {l : List α} (m m' : α → Nat) :
    (l.map fun a => m a + m' a).sum = (l.map m).sum + (l.map m').sum := by
  induction l <;> grind

private theorem mul_sum_le {l : List α} {m : α → Nat} {b : Nat} (h : ∀ a ∈ l, g * m a ≤ b) :
    g * (l.map m).sum ≤ l.length * b := by
  induction l with
  | nil => simp
  | cons a l ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.1 h
    rw [List.map_cons, List.sum_cons, Nat.mul_add, List.length_cons, Nat.succ_mul, Nat.add_comm]
    exact Nat.add_le_add (ih rest) first

private theorem sum_grid (m : (Nat → K) → Nat) : ((grid values (n + 1)).map m).sum =
    ((values n).map fun a => ((grid values n).map fun w => m (update w n a)).sum).sum := by
  rw [grid]; induction values n <;> simp [*, Function.comp_def]

theorem length_grid (sizes : ∀ i, (values i).length = g) (n : Nat) : (grid values n).length = g ^ n := by
  induction n with
  | zero => rfl
  | succ n ih => simp [grid, ih, List.map_const', sizes, Nat.pow_succ, Nat.mul_comm]

open Classical in
private theorem sum_hyperplane (sizes : ∀ i, (values i).Nodup ∧ (values i).length = g) (a : K) :
    ((grid values (n + 1)).map fun w => if w n = a then 1 else 0).sum ≤ g ^ n := by
  have once (l : List K) (distinct : l.Nodup) (k : Nat) :
      (l.map fun b => k * if b = a then 1 else 0).sum = if a ∈ l then k else 0 := by
    clear sizes; induction l <;> grind
  simp only [sum_grid, update, if_true, List.map_const', List.sum_replicate_nat, length_grid fun i => (sizes i).2,
    once _ (sizes n).1]
  split <;> omega

/-- The orders `m` of a nonzero polynomial of degree at most `d` have a mean of at most `d / g`. -/
theorem sum_orders [IsCharP K 0] (sizes : ∀ i, (values i).Nodup ∧ (values i).length = g) {d : Nat}
    {f : (Nat → K) → K} {m : (Nat → K) → Nat} (degree : ∀ o, Monomials n o 0 (d + 1) f) (ne : ∃ w, f w ≠ 0)
    (orders : ∀ o, ∃ high, Monomials n o (m o) high f) : g * ((grid values n).map m).sum ≤ d * g ^ n := by
  induction n generalizing d f m with
  | zero =>
    have ⟨w, ne⟩ := ne
    have ⟨_, order⟩ := orders fun _ => 0
    simp [grid, Nat.eq_zero_of_not_pos fun positive => ne (order.eq_zero (.inr ⟨positive, rfl⟩))]
  | succ n fewer =>
  induction d using Nat.strongRecOn generalizing f m with | ind d smaller =>
  have at_n (o : Nat → K) a : update o n a n = a := if_pos rfl
  by_cases vanishes : ∃ a, ∀ w, f (update w n a) = 0
  · have ⟨a, vanishes⟩ := vanishes
    have factor {o low high} (on : o n = a) (h : Monomials (n + 1) o low high f) :
        ∃ q, Monomials (n + 1) o (low - 1) (high - 1) q ∧ ∀ w, f w = (w n - a) * q w := by
      simpa only [on, vanishes, Lean.Grind.AddCommMonoid.zero_add] using (h.divide fun _ _ => rfl).2
    have ⟨q, hq, e⟩ := factor (o := fun _ => a) rfl (degree _)
    have ⟨w, ne⟩ : ∃ w, q w ≠ 0 := ne.imp fun w ne zero => ne (by rw [e, zero, Lean.Grind.Semiring.mul_zero])
    obtain _ | d := d
    · exact absurd (hq.eq_zero (.inl rfl)) ne
    classical
    have rest := @smaller d d.lt_succ_self q (fun o => m o - if o n = a then 1 else 0) hq.move ⟨w, ne⟩ fun o => by
      have ⟨_, order⟩ := orders o
      split
      · have ⟨q', hq', e'⟩ := factor ‹_› order
        exact ⟨_, hq'.congr (hq.isPoly.cancel hq'.isPoly fun w => (e w).symm.trans (e' w))⟩
      · exact (hq.move o).of_factor ‹_› (order.congr fun w => (e w).symm)
    have whole := Nat.le_trans (sum_le (l := grid values (n + 1)) (m := m) fun o _ =>
      Nat.le_add_of_sub_le (b := if o n = a then 1 else 0) (Nat.le_refl _)) (Nat.le_of_eq (sum_add ..))
    refine Nat.le_trans (Nat.mul_le_mul_left g whole) ?_
    rw [Nat.mul_add, Nat.succ_mul]
    exact Nat.add_le_add rest (Nat.pow_succ' ▸ Nat.mul_le_mul_left g (sum_hyperplane sizes a))
  · have restrict {o a low high} (h : Monomials (n + 1) (update o n a) low high f) :
        Monomials n o low high fun w => f (update w n a) := by
      simpa only [at_n] using (h.divide (o' := o) fun i lt => (if_neg (Nat.ne_of_lt lt)).symm).1
    rw [sum_grid]
    refine Nat.le_trans (mul_sum_le fun a _ => fewer (fun o => restrict (a := a) (degree _))
      (Classical.not_forall.1 fun all => vanishes ⟨a, all⟩) fun o => (orders _).imp fun _ => restrict) ?_
    rw [(sizes n).2, Nat.pow_succ', Nat.mul_left_comm]; exact Nat.le_refl _

end Cac
