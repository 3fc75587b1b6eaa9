import Cac.Sparse.Rank
import Cac.Tensors.Integers
import Cac.Tensors.Plan
/-!
# `contraction_minor`: the rank of a network of integer tensors

Contract all but the variables' indices. What is left is a matrix, with a row for each value of the indices that
the row variables read, and a column for each of the others'. An index that both sides read makes it block diagonal.
Each row and column of the matricization is a combination of the matrix's, and unit vectors as inputs give it back.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {F K : Type} [Field F] [Field K] {p R : Nat} {rows : Nat → Bool}

/-- A tensor network with integer entries. -/
structure Contraction where
  sizes : Array Nat
  tensors : Array Dense
  variables : Array Nat

namespace Contraction
variable (c : Contraction)

def size (i : Nat) : Nat := c.sizes.getD i 1

def index (v : Nat) : Nat := c.variables.getD v 0

def output (x : Inputs F) : F :=
  sumOver c.size c.sizes.size fun σ => (product c.tensors.size fun t => (c.tensors.getD t default).get σ) *
    product c.variables.size fun v => x v (σ (c.index v))

/-- The indices that the variables on one side read, but for those with one value. -/
def ends (side : Bool) (rows : Nat → Bool) : List Nat :=
  ((List.range c.variables.size).filter fun v => rows v = side ∧ c.size (c.index v) ≠ 1).map c.index |>.eraseDups

/-- `D`, which has the indices `kept`, with a row for each position of `down` and a column for each of `across`. -/
def matricize (p : Nat) (D : Dense) (kept down across : List Nat) : Sparse :=
  let places := D.axes.offsets c.size kept
  let (is, js) := ((Axes.of c.size down).offsets c.size kept, (Axes.of c.size across).offsets c.size kept)
  (List.range (countValues c.size kept)).filterMap fun k =>
    Entry.reduced p (is.getD k 0) (js.getD k 0) (D.entries.getD (D.start + places.getD k 0) 0)

/-- The rank of the matricization modulo the prime `p`, or the exact one if `p = 0`. -/
def rank (p : Nat) (rows : Nat → Bool) (order : Array (Nat × Nat)) : Check Nat := do
  require (c.sizes.all (0 < ·)) "an index has no value"
  let (plan, kept) := Plan.ofOrder c.size c.sizes.size c.tensors c.variables order
  limit (countValues c.size kept) (2 ^ 27) "entries in a tensor"
  let D ← plan.contract p c.size c.sizes.size c.tensors kept
  let (down, across) := (c.ends true rows, c.ends false rows)
  require (∀ i ∈ down ++ across, i ∈ kept) "the checker has summed a variable's index"
  (c.matricize p D kept down across).rank p

variable {c} {σ τ : Assignment}

private theorem pair_matricize [IsCharP F p] {D : Dense} {kept down across : List Nat} (positive : ∀ i, 0 < c.size i)
    (distinct : kept.Nodup) (within : D.axes.Within c.size kept) (inside : ∀ i ∈ down ++ across, i ∈ kept)
    (t : Nat → Nat → F) : (c.matricize p D kept down across).pair t =
      sumOn c.size kept (fun σ => D.get σ * t (position c.size σ down) (position c.size σ across)) fun _ => 0 := by
  simp only [matricize, Sparse.pair, total_filterMap, Entry.reduced_elim, total_range]
  refine (sumOn_position distinct positive _).symm.trans (sumOn_congr positive fun σ hσ _ => ?_)
  have lookup {L} (sub : ∀ i ∈ L, i ∈ kept) :=
    (Axes.within_of (stride := 1).2 fun i hi => .inr (sub i hi)).offset_lookup distinct hσ
  have ⟨rows, columns⟩ := List.forall_mem_append.1 inside
  simp only [← lookup rows, ← lookup columns, ← within.offset_lookup distinct hσ, Axes.offset_of, Nat.one_mul,
    Dense.get]

/-- The product of the inputs on one side. -/
private def inputs (c : Contraction) (side : Bool) (rows : Nat → Bool) (x : Inputs F) (σ : Assignment) : F :=
  productOn side rows c.variables.size fun v => x v (σ (c.index v))

private theorem mem_ends {side : Bool} {i : Nat} :
    i ∈ c.ends side rows ↔ ∃ v, (v < c.variables.size ∧ rows v = side ∧ c.size (c.index v) ≠ 1) ∧ c.index v = i := by
  simp [ends]

private theorem inputs_congr {side : Bool} (hσ : InRange c.size σ) (hτ : InRange c.size τ)
    (same : ∀ i ∈ c.ends side rows, σ i = τ i) (x : Inputs F) : c.inputs side rows x σ = c.inputs side rows x τ :=
  product_congr fun v hv => ite_congr rfl (fun on => congrArg _ <|
    if one : c.size (c.index v) = 1 then by have := hσ (c.index v); have := hτ (c.index v); omega
    else same _ (mem_ends.2 ⟨v, ⟨hv, on, one⟩, rfl⟩)) fun _ => rfl

