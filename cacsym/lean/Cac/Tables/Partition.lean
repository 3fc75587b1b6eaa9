import Std.Data.HashSet.Lemmas
import Cac.Spec
/-!
# Partitions, for 2^128 inputs

Runs of inputs that are partitioned alike need to be checked once. `Sides.standard` moves each run to a
standard one: to the first block or pair of blocks, to the start of its half, or past all listed rows.
-/
namespace Cac

structure Sides (rows : Nat → Bool) where
  isRow : Nat → Bool
  /-- For `count` inputs from `start` on, the start of a run that is partitioned in the same way. -/
  standard : (start count : Nat) → Nat
  isRow_eq : ∀ i, isRow i = rows i
  alike : ∀ start count, ∀ k < count, rows (standard start count + k) = rows (start + k)

def Sides.ofBlocks (size : Nat) : Sides fun i => i / size % 2 = 0 where
  isRow i := i / size % 2 = 0
  standard start count := if start % size + count ≤ size then size * (start / size % 2) else start % (size * 2)
  isRow_eq _ := rfl
  alike start count k lt := by
    congr 2
    split
    · have inside block rest (h : rest < size) : (size * block + rest) / size = block := by
        rw [Nat.mul_add_div (by omega), Nat.div_eq_of_lt h]; rfl
      conv => rhs; rw [← Nat.div_add_mod start size, Nat.add_assoc, inside _ _ (by omega)]
      rw [inside _ _ (by omega), Nat.mod_mod]
    · rw [← Nat.mod_mul_right_div_self, ← Nat.mod_mul_right_div_self, Nat.mod_add_mod]

def Sides.ofFirst (half : Nat) : Sides fun i => i < half where
  isRow i := i < half
  standard start count := if start + count ≤ half then 0 else min start half
  isRow_eq _ := rfl
  alike start count k lt := by rw [decide_eq_decide]; split <;> omega

/-- The number of entries of a sorted array that are below `x`, if it is from `low` to `high`. -/
private def search (rows : Array Nat) (x low high : Nat) : Nat :=
  if low < high then
    let middle := (low + high) / 2
    if rows.getD middle 0 < x then search rows x (middle + 1) high else search rows x low middle
  else low

def Increasing (rows : Array Nat) : Prop := ∀ i < rows.size - 1, rows.getD i 0 < rows.getD (i + 1) 0

theorem Increasing.le {rows : Array Nat} (h : Increasing rows) {i j : Nat} (le : i ≤ j) (lt : j < rows.size) :
    rows.getD i 0 ≤ rows.getD j 0 := by
  induction le with
  | refl => exact Nat.le_refl _
  | step _ ih => exact Nat.le_trans (ih (by omega)) (Nat.le_of_lt (h _ (by omega)))

/-- The search is not proved: a run counts as free of rows only if its two neighbours in the list show it. -/
def Sides.ofList (rows : Array Nat) : Sides fun i => i ∈ rows :=
  let set := Std.HashSet.ofList rows.toList
  let increasing := (List.range (rows.size - 1)).all fun i => rows.getD i 0 < rows.getD (i + 1) 0
  { isRow := set.contains
    standard start count :=
      let k := search rows start 0 rows.size
      if increasing ∧ k ≤ rows.size ∧ (k = 0 ∨ rows.getD (k - 1) 0 < start) ∧
        (k = rows.size ∨ start + count ≤ rows.getD k 0)
      then rows.getD (rows.size - 1) 0 + 1 else start
    isRow_eq i := by simp [set]
    alike start count offset lt := by
      generalize search rows start 0 rows.size = k
      simp only; split
      next gap =>
        have sorted : Increasing rows := fun i hi =>
          of_decide_eq_true (List.all_eq_true.1 gap.1 i (List.mem_range.2 hi))
        have absent {x} (h : ∀ i < rows.size, rows.getD i 0 ≠ x) : x ∉ rows := fun mem =>
          let ⟨i, lt, e⟩ := Array.mem_iff_getElem.1 mem
          h i lt (by simpa [lt] using e)
        rw [decide_eq_false (absent fun i hi => ?_), decide_eq_false (absent fun i hi => ?_)]
        · have := @sorted.le _ i (k - 1)
          have := @sorted.le _ k i
          omega
        · have := @sorted.le _ i (rows.size - 1)
          omega
      · rfl }

def Partition.sides (inputs : Nat) : (partition : Partition) → Sides (partition.isRow inputs)
  | blocks size => .ofBlocks size
  | firstHalf => .ofFirst (inputs / 2)
  | listed rows => .ofList rows

/-- The sides of the inputs that read these variables. A list of them is too short to need a standard run. -/
def Sides.reading {rows : Nat → Bool} (sides : Sides rows) (variables : Array Nat) :
    Sides fun i => rows (variables.getD i i) where
  isRow i := sides.isRow (variables.getD i i)
  standard start count := if variables.size = 0 then sides.standard start count else start
  isRow_eq _ := sides.isRow_eq _
  alike start count k lt := by
    split
    next empty => simpa [Array.eq_empty_of_size_eq_zero empty] using sides.alike start count k lt
    · rfl

end Cac
