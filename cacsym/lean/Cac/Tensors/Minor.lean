import Cac.Tables.Tree
import Cac.Tensors.Evidence
import Cac.Tensors.Generic
import Cac.Tensors.Part
/-!
# The rule `contraction`

With given weights, the network is a multiple of the one with their numerators. A witness with smaller sizes is the
network at arrays that are padded with zeros, and `generic_rank` carries its rank to almost all.
-/
namespace Cac.TensorNetwork
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {rows : Nat → Bool} {R : Nat} (net : TensorNetwork)

/-- The network with these arrays of integers. -/
def withIntegers (arrays : Array (Array Int)) : Contraction where
  sizes := net.sizes
  variables := net.variables
  tensors := .ofFn fun t : Fin net.tensors.size =>
    { entries := arrays.getD (net.array t) #[], axes := .of net.size (net.indices t).reverse }

theorem output_withIntegers (arrays : Array (Array Int)) :
    (net.withIntegers arrays).output = net.output fun k i => (entryOf arrays k i : K) := by
  funext x
  simp only [Contraction.output, withIntegers, Array.size_ofFn]
  refine sumOver_congr (fun _ _ => rfl) fun σ _ => congrArg (· * _) (product_congr fun t ht => ?_)
  simp [Dense.get, ht, entry, entryOf, Axes.offset_of]

/-! ## Given weights -/

def _root_.Cac.Given.flat (m : Given) : Array Int := m.rows.flatMap (·.toArray)

theorem output_given [IsCharP K 0] {matrices : Array Given} (nonzero : ∀ m ∈ matrices, m.denominator ≠ 0) :
    ∃ s : K, s ≠ 0 ∧
      ∀ x, net.output (givenArrays matrices) x = s * (net.withIntegers (matrices.map (·.flat))).output x := by
  let scale k : K := (((matrices.getD k ⟨1, #[]⟩).denominator : Int) : K)⁻¹
  have entries k i : givenArrays matrices k i = scale k * (entryOf (matrices.map (·.flat)) k i : K) := by
    have flat (m : Given) : m.entries = m.flat.toList.map fun x : Int => (x : K) / (m.denominator : Int) := by
      simp [Given.entries, Given.flat, List.map_flatMap]
    have : (matrices.map (·.flat)).getD k #[] = (matrices.getD k ⟨1, #[]⟩).flat := by
      by_cases lt : k < matrices.size <;> simp [lt, Given.flat]
    rw [givenArrays, flat, entryOf, this, List.getD_eq_getElem?_getD, List.getElem?_map, Array.getElem?_toList,
      Array.getD_eq_getD_getElem? (i := i)]
    cases (matrices.getD k ⟨1, #[]⟩).flat[i]?
    · exact ((congrArg _ Ring.intCast_zero).trans (Semiring.mul_zero _)).symm
    · exact (Field.div_eq_mul_inv ..).trans (Lean.Grind.CommSemiring.mul_comm ..)
  refine ⟨product net.tensors.size fun t => scale (net.array t), fun zero => ?_, fun x => ?_⟩
  · have ⟨t, _, zero⟩ := product_eq_zero.1 zero
    have := (IsCharP.intCast_eq_zero_iff 0 _).1 (Field.inv_eq_zero_iff.1 zero)
    by_cases lt : net.array t < matrices.size <;> simp [lt] at this
    exact nonzero _ (Array.getElem_mem lt) this
  · simp only [output_withIntegers, output, entry, entries, product_mul, mul_sumOver, Semiring.mul_assoc]

/-! ## A witness with smaller sizes -/

/-- The array `a`, padded with zeros. Each axis is a pair of its new size and its old one. -/
private def padded : (axes : List (Nat × Nat)) → (a : Nat → K) → Nat → K
  | [], a, _ => a 0
  | (new, old) :: rest, a, i => if i % new < old then padded rest (fun j => a (i % new + old * j)) (i / new) else 0

private theorem padded_position {size small : Nat → Nat} {σ : Assignment} {L : List Nat} (h : ∀ i ∈ L, σ i < size i)
    (a : Nat → K) : padded (L.map fun i => (size i, small i)) a (position size σ L) =
      if ∀ i ∈ L, σ i < small i then a (position small σ L) else 0 := by
  induction L generalizing a with
  | nil => exact (if_pos nofun).symm
  | cons i rest ih =>
    have ⟨first, h⟩ := List.forall_mem_cons.1 h
    simp only [List.map_cons, padded, position, first_digit first, ih h, List.forall_mem_cons]
    by_cases σ i < small i <;> simp only [*, true_and, false_and, if_true, if_false]

/-- The axes of tensor `t`, the last one first, each with its size in `net` and in `sizes`. -/
def axesIn (sizes : Array Nat) (t : Nat) : List (Nat × Nat) :=
  (net.indices t).reverse.map fun i => (net.size i, sizes.getD i 1)

/-- The `sizes` are no larger, and keep one shape for each array `k`, that of tensor `first k`. -/
def Shrinks (sizes : Array Nat) (first : Nat → Nat) (used : Std.HashSet Nat) : Prop :=
  sizes.size = net.sizes.size ∧ (∀ i ∈ List.range net.sizes.size, sizes.getD i 1 ≤ net.size i ∧ used.contains i) ∧
    ∀ t ∈ List.range net.tensors.size, net.array t < net.tensors.size ∧
      net.axesIn sizes (first (net.array t)) = net.axesIn sizes t ∧ ∀ i ∈ net.indices t, i < net.sizes.size
  deriving Decidable

def used : Std.HashSet Nat := .ofList ((List.range net.tensors.size).flatMap net.indices)

theorem almostAll_of_smaller [IsCharP K 0] {sizes : Array Nat} {first : Nat → Nat} {A : Nat → Nat → K}
    (shrinks : net.Shrinks sizes first net.used) (rank : RankGE (split rows ({ net with sizes }.output A)) R) :
    AlmostAll fun w : Nat → K => RankGE (split rows (net.output (net.genericArrays w))) R := by
  simp only [Shrinks, used, List.mem_range, Std.HashSet.contains_ofList, List.contains_iff_mem, List.mem_flatMap]
    at shrinks
  have ⟨count, indices, tensors⟩ := shrinks
  let W k := padded (net.axesIn sizes (first k)) (A k)
  have entry {σ : Assignment} (hσ : ∀ i < net.sizes.size, σ i < net.size i) {t} (ht : t < net.tensors.size) :
      net.entry W t σ =
        if ∀ i ∈ (net.indices t).reverse, σ i < sizes.getD i 1 then { net with sizes }.entry A t σ else 0 := by
    simp only [TensorNetwork.entry, W, (tensors t ht).2.1]
    exact padded_position (fun i hi => hσ i ((tensors t ht).2.2 i (List.mem_reverse.1 hi))) _
  refine net.almostAll_rankGE (A := W) (fun t ht => (tensors t ht).1) (cast ?_ rank)
  congr 2; funext x
  refine .trans ?_ (sumOver_window (size' := (sizes.getD · 1)) (fun _ => 0)
    (fun i hi => by simpa only [Nat.zero_add] using (indices i hi).1) fun σ hσ i hi outside => ?_).symm
  · simp only [output, count, ite_self, Nat.zero_add]
    refine sumOver_congr (fun _ _ => rfl) fun σ hσ => congrArg (· * _) (product_congr fun t ht => ?_)
    rw [entry (fun i hi => Nat.lt_of_lt_of_le (hσ i hi) (indices i hi).1) ht, if_pos]
    exact fun i hi => hσ i ((tensors t ht).2.2 i (List.mem_reverse.1 hi))
  · have ⟨t, ht, mem⟩ := (indices i hi).2
    have zero := (entry hσ ht).trans (if_neg fun all => by have := all i (List.mem_reverse.2 mem); omega)
    rw [product_eq_zero (n := net.tensors.size).2 ⟨t, ht, zero⟩, Semiring.zero_mul]

/-! ## The rule -/

/-- The first tensor of each array, if those are numbered by first use. -/
def firstTensors : Array Nat :=
  (List.range net.tensors.size).foldl (fun found t => if net.array t = found.size then found.push t else found) #[]

/-- The rank of the part of `c` that the evidence names. There are `arrays` arrays before the probes'. -/
def _root_.Cac.Minor.rank (minor : Minor) (c : Contraction) (arrays : Nat) (rows : Nat → Bool) : Check Nat := do
  require (minor.modulus.all isPrime) "modulus: expected a prime below 2^24"
  let starts :=
    minor.fixed.foldl (fun starts (v, value) => starts.setIfInBounds (c.index v) value) (c.sizes.map fun _ => 0)
  let part ← c.narrow starts (minor.fixed.foldl (fun sizes (v, _) => sizes.setIfInBounds (c.index v) 1) c.sizes)
  let part ← part.probes <| minor.probes.mapIdx fun k (v, count) =>
    let size := c.size (c.index v)
    ⟨v, count, minor.seeded (arrays + k) (count * size), starts.getD (c.index v) 0, size⟩
  part.rank (minor.modulus.getD 0) rows minor.order

private theorem rank_sound [IsCharP K 0] {minor : Minor} {c : Contraction} {arrays : Nat}
    (h : minor.rank c arrays rows = .ok R) : RankGE (split rows (c.output (F := K))) R := by
  unfold Minor.rank at h; accepted h
  have ⟨prime, _, narrowed, _, probed, rank⟩ := h
  refine ((Contraction.rankGE ?_ rank).of_below (Contraction.probes_sound probed)).of_below
    (Contraction.narrow_sound narrowed)
  revert prime; cases minor.modulus <;> simp +contextual

def _root_.Cac.Minor.lossless (minor : Minor) : Bool :=
  minor.modulus.isNone && minor.fixed.isEmpty && minor.probes.isEmpty

def minor (rows : Nat → Bool) (minor : Minor) : Option (Array Given) → Check Nat
  | some matrices => do
    require (∀ m ∈ matrices, m.denominator ≠ 0) "a denominator is 0"
    limit (matrices.flatMap (·.rows.map (·.size))).sum (2 ^ 27) "weights in a contraction"
    let c := net.withIntegers (matrices.map (·.flat))
    if minor.lossless then c.rank 0 rows minor.order else minor.rank c matrices.size rows
  | none => do
    let (sizes, first) := (minor.sizes.getD net.sizes, net.firstTensors)
    require (net.Shrinks sizes (first.getD · 0) net.used) "sizes: expected none larger, and one shape for each array"
    let small := { net with sizes }
    let counts := first.map fun t => countValues small.size (net.indices t)
    limit counts.sum (2 ^ 27) "weights in a contraction"
    minor.rank (small.withIntegers (counts.mapIdx minor.seeded)) first.size rows

/-- The rank is a lower bound. That of a lossless contraction of given weights is an upper bound too. -/
theorem contraction_minor [IsCharP K 0] {minor : Minor} {weights : Option (Array Given)}
    (h : net.minor rows minor weights = .ok R) : net.Has weights fun f : Inputs K → K =>
      RankGE (split rows f) R ∧ (weights.isSome ∧ minor.lossless → RankLE (split rows f) R) := by
  cases weights <;> rw [TensorNetwork.minor] at h <;> accepted h
  · have ⟨shrinks, _, rank⟩ := h
    exact (net.almostAll_of_smaller shrinks (output_withIntegers (K := K) .. ▸ rank_sound rank)).mono
      fun _ rank => ⟨rank, nofun⟩
  · have ⟨nonzero, _, rank⟩ := h
    have ⟨s, ne, e⟩ := net.output_given (K := K) nonzero
    split at rank
    · have ⟨atLeast, atMost⟩ := Contraction.rank_sound (F := K) rank
      exact ⟨atLeast.of_multiple ne e, fun _ => rankBelow_of_multiple e _ atMost⟩
    · exact ⟨(rank_sound rank).of_multiple ne e, fun lossless => absurd lossless.2 ‹_›⟩

end Cac.TensorNetwork
