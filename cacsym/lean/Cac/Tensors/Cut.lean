import Cac.Algebra.Powers
import Cac.Tensors.Products
import Cac.Tensors.Sums
import Std.Data.HashSet
/-!
# `cut_bound` on a tensor network

The summand is a function of the row side's indices and inputs, times one of the column side's. Sum over one
index at a time. An index that only one side touches goes into that side's factor. One that both touch
multiplies the number of products by its size.
-/
namespace Cac
open Lean.Grind (Field Semiring)
variable {K α β : Type} [Field K] {row column : Nat → Bool} {size : Nat → Nat} {n Z : Nat}

/-- `f` depends only on the indices that are `touched`. -/
def Reads {γ : Type} (touched : Nat → Bool) (f : Assignment → γ) : Prop :=
  ∀ σ τ, (∀ i, touched i → σ i = τ i) → f σ = f τ

theorem Reads.set {γ : Type} {f : Assignment → γ} (h : Reads row f) (i value : Nat) :
    Reads row fun σ => f (σ.set i value) :=
  fun σ τ same => h _ _ fun j hj => by simp only [Assignment.set, same j hj]

/-- `F` is a sum of `Z` products, each of a factor on the row side and one on the column side. -/
def Separated (row column : Nat → Bool) (Z : Nat) (F : Assignment → α → β → K) : Prop :=
  ∃ (f : Nat → Assignment → α → K) (g : Nat → Assignment → β → K),
    (∀ z, Reads row (f z)) ∧ (∀ z, Reads column (g z)) ∧ ∀ σ a b, F σ a b = sum Z fun z => f z σ a * g z σ b

variable {F : Assignment → α → β → K}

theorem Separated.transpose : Separated row column Z F → Separated column row Z fun σ b a => F σ a b
  | ⟨f, g, hf, hg, e⟩ => ⟨g, f, hg, hf, fun σ b a => (e σ a b).trans (sum_congr fun _ _ => by ac_rfl)⟩

/-- Sum over an index that the column side does not touch. -/
theorem Separated.sum_free {i : Nat} (free : column i = false) (k : Nat) :
    Separated row column Z F → Separated row column Z fun σ a b => sum k fun v => F (σ.set i v) a b
  | ⟨f, g, hf, hg, e⟩ => by
    refine ⟨fun z σ a => sum k fun v => 1 * f z (σ.set i v) a, g, fun z σ τ same => ?_, hg, fun σ a b => ?_⟩
    · simp only [fun v => (hf z).set i v σ τ same]
    · have fixed z v : g z (σ.set i v) = g z σ := hg z _ _ fun j hj => if_neg fun e => by simp [e, free] at hj
      exact (sum_congr fun v _ => by simp only [e, fixed, Semiring.one_mul]).trans (sum_assoc ..)

/-- Sum over any index, at the cost of its size. -/
theorem Separated.sum_cut (i k : Nat) :
    Separated row column Z F → Separated row column (k * Z) fun σ a b => sum k fun v => F (σ.set i v) a b
  | ⟨f, g, hf, hg, e⟩ => ⟨fun z σ => f (z % Z) (σ.set i (z / Z)), fun z σ => g (z % Z) (σ.set i (z / Z)),
    fun _ => (hf _).set _ _, fun _ => (hg _).set _ _, fun σ a b => by simp only [e]; exact sum_pairs ..⟩

/-- `cost` times the sizes of those of the first `n` indices that both sides touch. -/
def cutCost (size : Nat → Nat) (row column : Nat → Bool) : (n : Nat) → (cost : Powers) → Powers
  | 0, cost => cost
  | n + 1, cost => cutCost size row column n (if row n && column n then cost.times (size n) 1 else cost)

theorem Separated.rankLE {cost : Powers} (h : Separated row column cost.value F) :
    RankLE (fun a b => sumOver size n (F · a b)) (cutCost size row column n cost).value := by
  induction n generalizing cost F with
  | zero => have ⟨_, _, _, _, e⟩ := h; exact ⟨_, _, e _⟩
  | succ n ih =>
    refine ih (F := fun σ a b => sum (size n) fun v => F (σ.set n v) a b) ?_
    cases onRow : row n
    · exact (h.transpose.sum_free onRow _).transpose
    cases onColumn : column n
    · exact h.sum_free onColumn _
    · simpa using h.sum_cut n (size n)

namespace TensorNetwork
variable (net : TensorNetwork)

/-- The indices of the tensors and the variables on one side. -/
def touchedBy (side : Bool) (sides rows : Nat → Bool) : List Nat :=
  ((List.range net.tensors.size).filter (sides · = side)).flatMap net.indices ++
    ((List.range net.variables.size).filter (rows · = side)).map net.index

/-- The cost of the cut that puts the tensors `sides` with the variables `rows`. -/
def cut (sides rows : Nat → Bool) : Powers :=
  let row := Std.HashSet.ofList (net.touchedBy true sides rows)
  let column := Std.HashSet.ofList (net.touchedBy false sides rows)
  cutCost net.size row.contains column.contains net.sizes.size []

/-- At all weights, the rank is at most the cost of any cut. -/
theorem cut_bound (sides rows : Nat → Bool) (A : Nat → Nat → K) :
    RankLE (split rows (net.output A)) (net.cut sides rows).value := by
  let factor side (σ : Assignment) (x : Inputs K) : K :=
    productOn side sides net.tensors.size (net.entry A · σ) *
      productOn side rows net.variables.size fun v => x v (σ (net.index v))
  have reads side : Reads (Std.HashSet.ofList (net.touchedBy side sides rows)).contains (factor side) := by
    intro σ τ same
    simp only [Std.HashSet.contains_ofList, List.contains_iff_mem, touchedBy, List.mem_append, List.mem_flatMap,
      List.mem_map, List.mem_filter, List.mem_range, decide_eq_true_eq] at same
    funext x
    simp only [factor]
    congr 1 <;> refine product_congr fun k hk => ite_congr rfl (fun on => ?_) fun _ => rfl
    · simp only [entry, position_congr fun i hi => same i (.inl ⟨k, ⟨hk, on⟩, List.mem_reverse.1 hi⟩)]
    · simp only [same _ (.inr ⟨k, ⟨hk, on⟩, rfl⟩)]
  refine Separated.rankLE (cost := []) ⟨fun _ => factor true, fun _ => factor false, fun _ => reads true,
    fun _ => reads false, fun σ a b => ?_⟩
  have tensors := product_sides (n := net.tensors.size) sides (net.entry A · σ) (net.entry A · σ)
  simp only [ite_self] at tensors
  simp only [product_split, tensors, Powers.value_nil, sum, factor, Lean.Grind.AddCommMonoid.zero_add]
  ac_rfl

end Cac.TensorNetwork
