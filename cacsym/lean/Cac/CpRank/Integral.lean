import Cac.Nonzeros.OfCircuit
import Cac.Source
import Cac.Tensors.Minor
/-!
# A circuit or a tensor network, as a network of dense integer tensors

With given weights its tensors are their numerators. Otherwise they are seeded, and stand for one point of the weights.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {size : Nat → Nat}

/-- The position of the entry with these values of the indices, if they are in range. -/
private def placeOf (size : Nat → Nat) : (indices key : List Nat) → Option Nat
  | [], [] => some 0
  | i :: indices, v :: key => if v < size i then (placeOf size indices key).map (v + size i * ·) else none
  | _, _ => none

private theorem placeOf_eq {σ : Assignment} (hσ : InRange size σ) (indices key : List Nat) :
    placeOf size indices key = some (position size σ indices) ↔ key = indices.map σ := by
  induction indices generalizing key with
  | nil => cases key <;> simp [placeOf, position]
  | cons i indices ih =>
    obtain _ | ⟨v, key⟩ := key
    · simp [placeOf]
    simp only [placeOf, position, List.map_cons, List.cons.injEq, ← ih,
      Option.ite_none_right_eq_some, Option.map_eq_some_iff]
    constructor
    · intro ⟨lt, _, found, same⟩
      obtain ⟨rfl, rfl⟩ := digits_inj lt (hσ i) same
      exact ⟨rfl, found⟩
    · rintro ⟨rfl, found⟩
      exact ⟨hσ i, _, found, rfl⟩

private def Nonzeros.dense (size : Nat → Nat) (T : Nonzeros Int) : Dense where
  axes := .of size T.indices
  entries := T.entries.foldl (init := .replicate (countValues size T.indices) 0) fun entries (key, x) =>
    match placeOf size T.indices key with
    | some k => entries.modify k (· + x)
    | none => entries

private theorem Nonzeros.get_dense {σ : Assignment} (hσ : InRange size σ) (T : Nonzeros Int) :
    (T.dense size).get σ = T.get (fun z => (z : K)) σ := by
  have lt := position_lt hσ T.indices
  simp only [Dense.get, dense, Axes.offset_of, Nat.zero_add, Nat.one_mul, get, ← placeOf_eq hσ]
  generalize position size σ T.indices = k at lt
  have zero : (((Array.replicate (countValues size T.indices) 0).getD k 0 : Int) : K) = 0 := by
    simp [lt, Ring.intCast_zero]
  rw [← Lean.Grind.AddCommMonoid.zero_add (total ..)]
  conv => rhs; lhs; rw [← zero]
  rw [← Array.size_replicate (n := countValues ..) (v := (0 : Int))] at lt
  clear zero
  generalize Array.replicate .. = entries at lt
  induction T.entries generalizing entries with
  | nil => exact (Semiring.add_zero _).symm
  | cons e rest ih =>
    rw [List.foldl_cons, ih _ (by split <;> simpa), total_cons, ← Semiring.add_assoc]
    congr 1; clear ih
    cases placeOf size T.indices e.1 with
    | none => simp [Semiring.add_zero]
    | some j => by_cases same : j = k <;> simp [same, lt, Array.getElem_modify, Ring.intCast_add, Semiring.add_zero]

/-- The same network with its zeros written out, and with these indices for its variables. -/
private def SparseNetwork.dense (net : SparseNetwork) (variables : Array Nat) : Contraction :=
  ⟨net.sizes, .ofFn fun t : Fin net.indices.size => (net.tensor t).dense net.size, variables⟩

private theorem SparseNetwork.inputs_renamed (net : SparseNetwork) {variables : Array Nat} {name : Nat → Nat}
    (order : ((List.range net.variables.size).map name).Perm (List.range variables.size))
    (same : ∀ i ∈ List.range net.variables.size, variables.getD (name i) 0 = net.index i) (x : Inputs K)
    (σ : Assignment) : (product variables.size fun v => x v (σ (variables.getD v 0))) =
      product net.variables.size fun i => x (name i) (σ (net.index i)) := by
  rw [← productOf_range, ← productOf_range]
  refine (productOf_perm order).symm.trans ?_
  generalize List.range net.variables.size = inputs at same
  induction inputs with
  | nil => rfl
  | cons i rest ih =>
    have ⟨first, same⟩ := List.forall_mem_cons.1 same
    rw [List.map_cons, productOf, productOf, ih same, ← first]

