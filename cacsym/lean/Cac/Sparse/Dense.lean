import Cac.Algebra.Residues
import Cac.Rules.MinorModuloPrime
import Cac.Sparse.Basic
import Cac.Sparse.Eliminate
/-!
# The rank of a small matrix, written out densely

An exact rank is first sought modulo a prime. If that is full, it is the rank.
-/
namespace Cac.Sparse
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F : Type} [Field F] {p m n : Nat} {A : Sparse}

def dense (m n : Nat) (A : Sparse) : Array (Array Int) :=
  A.foldl (fun rows e => rows.modify e.row (·.modify e.column (· + e.value))) (.replicate m (.replicate n 0))

theorem dense_entry {i j : Nat} (hi : i < m) (hj : j < n) :
    ((((A.dense m n).getD i #[]).getD j 0 : Int) : F) = A.get i j := by
  suffices ∀ (rows : Array (Array Int)) row x, rows[i]? = some row → row[j]? = some x →
      ((((A.foldl (fun rows e => rows.modify e.row (·.modify e.column (· + e.value))) rows).getD i #[]).getD j 0
        : Int) : F) = x + A.get i j by
    rw [dense, this _ (.replicate n 0) 0 (by simp [hi]) (by simp [hj]), Ring.intCast_zero]; grind
  induction A with
  | nil => intro rows row x hrow hx; simp [hrow, hx, get]; grind
  | cons e A ih =>
    intro rows row x hrow hx
    rw [List.foldl_cons, ih _ (if e.row = i then row.modify e.column (· + e.value) else row)
      (if e.row = i ∧ e.column = j then x + e.value else x)]
    · simp only [get, pair, total_cons, unit]; clear ih; split <;> (try rw [Ring.intCast_add]) <;> grind
    · rw [Array.getElem?_modify]; split <;> simp [hrow]
    · by_cases h : e.row = i <;> by_cases h' : e.column = j <;> simp [Array.getElem?_modify, h, h', hx]

def residues (p : Nat) (row : Array Int) : Array Nat := row.map fun x : Int => (x % p).toNat

theorem cast_residue [IsCharP F p] (pos : 0 < p) (x : Int) : ((((x % p).toNat : Nat) : Int) : F) = x := by
  rw [Int.toNat_of_nonneg (Int.emod_nonneg _ (by omega)), IsCharP.intCast_emod]

theorem cast_residues [IsCharP F p] (pos : 0 < p) (row : Array Int) (j : Nat) :
    ((((residues p row).getD j 0 : Nat) : Int) : F) = (row.getD j 0 : Int) := by
  simp only [residues, Array.getD_eq_getD_getElem?, Array.getElem?_map]
  cases row[j]?
  · rfl
  · exact cast_residue pos _

theorem Within.get_eq_zero (h : A.Within m n) (i j : Nat) (outside : ¬ (i < m ∧ j < n)) : (A.get i j : F) = 0 :=
  Sparse.get_eq_zero fun e he => by have := h e he; omega

/-- The prime modulo which an exact rank is first sought. -/
def trialPrime : Nat := 2 ^ 24 - 3

def denseRank (p m n : Nat) (A : Sparse) : Nat :=
  let rows := A.dense m n
  let modulo q := rankModulo q n ((List.range m).map fun i => residues q (rows.getD i #[]))
  if 0 < p then modulo p
  else if isPrime trialPrime ∧ modulo trialPrime = min m n then min m n
  else rankExactly n ((List.range m).map fun i => (1, rows.getD i #[]))

theorem sameInteger_get {K : Type} [Field K] (i j : Nat) : SameInteger (A.get i j : F) (A.get i j : K) := by
  have units e c : SameInteger (unit e c : F) (unit e c : K) :=
    ⟨if c = e then 1 else 0, by unfold unit; split <;> simp only [Ring.intCast_one, Ring.intCast_zero, and_self]⟩
  induction A with
  | nil => exact .zero
  | cons e A ih => exact ((SameInteger.cast _).mul ((units ..).mul (units ..))).add ih

theorem denseRank_sound [IsCharP F p] (h : A.Within m n) : HasRank (A.get (F := F)) (A.denseRank p m n) := by
  have modulo (F : Type) [Field F] (q : Nat) [IsCharP F q] (pos : 0 < q) : HasRank (A.get (F := F))
      (rankModulo q n ((List.range m).map fun i => residues q ((A.dense m n).getD i #[]))) :=
    hasRank_of_rows _ (fun _ hi _ hj => (cast_residues pos ..).trans (dense_entry hi hj)) h.get_eq_zero
      (rankModulo_sound pos ..)
  simp only [denseRank]
  split
  · exact modulo F p ‹_›
  obtain rfl : p = 0 := by omega
  split
  next full =>
    have ⟨G, _, _, _⟩ := exists_field full.1
    refine ⟨minor_modulo_prime (full.2 ▸ (modulo G _ (by decide)).1) sameInteger_get, ?_⟩
    rw [Nat.min_def]; split
    · exact rankLE_of_rows fun i _ j => h.get_eq_zero i j (by omega)
    · exact (rankLE_of_rows fun j _ i => h.get_eq_zero i j (by omega)).transpose
  · exact hasRank_of_rows _ (fun _ hi _ hj => dense_entry hi hj) h.get_eq_zero (rankExactly_sound ..)

end Cac.Sparse
