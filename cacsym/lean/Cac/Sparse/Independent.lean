import Cac.Sparse.Dense
/-! # A test that the rows of an integer matrix are linearly independent -/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
open Sparse (trialPrime)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] [IsCharP K 0] {m n : Nat} {W : Nat → Nat → Int}

def Sparse.ofFn (m n : Nat) (W : Nat → Nat → Int) : Sparse :=
  (List.range m).flatMap fun i => (List.range n).map fun j => ⟨i, j, W i j⟩

/-- Most such matrices have a leading square that is regular modulo the prime, and that is cheap to see. -/
def independent (m n : Nat) (W : Nat → Nat → Int) : Bool :=
  (m ≤ n ∧ isPrime trialPrime ∧ rankOf trialPrime m m (fun i j => (W i j % trialPrime).toNat) = m) ∨
    (Sparse.ofFn m n W).denseRank 0 m n = m

theorem independent_sound (h : independent m n W) : RankGE (fun (i : Fin m) (j : Fin n) => (W i j : K)) m := by
  obtain ⟨wide, prime, full⟩ | h := of_decide_eq_true h
  · have ⟨F, _, _, _⟩ := exists_field prime
    have square := rankOf_sound (F := F) (p := trialPrime) (m := m) (n := m) (by decide)
      fun i j => (W i j % trialPrime).toNat
    simp only [full, Sparse.cast_residue (F := F) (p := trialPrime) (by decide)] at square
    exact minor_modulo_prime (square.of_below (.of_comp id (Fin.castLE wide) fun _ _ => rfl))
      fun (i : Fin m) (j : Fin n) => SameInteger.cast (W i j)
  have within : (Sparse.ofFn m n W).Within m n := fun e he => by
    simp only [Sparse.ofFn, List.mem_flatMap, List.mem_map, List.mem_range] at he
    obtain ⟨_, hi, _, hj, rfl⟩ := he
    exact ⟨hi, hj⟩
  have rank := (Sparse.denseRank_sound (F := K) (p := 0) within).1
  rw [h] at rank
  -- The sparse matrix is this one, padded with zeros.
  refine fun Z ⟨f, g, e⟩ => rank Z ⟨fun z i => if h : i < m then f z ⟨i, h⟩ else 0,
    fun z j => if h : j < n then g z ⟨j, h⟩ else 0, fun i j => ?_⟩
  by_cases inside : i < m ∧ j < n
  · simp only [dif_pos inside.1, dif_pos inside.2, ← e, Sparse.get, Sparse.pair, Sparse.ofFn, total_flatMap,
      total_map, total_range]
    rw [sum_single i inside.1, sum_single j inside.2]
    · simp only [unit, if_true, Lean.Grind.Semiring.mul_one]
    · exact fun _ _ ne => by simp only [unit, if_neg ne, Lean.Grind.Semiring.mul_zero]
    · exact fun _ _ ne => sum_eq_zero fun _ _ => by
        simp only [unit, if_neg ne, Lean.Grind.Semiring.mul_zero, Lean.Grind.Semiring.zero_mul]
  · rw [within.get_eq_zero i j inside, sum_eq_zero]
    clear e rank; grind

end Cac