private theorem SparseNetwork.output_dense {net : SparseNetwork} {variables : Array Nat} {name : Nat → Nat}
    (positive : net.sizes.all (0 < ·))
    (order : ((List.range net.variables.size).map name).Perm (List.range variables.size))
    (same : ∀ i ∈ List.range net.variables.size, variables.getD (name i) 0 = net.index i) (x : Inputs K) :
    (net.dense variables).output x = net.output fun i => x (name i) := by
  have positive i : 0 < net.size i := by clear same; by_cases lt : i < net.sizes.size <;> simp_all [size]
  simp only [Contraction.output, output, sumOver_eq_sumOn]
  refine sumOn_congr (size := net.size) positive fun σ hσ _ => congr (congrArg _ ?_) ?_
  · simp only [dense, Array.size_ofFn]
    exact product_congr fun t lt => by simp [lt, Nonzeros.get_dense hσ]
  · exact net.inputs_renamed order same x σ

/-- A matrix of a circuit, and the number of convolutions that hold it. -/
private structure Slot where
  (rows columns uses : Nat)
  topmost : Bool

private def Net.slots (shared : Bool) : Net → (topmost : Bool) → Array Slot
  | input _, _ => #[]
  | conv rows a, topmost => #[⟨rows, a.width, 1, topmost⟩] ++ a.slots shared false
  | pool a b, topmost =>
    let (left, right) := (a.slots shared topmost, b.slots shared topmost)
    if shared then left.zipWith (fun x y => { x with uses := x.uses + y.uses }) right else left ++ right

/-- Only one row of a topmost matrix counts, and it takes the first seeded entries. -/
private def Slot.seeded (slot : Slot) (entries : Nat → Array Int) : Given :=
  let all := entries (if slot.topmost then slot.columns else slot.rows * slot.columns)
  ⟨1, (Array.range slot.rows).map fun row =>
    .full (if slot.topmost then all else all.extract (row * slot.columns) ((row + 1) * slot.columns))⟩

structure Integral where
  network : Contraction
  /-- The number of different arrays among its tensors. -/
  arrays : Nat
  /-- The product of the denominators of all its tensors. Soundness does not need this. -/
  denominator : Nat

/-- `seeded k n` is array `k`, of `n` entries, where no weights are given. -/
def Source.integral (seeded : Nat → Nat → Array Int) : Source → Check Integral
  | tensors net (some matrices) => do
    require (∀ m ∈ matrices, m.denominator ≠ 0) "a denominator is 0"
    limit (matrices.flatMap (·.rows.map (·.size))).sum (2 ^ 27) "weights in a contraction"
    let denominators := (List.range net.tensors.size).map fun t => (matrices[net.array t]?.map (·.denominator)).getD 1
    pure ⟨net.withIntegers (matrices.map (·.flat)), matrices.size, denominators.prod⟩
  | tensors net none => do
    require (∀ t ∈ List.range net.tensors.size, net.array t < net.tensors.size) "an array does not exist"
    let counts := net.firstTensors.map fun t => countValues net.size (net.indices t)
    limit counts.sum (2 ^ 27) "weights in a contraction"
    pure ⟨net.withIntegers (counts.mapIdx seeded), counts.size, 1⟩
  | circuit c => do
    limit (← (circuit c).validate) (2 ^ 14) "inputs in a contraction"
    let slots := c.network.net.slots c.shared true
    limit (slots.map fun slot => slot.uses * slot.rows * slot.columns).sum (2 ^ 27) "weights in a contraction"
    let weights := c.weights.getD (slots.mapIdx fun k slot => slot.seeded (seeded k))
    let (net, inputs) ← { c with weights := some weights }.sparse
    let input := Std.HashMap.ofList c.variables.toList.zipIdx
    let variables := (Array.range inputs).map fun v => net.index (input.getD v v)
    require (net.sizes.all (0 < ·) ∧ net.variables.size = inputs ∧
      ∀ i ∈ List.range net.variables.size, variables.getD (c.variable i) 0 = net.index i)
        "the checker has lost a variable"
    pure ⟨net.dense variables, weights.size,
      (slots.zipWith (fun slot m => m.denominator ^ slot.uses) weights).foldl (· * ·) 1⟩

