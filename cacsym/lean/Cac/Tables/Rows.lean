import Cac.Tables.Tree
/-! # Rows of given weights, at the cost of the numbers that they store -/
namespace Cac

def Row.entry (row : Row) (j : Nat) : Int := row.foldl (fun x e => x + if e.1 = j then e.2 else 0) 0

/-- A sparse row is never written out. -/
def Numerators.pairs : Numerators → Row
  | full entries => (List.range entries.size).map fun j => (j, entries.getD j 0)
  | sparse size nonzeros => nonzeros.filter (·.1 < size)

theorem Numerators.pairs_entry (row : Numerators) (j : Nat) : row.pairs.entry j = row.toArray.getD j 0 := by
  cases row with
  | full entries =>
    have entry (f : Nat → Int) n : Row.entry ((List.range n).map fun j => (j, f j)) j = if j < n then f j else 0 := by
      induction n with
      | zero => rfl
      | succ n ih =>
        rw [Row.entry, List.range_succ, List.map_append, List.foldl_append, ← Row.entry, ih]
        by_cases last : n = j
        · simp [last]
        · simp [last, show j < n + 1 ↔ j < n by omega]
    simp +contextual [pairs, toArray, entry]
  | sparse size nonzeros =>
    rw [pairs, toArray, Row.entry, List.foldl_filter, Array.getD_eq_getD_getElem?]
    refine (List.foldl_rel (r := fun (x : Int) (row : Array Int) => row.size = size ∧ x = row[j]?.getD 0)
      (by grind) ?_).2
    grind

/-- Row `c` of given matrix `k`. -/
def givenRow (weights : Array Given) (k c : Nat) : Numerators :=
  ((weights[k]?.map (·.rows)).getD #[]).getD c (.full #[])

theorem numerator_eq (weights : Array Given) (k c j : Nat) :
    numerator weights k c j = (givenRow weights k c).toArray.getD j 0 := by
  simp only [numerator, entryOf, numerators, givenRow, Array.getD_eq_getD_getElem?, Array.getElem?_map]
  cases ((weights[k]?.map (·.rows)).getD #[])[c]? <;> rfl

namespace Numerators
variable {row : Numerators} {width : Nat}

def hasNonzero (row : Numerators) (width : Nat) : Bool :=
  match row with
  | full entries => entries.any (· ≠ 0) (stop := width)
  | sparse .. => let pairs := row.pairs; pairs.any fun (j, x) => x ≠ 0 && j < width && pairs.entry j ≠ 0

theorem hasNonzero_sound (h : row.hasNonzero width) : ∃ j < width, row.toArray.getD j 0 ≠ 0 := by
  cases row with
  | full entries =>
    have ⟨j, inside, _, lt, ne⟩ := Array.any_iff_exists.1 h
    exact ⟨j, lt, by simpa [toArray, inside] using ne⟩
  | sparse =>
    simp only [hasNonzero, List.any_eq_true, Bool.and_eq_true, decide_eq_true_eq, pairs_entry] at h
    exact let ⟨_, _, ⟨_, lt⟩, ne⟩ := h; ⟨_, lt, ne⟩

def notNegative : Numerators → Bool
  | full entries => entries.all (0 ≤ ·)
  | sparse _ nonzeros => nonzeros.all (0 ≤ ·.2)

theorem notNegative_sound (h : row.notNegative) (j : Nat) : 0 ≤ row.toArray.getD j 0 := by
  cases row with
  | full entries => by_cases lt : j < entries.size <;> simp_all [notNegative, toArray]
  | sparse size nonzeros =>
    rw [← pairs_entry]
    refine List.foldlRecOn (motive := fun x : Int => 0 ≤ x) _ _ (Int.le_refl 0) fun x hx e mem => ?_
    have := of_decide_eq_true (List.all_eq_true.1 h e (List.mem_filter.1 mem).1)
    split <;> omega

end Cac.Numerators
