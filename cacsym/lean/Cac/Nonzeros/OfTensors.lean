import Cac.Nonzeros.Cells
import Cac.Tables.Given
import Cac.Tensors.Minor
/-! # A tensor network with given weights, by its nonzeros -/
namespace Cac.TensorNetwork
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {size : Nat → Nat} {σ : Assignment} (net : TensorNetwork)

/-- The values of the indices at a position. -/
private def digits (size : Nat → Nat) : List Nat → Nat → List Nat
  | [], _ => []
  | i :: rest, n => n % size i :: digits size rest (n / size i)

private theorem digits_eq (hσ : InRange size σ) {L : List Nat} {n : Nat} (lt : n < countValues size L) :
    digits size L n = L.map σ ↔ n = position size σ L := by
  induction L generalizing n with
  | nil => simpa [digits, position, countValues] using lt
  | cons i rest ih =>
    rw [digits, List.map_cons, List.cons.injEq, ih (pair_lt lt).1, position]
    exact ⟨fun ⟨first, rest⟩ => by rw [← first, ← rest, Nat.mod_add_div], fun e => e ▸ first_digit (hσ i) _⟩

private def width (m : Given) : Nat := (m.rows.getD 0 (.full #[0])).size

private theorem getD_flat {m : Given} (pos : 0 < width m) (same : ∀ row ∈ m.rows, row.size = width m) (n : Nat) :
    m.flat.getD n 0 = (m.rows.getD (n / width m) (.full #[])).toArray.getD (n % width m) 0 := by
  have ⟨length, entry⟩ := flatMap_rows (l := m.rows.toList) (n := width m) (f := (·.toArray.toList))
    (by simpa using same)
  rw [Array.getD_eq_getD_getElem?, ← Array.getElem?_toList, Given.flat, Array.toList_flatMap]
  by_cases lt : n / width m < m.rows.size
  · have := entry _ lt _ (Nat.mod_lt n pos)
    rw [Nat.div_add_mod'] at this
    simp [this, lt]
  · rw [List.getElem?_eq_none (by rw [length]; exact (Nat.le_div_iff_mul_le pos).1 (Nat.not_lt.1 lt))]
    simp [lt, Numerators.toArray]

/-- The network of the numerators. -/
def sparse : Option (Array Given) → Check SparseNetwork
  | none => refuse "this rule needs given weights"
  | some matrices => do
    require (net.sizes.all (0 < ·)) "an index has no value"
    require (∀ m ∈ matrices, m.denominator ≠ 0 ∧ 0 < width m ∧ ∀ row ∈ m.rows, row.size = width m)
      "a matrix has no shape"
    pure { net with
      indices := net.tensors
      entries t :=
        let (m, L) := (matrices.getD (net.array t) ⟨1, #[]⟩, (net.indices t).reverse)
        let (columns, count) := (width m, countValues net.size L)
        cells m.rows fun c j =>
          if j < columns ∧ j + columns * c < count then some (digits net.size L (j + columns * c)).reverse else none }

/-- The output is a multiple of the sparse network's. So what holds of all those holds of it. -/
theorem sparse_sound [IsCharP K 0] {weights : Option (Array Given)} {S : SparseNetwork} (h : net.sparse weights = .ok S)
    {P : (Inputs K → K) → Prop} (multiples : ∀ f s, s ≠ 0 → (∀ x, f x = s * S.output x) → P f) : net.Has weights P := by
  cases weights <;> rw [sparse] at h <;> accepted h
  next matrices =>
  obtain ⟨positive, shapes, rfl⟩ := h
  have positive i : 0 < net.size i := by
    clear multiples shapes; by_cases lt : i < net.sizes.size <;> simp_all [size]
  have ⟨s, ne, e⟩ := net.output_given (K := K) fun m mem => (shapes m mem).1
  refine multiples _ s ne fun x => (e x).trans (congrArg _ ?_)
  simp only [output_withIntegers, output, SparseNetwork.output, SparseNetwork.weight, sumOver_eq_sumOn]
  refine sumOn_congr positive fun σ hσ _ => congrArg (· * _) (product_congr fun t _ => .symm ?_)
  have flat : (matrices.map (·.flat)).getD (net.array t) #[] = (matrices.getD (net.array t) ⟨1, #[]⟩).flat := by
    by_cases lt : net.array t < matrices.size <;> simp [lt, Given.flat]
  have shape : let m := matrices.getD (net.array t) ⟨1, #[]⟩; 0 < width m ∧ ∀ row ∈ m.rows, row.size = width m := by
    by_cases lt : net.array t < matrices.size
    · simpa [lt] using (shapes _ (Array.getElem_mem lt)).2
    · simp [lt, width, Numerators.size]
  simp only [SparseNetwork.tensor, entry, entryOf, flat, getD_flat shape.1 shape.2]
  refine get_cells _ _ fun c j => ?_
  simp only [Option.ite_none_right_eq_some, Option.some.injEq, List.reverse_eq_iff, ← List.map_reverse]
  constructor
  · intro ⟨⟨hj, lt⟩, same⟩
    rw [← (digits_eq hσ lt).1 same]; simp only [first_digit hj, and_self]
  · rintro ⟨rfl, rfl⟩
    rw [Nat.mod_add_div]
    exact ⟨⟨Nat.mod_lt _ shape.1, position_lt hσ _⟩, (digits_eq hσ (position_lt hσ _)).2 rfl⟩

end Cac.TensorNetwork