/-- At the given weights, or else at some point, the function is a multiple of the integer network's. -/
theorem Source.integral_sound [IsCharP K 0] {s : Source} {seeded : Nat → Nat → Array Int} {found : Integral}
    (h : s.integral seeded = .ok found) : found.network.variables.size = s.inputs ∧
    let multiple (f : Inputs K → K) := ∃ k, k ≠ 0 ∧ ∀ x, f x = k * found.network.output x
    (s.weights.isSome → s.Has multiple) ∧ (s.weights = none → ∃ w, multiple (s.output w)) := by
  obtain c | ⟨net, _ | matrices⟩ := s <;> simp only [integral] at h <;> accepted h
  · obtain ⟨_, -, -, -, ⟨net, _⟩, same, ⟨positive, count, read⟩, rfl⟩ := h
    obtain ⟨rfl, t, spells, has⟩ := Circuit.sparse_sound (K := K) same
    generalize hv : Array.map _ (Array.range _) = variables at read ⊢
    have size : variables.size = c.network.net.inputs := by simp [← hv]
    have both := has (P := fun f => (∃ w, f = c.output w) ∧ ∃ k, k ≠ 0 ∧ ∀ x, f x = k * (net.dense variables).output x)
      fun w k ne e => ⟨⟨w, rfl⟩, k, ne, fun x => by
        rw [spells.output, net.output_dense positive
          (by rw [count, size]; exact spells.same.inputs ▸ spells.order) read]
        exact e _⟩
    refine ⟨size, fun given => ?_,
      fun _ => have ⟨⟨w, e⟩, multiple⟩ := both; ⟨w, show ∃ k, _ ∧ ∀ x, c.output w x = _ from e ▸ multiple⟩⟩
    have ⟨weights, (given : c.weights = _)⟩ := Option.isSome_iff_exists.1 given
    simp only [Has, Circuit.Has, given] at both ⊢
    exact both.2
  · obtain ⟨numbered, -, rfl⟩ := h
    refine ⟨rfl, nofun, fun _ => ?_⟩
    rw [net.output_withIntegers]
    exact (net.exists_generic _ fun t lt => numbered t (List.mem_range.2 lt)).imp fun w e =>
      ⟨1, Field.zero_ne_one.symm, fun x => (congrFun e x).trans (Semiring.one_mul _).symm⟩
  · obtain ⟨nonzero, -, rfl⟩ := h
    exact ⟨rfl, fun _ => net.output_given nonzero, nofun⟩

/-- The indices of tensor `t`. -/
def Contraction.indices (c : Contraction) (t : Nat) : List Nat := (c.tensors.getD t default).axes.map (·.1)

/-- `f` is the output of this network with some other tensors, of any entries. -/
def Contraction.SameShape (c : Contraction) (f : Inputs K → K) : Prop :=
  ∃ T : Nat → Assignment → K, (∀ t, DependsOn (T t) (c.indices t)) ∧ ∀ x, f x = sumOver c.size c.sizes.size fun σ =>
    product c.tensors.size (T · σ) * product c.variables.size fun v => x v (σ (c.index v))

/-- At all weights, the function has the shape of the integer network. -/
theorem Source.integral_shape [IsCharP K 0] {s : Source} {seeded : Nat → Nat → Array Int} {found : Integral}
    (h : s.integral seeded = .ok found) : s.Has (found.network.SameShape (K := K)) := by
  have axes size L stride : (Axes.of size L stride).map (·.1) = L := by
    induction L generalizing stride <;> simp [Axes.of, *]
  have tensors (net : TensorNetwork) weights arrays : net.Has weights ((net.withIntegers arrays).SameShape (K := K)) :=
    (net.has_of_forall (P := fun _ : Inputs K → K => True) fun _ => trivial).mono fun A _ =>
      ⟨net.entry A, fun t σ τ same => congrArg (A _) (position_congr fun i mem => same i (by
        by_cases lt : t < net.tensors.size
        · simpa [Contraction.indices, TensorNetwork.withIntegers, lt, axes] using mem
        · simp [TensorNetwork.indices, lt] at mem)),
        fun _ => by simp only [TensorNetwork.withIntegers, Array.size_ofFn]; rfl⟩
  obtain c | ⟨net, _ | matrices⟩ := s <;> simp only [integral] at h <;> accepted h
  · obtain ⟨_, -, -, -, ⟨net, _⟩, same, ⟨-, count, read⟩, rfl⟩ := h
    obtain rfl := (Circuit.sparse_sound (K := K) same).1
    have ⟨t, spells, shape⟩ := Circuit.sparse_shape (K := K) same
    generalize hv : Array.map _ (Array.range _) = variables at read ⊢
    have size : variables.size = c.network.net.inputs := by simp [← hv]
    refine Circuit.Has.always fun w => ?_
    have ⟨T, reads, e⟩ := shape w
    refine ⟨T, fun k => (reads k).mono fun i mem => ?_, fun x => ((congrFun (spells.output w) x).trans (e _)).trans ?_⟩
    · by_cases lt : k < net.indices.size
      · simpa [Contraction.indices, SparseNetwork.dense, Nonzeros.dense, SparseNetwork.tensor, lt, axes] using mem
      · simp [lt] at mem
    · exact sumOver_congr (fun _ _ => rfl) fun σ _ => congr (by simp [SparseNetwork.dense])
        (net.inputs_renamed (by rw [count, size]; exact spells.same.inputs ▸ spells.order) read x σ).symm
  all_goals obtain ⟨-, -, rfl⟩ := h; exact tensors ..

end Cac