/-- One side's inputs are a function of its position, and every unit vector is a multiple of such a function. -/
private theorem exists_side (c : Contraction) (side : Bool) (rows : Nat → Bool) : ∃ P : Inputs F → Nat → F,
    (∀ x σ, InRange c.size σ → c.inputs side rows x σ = P x (position c.size σ (c.ends side rows))) ∧
    ∀ i, ∃ (s : F) (x : Inputs F), ∀ σ, InRange c.size σ →
      unit i (position c.size σ (c.ends side rows)) = s * c.inputs side rows x σ := by
  let place σ := position c.size σ (c.ends side rows)
  refine ⟨fun x i => c.inputs side rows x (Classical.epsilon fun τ => InRange c.size τ ∧ place τ = i),
    fun x σ hσ => ?_, fun i => ?_⟩
  · have ⟨hτ, same⟩ := Classical.epsilon_spec (p := fun τ => InRange c.size τ ∧ place τ = place σ) ⟨σ, hσ, rfl⟩
    exact inputs_congr hσ hτ (position_inj hσ hτ same.symm) x
  by_cases reached : ∃ τ, InRange c.size τ ∧ place τ = i
  · obtain ⟨τ, hτ, rfl⟩ := reached
    refine ⟨1, fun v => unit (τ (c.index v)), fun σ hσ => ?_⟩
    rw [Semiring.one_mul, unit]; split
    next same =>
      rw [inputs_congr hσ hτ (position_inj hσ hτ same)]
      exact (product_eq_one fun _ _ => by simp [unit]).symm
    next differ =>
      have ⟨j, mem, ne⟩ : ∃ j ∈ c.ends side rows, σ j ≠ τ j := by simpa using mt position_congr differ
      obtain ⟨v, ⟨hv, on, _⟩, rfl⟩ := mem_ends.1 mem
      exact (product_eq_zero.2 ⟨v, hv, by simp [on, unit, ne]⟩).symm
  · exact ⟨0, fun _ _ => 0, fun σ hσ => (if_neg fun e => reached ⟨σ, hσ, e⟩).trans (Semiring.zero_mul _).symm⟩

theorem rank_sound [IsCharP F p] {order : Array (Nat × Nat)} (h : c.rank p rows order = .ok R) :
    HasRank (split rows (c.output (F := F))) R := by
  unfold rank at h; accepted h
  obtain ⟨positive, -, D, contracted, inside, rank⟩ := h
  have positive i : 0 < c.size i := by
    by_cases lt : i < c.sizes.size <;> simp_all [size]
  have ⟨distinct, within, contracted⟩ := Plan.contract_sound (F := F) positive contracted
  have pair := pair_matricize (F := F) (p := p) positive distinct within inside
  have value (a b : Inputs F) := contracted (fun σ => c.inputs true rows a σ * c.inputs false rows b σ)
    fun σ τ hσ hτ same => by
      rw [inputs_congr hσ hτ fun i hi => same i (inside i (List.mem_append_left _ hi)),
        inputs_congr hσ hτ fun i hi => same i (inside i (List.mem_append_right _ hi))]
  have value (a b : Inputs F) : split rows c.output a b = _ := .trans (by simp only [split, output, product_split]; rfl)
    (value a b)
  have ⟨P, down, unitRow⟩ := c.exists_side (F := F) true rows
  have ⟨Q, across, unitColumn⟩ := c.exists_side (F := F) false rows
  refine (Sparse.rank_sound rank).of_below (fun Z low => ?_) (Sparse.rankBelow P Q fun a b => ?_)
  · have ⟨s, unitRow⟩ := Classical.skolem.1 unitRow
    have ⟨a, unitRow⟩ := Classical.skolem.1 unitRow
    refine (RankBelow.of_rows (M := fun b i => s i * split rows c.output (a i) b) (fun j => ?_) Z
      (RankBelow.of_rows (fun i => ⟨s i, a i, fun _ => rfl⟩) Z low).transpose).transpose
    have ⟨s', b, unitColumn⟩ := unitColumn j
    refine ⟨s', b, fun i => (pair _).trans ?_⟩
    rw [value, mul_sumOn, mul_sumOn]
    exact sumOn_congr positive fun σ hσ _ => by rw [unitRow i σ hσ, unitColumn σ hσ]; ac_rfl
  · rw [value, pair]
    exact sumOn_congr positive fun σ hσ _ => by rw [down a σ hσ, across b σ hσ]

theorem sameInteger (c : Contraction) {x : Inputs F} {y : Inputs K} (same : ∀ i j, SameInteger (x i j) (y i j)) :
    SameInteger (c.output x) (c.output y) :=
  .sumOver fun _ => (SameInteger.product (fun _ => .cast _) _).mul (.product (fun _ => same _ _) _)

/-- A rank that is exact, or found modulo a prime, bounds the rank over `K`. -/
theorem rankGE [IsCharP K 0] {order : Array (Nat × Nat)} (prime : p = 0 ∨ isPrime p)
    (h : c.rank p rows order = .ok R) : RankGE (split rows (c.output (F := K))) R :=
  rankGE_of_modulo (fun _ _ => c.output) prime (fun _ _ _ => (rank_sound h).1) fun _ _ _ _ => c.sameInteger

end Contraction
end Cac
