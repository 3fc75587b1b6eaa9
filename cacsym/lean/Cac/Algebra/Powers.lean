/-! # Products of powers: a bound such as 100^(2^63) is never multiplied out -/
namespace Cac

/-- Pairs of a base and an exponent. -/
abbrev Powers := List (Nat × Nat)

/-- For statements only: never run this. -/
def Powers.value : Powers → Nat
  | [] => 1
  | (base, exponent) :: rest => base ^ exponent * Powers.value rest

/-- Multiply by one power. Equal bases are merged, so the list stays short. -/
def Powers.times (base exponent : Nat) : Powers → Powers
  | [] => if base = 1 then [] else [(base, exponent)]
  | (b, e) :: rest => if b = base then (b, exponent + e) :: rest else (b, e) :: Powers.times base exponent rest

def Powers.mul : Powers → Powers → Powers
  | [], y => y
  | (base, exponent) :: rest, y => (Powers.mul rest y).times base exponent

@[simp] theorem Powers.value_nil : Powers.value [] = 1 := rfl

@[simp] theorem Powers.value_times (base exponent : Nat) (x : Powers) :
    (x.times base exponent).value = base ^ exponent * x.value := by
  fun_induction times base exponent x <;> simp_all [value, Nat.pow_add, Nat.mul_assoc, Nat.mul_left_comm]

@[simp] theorem Powers.value_mul (x y : Powers) : (x.mul y).value = x.value * y.value := by
  fun_induction mul x y <;> simp_all [value, Nat.mul_assoc]

end Cac
