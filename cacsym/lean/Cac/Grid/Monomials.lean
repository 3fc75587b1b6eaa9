import Cac.Algebra.AlmostAll
import Cac.Algebra.DoubleSum
import Cac.Grid.Spec
/-! # The degree of a polynomial, and the order to which it vanishes at a point -/
namespace Cac
open Lean.Grind (Field IsCharP)
variable {K : Type} [Field K] {n low high low' high' : Nat} {o o' : Nat → K} {f g : (Nat → K) → K}

/-- `f` is a combination of monomials in the `w i - o i` with `i < n`, of degrees from `low` to below `high`. -/
inductive Monomials (n : Nat) (o : Nat → K) : Nat → Nat → ((Nat → K) → K) → Prop
  | zero {low high : Nat} : Monomials n o low high fun _ => 0
  | const {high : Nat} (k : K) : Monomials n o 0 (high + 1) fun _ => k
  | add {low high : Nat} {f g : (Nat → K) → K} :
    Monomials n o low high f → Monomials n o low high g → Monomials n o low high fun w => f w + g w
  | step {low high : Nat} {f : (Nat → K) → K} {i : Nat} : i < n → Monomials n o (low - 1) high f →
    Monomials n o low (high + 1) fun w => (w i - o i) * f w

namespace Monomials

theorem congr (h : Monomials n o low high f) (e : ∀ w, g w = f w) : Monomials n o low high g := funext e ▸ h

theorem mono (h : Monomials n o low high f) (lower : low' ≤ low) (higher : high ≤ high') :
    Monomials n o low' high' f := by
  induction h generalizing low' high' with
  | zero => exact zero
  | const k => obtain rfl := Nat.le_zero.1 lower; cases high'; omega; exact const k
  | add _ _ first second => exact (first lower higher).add (second lower higher)
  | step lt _ ih => cases high'; omega; exact step lt (ih (by omega) (by omega))

theorem smul (k : K) (h : Monomials n o low high f) : Monomials n o low high fun w => k * f w := by
  induction h with
  | zero => exact zero.congr (by grind)
  | const => exact const _
  | add _ _ first second => exact (first.add second).congr (by grind)
  | step lt _ ih => exact (step lt ih).congr (by grind)

theorem sub (hf : Monomials n o low high f) (hg : Monomials n o low high g) :
    Monomials n o low high fun w => f w - g w := (hf.add (hg.smul (-1))).congr (by grind)

theorem sum {f : Nat → (Nat → K) → K} {m : Nat} (h : ∀ j < m, Monomials n o low high (f j)) :
    Monomials n o low high fun w => Cac.sum m (f · w) := by
  induction m with
  | zero => exact zero
  | succ m ih => have ⟨earlier, last⟩ := Nat.forall_lt_succ_right.1 h; exact (ih earlier).add last

theorem mul (hf : Monomials n o low high f) (hg : Monomials n o low' (high' + 1) g) :
    Monomials n o (low + low') (high + high') fun w => f w * g w := by
  induction hf with
  | zero => exact zero.congr (by grind)
  | const k => exact (hg.smul k).mono (by omega) (by omega)
  | add _ _ first second => exact (first.add second).congr (by grind)
  | @step low high _ _ lt _ ih =>
    exact ((step (low := low + low') lt (ih.mono (by omega) (Nat.le_refl _))).mono (Nat.le_refl _) (by omega)).congr
      (by grind)

theorem isPoly (h : Monomials n o low high f) : IsPoly f := by
  induction h with
  | zero | const => exact .const _
  | add _ _ first second => exact first.add second
  | @step _ _ _ i _ _ ih => exact (IsPoly.sub ⟨.var i, fun _ => rfl⟩ (.const _)).mul ih

theorem eq_zero (h : Monomials n o low high f) {w : Nat → K} (empty : high = 0 ∨ 0 < low ∧ n = 0) : f w = 0 := by
  induction h <;> grind

/-- The degree is the same about every point. -/
theorem move (h : Monomials n o low high f) (o' : Nat → K) : Monomials n o' 0 high f := by
  induction h with
  | zero => exact zero
  | const k => exact const k
  | add _ _ first second => exact first.add second
  | @step _ _ _ i lt _ ih =>
    exact ((step (low := 0) lt ih).add ((ih.smul (o' i - o i)).mono (Nat.le_refl _) (Nat.le_succ _))).congr (by grind)

theorem vanishes (h : Monomials n o low high f) (root : f o = 0) : Monomials n o 1 high f := by
  suffices Monomials n o 1 high fun w => f w - f o from this.congr (by grind)
  clear root
  induction h with
  | zero | const => exact zero.congr (by grind)
  | add _ _ first second => exact (first.add second).congr (by grind)
  | step lt h => exact (step (low := 1) lt (h.move o)).congr (by grind)

/-- Division by `w n - o n`. The remainder is `f` on the hyperplane where that is zero. -/
theorem divide (h : Monomials (n + 1) o low high f) (same : ∀ i < n, o' i = o i) :
    Monomials n o' low high (fun w => f (update w n (o n))) ∧
      ∃ q, Monomials (n + 1) o (low - 1) (high - 1) q ∧ ∀ w, f w = f (update w n (o n)) + (w n - o n) * q w := by
  induction h with
  | zero => exact ⟨zero, _, zero, by grind⟩
  | const k => exact ⟨const k, _, zero, by grind⟩
  | add _ _ first second =>
    have ⟨r, _, q, e⟩ := first
    have ⟨r', _, q', e'⟩ := second
    exact ⟨r.add r', _, q.add q', fun w => by have := e w; have := e' w; clear e e' first second; grind⟩
  | @step low high f i lt h ih =>
    obtain ⟨r, q, hq, e⟩ := ih
    by_cases last : i = n
    · exact ⟨zero.congr fun w => by simp only [update, last, if_true]; clear e; grind, f, h,
        fun w => by simp only [update, last, if_true]; clear e; grind⟩
    refine ⟨(step (i := i) (by omega) r).congr fun w => by simp only [update, if_neg last, same i (by omega)],
      fun w => (w i - o i) * q w, ?_, fun w => by have := e w; simp only [update, if_neg last]; clear e; grind⟩
    cases high
    · exact zero.congr fun w => by rw [hq.eq_zero (.inl rfl)]; clear e; grind
    · exact step lt hq

/-- A factor that is not zero at `o` adds nothing to the order there. -/
theorem of_factor {a : K} {q : (Nat → K) → K} (hq : Monomials (n + 1) o 0 high' q) (ne : o n ≠ a)
    (h : Monomials (n + 1) o low high fun w => (w n - a) * q w) : ∃ high, Monomials (n + 1) o low high q := by
  induction low with
  | zero => exact ⟨_, hq⟩
  | succ low ih =>
    have ⟨top, ih⟩ := ih (h.mono (Nat.le_succ _) (Nat.le_refl _))
    exact ⟨high + (top + 1), (((h.mono (Nat.le_refl _) (by omega)).sub
      ((step (low := low + 1) n.lt_succ_self ih).mono (Nat.le_refl _) (by omega))).smul (o n - a)⁻¹).congr (by grind)⟩

end Monomials

/-- Polynomials that agree off a hyperplane are equal. -/
theorem IsPoly.cancel [IsCharP K 0] {a : K} (hf : IsPoly f) (hg : IsPoly g)
    (e : ∀ w, (w n - a) * f w = (w n - a) * g w) (w : Nat → K) : f w = g w := by
  refine Classical.byContradiction fun ne => ?_
  have ⟨p, hp⟩ := hf.sub hg
  have differ : AlmostAll fun w => f w ≠ g w := ⟨p, ⟨w, by have := hp w; clear hp e; grind⟩,
    fun w _ => by have := hp w; clear hp e; grind⟩
  have off : AlmostAll fun w : Nat → K => w n - a ≠ 0 :=
    ⟨.add (.var n) (.const (-a)), ⟨fun _ => a + 1, by simp only [Poly.eval]; clear hp e; grind⟩,
      fun _ h => by simp only [Poly.eval] at h; clear hp e; grind⟩
  have ⟨w, _, _⟩ := (differ.and off).exists
  have := e w; clear hp e; grind

end Cac
