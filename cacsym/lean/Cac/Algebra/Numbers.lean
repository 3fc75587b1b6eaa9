import Cac.Algebra.Powers
import Cac.Spec
/-!
# Comparing products of powers

Split the bases of the quotient by their common divisors until they are coprime. Each split keeps the value,
so the quotient is 1 if no base is left.
-/
namespace Cac

def Powers.number (x : Powers) : Number := x.map fun (base, exponent) => (base, exponent)

/-- `pending` times `coprime`, with coprime bases. -/
def cancel : (fuel : Nat) → (pending coprime : Number) → Number
  | 0, pending, coprime => pending ++ coprime
  | _ + 1, [], coprime => [] ++ coprime
  | fuel + 1, (a, e) :: pending, coprime =>
    if a = 1 ∨ e = 0 then cancel fuel pending coprime else
    match coprime.find? (Nat.gcd a ·.1 != 1) with
    | none => cancel fuel pending ((a, e) :: coprime)
    | some (b, f) =>
      let common := Nat.gcd a b
      cancel fuel ((common, e + f) :: (a / common, e) :: (b / common, f) :: pending) (coprime.erase (b, f))

def Number.equals (x : Number) (y : Powers) : Bool :=
  let quotient := x ++ y.number.map fun (base, exponent) => (base, -exponent)
  if quotient.all (·.1 != 0) then (cancel (2 ^ 32) quotient []).isEmpty
  else x = [(0, 1)] ∧ y.any fun (base, exponent) => base = 0 ∧ exponent ≠ 0

instance : Std.Associative (α := Rat) (· * ·) := ⟨Rat.mul_assoc⟩
instance : Std.Commutative (α := Rat) (· * ·) := ⟨Rat.mul_comm⟩

namespace Number
variable {x y : Number}

theorem value_nil : value [] = 1 := rfl

theorem value_cons (a : Nat) (e : Int) : value ((a, e) :: x) = (a : Rat) ^ e * x.value := rfl

theorem value_append : value (x ++ y) = x.value * y.value := by
  induction x with
  | nil => exact (Rat.one_mul _).symm
  | cons a x ih => rw [List.cons_append, value_cons, value_cons, ih, Rat.mul_assoc]

theorem value_perm (h : x.Perm y) : x.value = y.value := by
  induction h with
  | nil => rfl
  | cons a _ ih => rw [value_cons, value_cons, ih]
  | swap a b => rw [value_cons, value_cons, value_cons, value_cons]; ac_rfl
  | trans _ _ ih ih' => exact ih.trans ih'

end Number

theorem Rat.mul_zpow (a b : Rat) (e : Int) : (a * b) ^ e = a ^ e * b ^ e := by
  have natural (n : Nat) : (a * b) ^ n = a ^ n * b ^ n := Lean.Grind.CommSemiring.mul_pow a b n
  obtain ⟨n, rfl | rfl⟩ := e.eq_nat_or_neg
  · exact natural n
  · rw [Rat.zpow_neg, Rat.zpow_neg, Rat.zpow_neg, Rat.zpow_natCast, Rat.zpow_natCast, Rat.zpow_natCast, natural,
      Rat.inv_mul_rev, Rat.mul_comm]

theorem Rat.one_zpow (e : Int) : (1 : Rat) ^ e = 1 := by
  have natural (n : Nat) : (1 : Rat) ^ (n : Int) = 1 := Lean.Grind.Semiring.one_pow n
  obtain ⟨n, rfl | rfl⟩ := e.eq_nat_or_neg
  · exact natural n
  · rw [Rat.zpow_neg, natural]; exact Lean.Grind.Field.inv_one

