/-!
# The integers modulo a prime are a field

The checker computes with integers, modulo `p` or, if `p = 0`, exactly. Its proofs read those integers in
any field of characteristic `p`. This file shows that there is one for each modulus that it accepts.
-/
namespace Cac
open Lean.Grind (Field IsCharP CommRing)

/-- Trial division, for numbers below 2^24. -/
def isPrime (p : Nat) : Bool :=
  2 ≤ p && p < 4096 * 4096 && (List.range 4096).all fun d => d < 2 || p ≤ d || p % d != 0

theorem eq_one_of_dvd_prime {p d : Nat} (prime : isPrime p) (dvd : d ∣ p) (lt : d < p) : d = 1 := by
  simp only [isPrime, Bool.and_eq_true, List.all_eq_true, List.mem_range, Bool.or_eq_true,
    decide_eq_true_eq, bne_iff_ne] at prime
  obtain ⟨e, rfl⟩ := dvd
  have small : d < 4096 ∨ e < 4096 := Classical.byContradiction fun _ =>
    absurd (Nat.mul_le_mul (by omega : 4096 ≤ d) (by omega : 4096 ≤ e)) (Nat.not_le.2 prime.1.2)
  have d0 : d ≠ 0 := by rintro rfl; simp at lt
  have e2 : 1 < e := Nat.lt_of_mul_lt_mul_left (a := d) (by simpa using lt)
  refine Classical.byContradiction fun _ => ?_
  have := Nat.mul_le_mul_right e (by omega : 2 ≤ d)
  rcases small with h | h <;> have := prime.2 _ h <;> simp at this <;> omega

theorem bezout (a b : Nat) : ∃ x y : Int, a * x + b * y = Nat.gcd a b := by
  induction a, b using Nat.gcd.induction with
  | H0 b => exact ⟨0, 1, by simp⟩
  | H1 a b _ ih =>
    have ⟨x, y, h⟩ := ih
    refine ⟨y - b / a * x, x, ?_⟩
    rw [Nat.gcd_rec, ← h, Int.natCast_emod, Int.emod_def]; grind

/-- A commutative ring in which every element but zero has an inverse. -/
@[reducible] noncomputable def fieldOf (F : Type) [CommRing F] (ne : (0 : F) ≠ 1)
    (inverse : ∀ a : F, a ≠ 0 → ∃ b, a * b = 1) : Field F :=
  open Classical in
  let inv (a : F) : F := if h : a = 0 then 0 else choose (inverse a h)
  have cancel {a : F} (h : a ≠ 0) : a * inv a = 1 := by simpa only [inv, dif_neg h] using choose_spec (inverse a h)
  have inv_zero : inv 0 = 0 := dif_pos rfl
  have inv_inv (a : F) : inv (inv a) = a := by
    by_cases h : a = 0
    · rw [h, inv_zero, inv_zero]
    · have one := cancel h
      have := @cancel (inv a) fun zero => ne (by rwa [zero, Lean.Grind.Semiring.mul_zero] at one)
      clear_value inv; grind
  { inv, inv_zero
    div a b := a * inv b
    zpow := ⟨fun a n => if 0 ≤ n then a ^ n.natAbs else inv (a ^ n.natAbs)⟩
    div_eq_mul_inv _ _ := rfl
    zero_ne_one := ne
    mul_inv_cancel := cancel
    zpow_zero a := Lean.Grind.Semiring.pow_zero a
    zpow_succ a n := Lean.Grind.Semiring.pow_succ a n
    zpow_neg a n := by
      show (if 0 ≤ -n then _ else _) = inv (if 0 ≤ n then _ else _)
      rw [Int.natAbs_neg]
      rcases Int.lt_trichotomy n 0 with h | rfl | h
      · rw [if_pos (by omega), if_neg (by omega), inv_inv]
      · have := cancel ne.symm
        simp [Lean.Grind.Semiring.pow_zero]; clear_value inv; grind
      · rw [if_neg (by omega), if_pos (by omega)] }

/-- The field has no elements but the integers. -/
theorem exists_field {p : Nat} (prime : isPrime p) :
    ∃ (F : Type) (field : Field F), IsCharP F p ∧ ∀ x : F, ∃ z : Int, x = field.intCast.intCast z := by
  have two : 2 ≤ p := by simp only [isPrime, Bool.and_eq_true, decide_eq_true_eq] at prime; exact prime.1.1
  have : NeZero p := ⟨by omega⟩
  refine ⟨Fin p, fieldOf _ (fun h => ?_) fun a ha => ?_, (inferInstance : IsCharP (Fin p) p),
    fun x => ⟨x.val, (Fin.ofNat_val_eq_self x).symm⟩⟩
  · exact absurd ((congrArg Fin.val h).trans (Nat.mod_eq_of_lt two)) (by simp)
  · have pos : 0 < a.val := Nat.pos_of_ne_zero fun h => ha (Fin.ext (by simpa using h))
    have coprime := eq_one_of_dvd_prime prime (Nat.gcd_dvd_right a p)
      (Nat.lt_of_le_of_lt (Nat.gcd_le_left p pos) a.isLt)
    have ⟨x, y, h⟩ := bezout a p
    refine ⟨Fin.ofNat p (x % p).toNat, Fin.ext (Int.natCast_inj.1 ?_)⟩
    have nonneg := Int.emod_nonneg x (by omega : (p : Int) ≠ 0)
    have : a.val * x % p = 1 % (p : Int) := by simpa [coprime] using congrArg (· % (p : Int)) h
    simp only [Fin.val_mul, Fin.val_ofNat, Nat.mul_mod_mod]
    rw [Int.natCast_emod, Int.natCast_mul, Int.toNat_of_nonneg nonneg, Int.mul_emod, Int.emod_emod,
      ← Int.mul_emod, this]; rfl

end Cac