theorem value_cancel (fuel : Nat) (pending coprime : Number) (nonzero : ∀ x ∈ pending ++ coprime, x.1 ≠ 0) :
    (cancel fuel pending coprime).value = pending.value * coprime.value := by
  fun_induction cancel fuel pending coprime with
  | case1 | case2 => exact Number.value_append
  | case3 fuel a e pending coprime trivial ih =>
    have : (a : Rat) ^ e = 1 := by rcases trivial with rfl | rfl; exact Rat.one_zpow e; exact Rat.zpow_zero _
    rw [ih fun x h => nonzero x (List.mem_cons_of_mem _ h), Number.value_cons, this, Rat.one_mul]
  | case4 fuel a e pending coprime _ _ ih =>
    rw [ih fun x h => nonzero x (List.perm_middle.mem_iff.1 h), Number.value_cons, Number.value_cons]; ac_rfl
  | case5 fuel a e pending coprime _ b f found common ih =>
    have mem := List.mem_of_find?_eq_some found
    have ha : common * (a / common) = a := Nat.mul_div_cancel' (Nat.gcd_dvd_left ..)
    have hb : common * (b / common) = b := Nat.mul_div_cancel' (Nat.gcd_dvd_right ..)
    have ⟨common0, a0⟩ := Nat.mul_ne_zero_iff.1 (ha.symm ▸ nonzero (a, e) List.mem_cons_self : _ * _ ≠ 0)
    have ⟨_, b0⟩ := Nat.mul_ne_zero_iff.1 (hb.symm ▸ nonzero (b, f) (List.mem_append_right _ mem) : _ * _ ≠ 0)
    rw [ih, Number.value_perm (List.perm_cons_erase mem)]
    · conv => rhs; rw [Number.value_cons, Number.value_cons, ← ha]; rhs; lhs; rw [← hb]
      simp only [Number.value_cons, Rat.natCast_mul, Rat.mul_zpow, Rat.zpow_add (mt Rat.natCast_eq_zero_iff.1 common0)]
      ac_rfl
    · simp only [List.cons_append, List.forall_mem_cons, List.forall_mem_append] at nonzero ⊢
      exact ⟨common0, a0, b0, nonzero.2.1, fun x h => nonzero.2.2 x (List.mem_of_mem_erase h)⟩

theorem Powers.value_number (y : Powers) : y.number.value = y.value := by
  induction y with
  | nil => rfl
  | cons a y ih => rw [value, Rat.natCast_mul, ← ih, Rat.natCast_pow, ← Rat.zpow_natCast]; rfl

theorem Powers.value_eq_zero {y : Powers} {e : Nat} (mem : (0, e) ∈ y) (ne : e ≠ 0) : y.value = 0 := by
  induction mem with
  | head => rw [value, Nat.zero_pow (by omega), Nat.zero_mul]
  | tail _ _ ih => simp [value, ih]

theorem Number.equals_sound {x : Number} {y : Powers} (h : x.equals y) : x.value = y.value := by
  simp only [equals] at h
  split at h
  next nonzero =>
    have one := value_cancel (2 ^ 32) _ [] (by simpa only [List.append_nil, List.all_eq_true, bne_iff_ne] using nonzero)
    have inverse : value (y.number.map fun (base, exponent) => (base, -exponent)) = (y.value : Rat)⁻¹ := by
      clear h one nonzero
      induction y with
      | nil => decide +kernel
      | cons a y ih =>
        rw [Powers.value, Rat.natCast_mul, Rat.inv_mul_rev, ← ih, Rat.natCast_pow, Rat.mul_comm, ← Rat.zpow_natCast,
          ← Rat.zpow_neg]; rfl
    rw [List.isEmpty_iff.1 h, value_append, inverse, value_nil] at one
    generalize (y.value : Rat) = b at one; generalize x.value = a at one; clear h nonzero inverse; grind
  · simp only [decide_eq_true_eq, List.any_eq_true] at h
    obtain ⟨rfl, ⟨base, e⟩, mem, rfl, ne⟩ := h
    rw [Powers.value_eq_zero mem ne]; decide +kernel

end Cac
