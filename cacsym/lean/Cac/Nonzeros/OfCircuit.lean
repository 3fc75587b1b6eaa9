import Cac.Nonzeros.Cells
import Cac.Tables.Circuit
import Cac.Tables.Given
/-!
# A circuit with given weights is a tensor network

The tensors are the convolutions in pre-order, and index `k` is that of the columns of convolution `k`. The indices
below one child of a pool do not occur below the other, so the sum over all of them splits as the circuit does.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {y : Nat} {A : Nat → Nat → Nat → Nat → K} {size : Nat → Nat}

/-- A convolution. Its rows have the index `above`, but a topmost one has none. -/
structure Convolution where
  above : Option Nat
  index : Nat
  width : Nat
  matrix : Nat
  deriving Inhabited

namespace Tree

/-- The convolutions, numbered from `k`, of a tree whose channels have the index `above`. -/
private def convolutions : Tree → (above : Option Nat) → (k : Nat) → List Convolution
  | input _ _, _, _ => []
  | conv _ notes a, above, k => ⟨above, k, a.net.width, notes.matrix⟩ :: a.convolutions k (k + 1)
  | pool _ a b, above, k => a.convolutions above k ++ b.convolutions above (k + (a.convolutions above k).length)

/-- The index that each input reads. -/
private def ends : Tree → (above : Option Nat) → (k : Nat) → List (Option Nat)
  | input _ _, above, _ => [above]
  | conv _ _ a, _, k => a.ends k (k + 1)
  | pool _ a b, above, k => a.ends above k ++ b.ends above (k + (a.convolutions above k).length)

private def width : Tree → Nat
  | input size _ => size
  | conv rows _ _ => rows
  | pool _ a b => min a.width b.width

/-- Both lists at once, in linear time. -/
private def layOut : Tree → Option Nat → Array Convolution × Array (Option Nat) → Array Convolution × Array (Option Nat)
  | input _ _, above, (found, ends) => (found, ends.push above)
  | conv _ notes a, above, (found, ends) => a.layOut found.size
    (found.push ⟨above, found.size, a.width, notes.matrix⟩, ends)
  | pool _ a b, above, done => b.layOut above (a.layOut above done)

private theorem layOut_eq (t : Tree) (above : Option Nat) (found : Array Convolution) (ends : Array (Option Nat)) :
    t.layOut above (found, ends) = (found ++ t.convolutions above found.size, ends ++ t.ends above found.size) := by
  have width (t : Tree) : t.width = t.net.width := by induction t <;> simp only [Tree.width, net, Net.width, *]
  induction t generalizing above found ends <;> simp only [layOut, convolutions, Tree.ends, *] <;>
    simp [← Array.toList_inj, Array.size_eq_length_toList, -Array.length_toList]

private theorem layOut_root (t : Tree) :
    t.layOut none (#[], #[]) = ((t.convolutions none 0).toArray, (t.ends none 0).toArray) := by simp [layOut_eq]

private theorem length_ends (t : Tree) (above : Option Nat) (k : Nat) : (t.ends above k).length = t.net.inputs := by
  induction t generalizing above k <;> simp [ends, net, Net.inputs, *]

/-- The channel that an index picks. At the top it is `y`. -/
private def channel (y : Nat) (above : Option Nat) (σ : Assignment) : Nat := above.elim y σ

/-- `Tree.eval`, where convolution `k` has the matrix `A k m` if it notes `matrix := m`. -/
private def evalWith (A : Nat → Nat → Nat → Nat → K) : Tree → (above : Option Nat) → (k c : Nat) → Inputs K → K
  | input _ _, _, _, c, x => x 0 c
  | conv _ notes a, _, k, c, x => sum a.net.width fun j => A k notes.matrix c j * a.evalWith A k (k + 1) j x
  | pool _ a b, above, k, c, x =>
    a.evalWith A above k c x * b.evalWith A above (k + (a.convolutions above k).length) c (drop a.net.inputs x)

/-- Any weights are matrices of this kind. -/
private theorem exists_matrices (shared : Bool) (t : Tree) (above : Option Nat) (k : Nat) (w : Nat → K) :
    ∃ B : Nat → Nat → Nat → K, ∀ A : Nat → Nat → Nat → Nat → K,
      (∀ i m, k ≤ i → i < k + (t.convolutions above k).length → A i m = B i) →
        t.evalWith A above k = t.net.eval shared w := by
  induction t generalizing above k w with
  | input => exact ⟨fun _ _ _ => 0, fun _ _ => rfl⟩
  | conv rows notes a ih =>
    have ⟨B, below⟩ := ih k (k + 1) (drop (rows * a.net.width) w)
    refine ⟨fun i => if i = k then fun c j => w (c * a.net.width + j) else B i, fun A same => ?_⟩
    simp only [convolutions, List.length_cons] at same
    funext c x
    rw [evalWith, below A fun i m _ _ => (same i m (by omega) (by omega)).trans (if_neg (by omega)),
      same k _ (by omega) (by omega), if_pos rfl]
    rfl
  | pool notes a b left right =>
    have ⟨B, left⟩ := left above k w
    have ⟨C, right⟩ := right above (k + (a.convolutions above k).length) (if shared then w else drop a.net.weights w)
    refine ⟨fun i => if i < k + (a.convolutions above k).length then B i else C i, fun A same => ?_⟩
    simp only [convolutions, List.length_append] at same
    funext c x
    rw [evalWith, left A fun i m _ _ => (same i m (by omega) (by omega)).trans (if_pos (by omega)),
      right A fun i m _ _ => (same i m (by omega) (by omega)).trans (if_neg (by omega))]
    rfl

/-- One term of the sum over all the indices. -/
private def term (A : Nat → Nat → Nat → Nat → K) (y : Nat) (found : List Convolution) (ends : List (Option Nat))
    (x : Inputs K) (σ : Assignment) : K :=
  (productOf found fun c => A c.index c.matrix (channel y c.above σ) (σ c.index)) *
    product ends.length fun v => x v (channel y (ends.getD v none) σ)

private theorem term_append (ours theirs : List Convolution) (left right : List (Option Nat)) (x : Inputs K) :
    term A y (ours ++ theirs) (left ++ right) x =
      fun σ => term A y ours left x σ * term A y theirs right (drop left.length x) σ := by
  funext σ
  simp only [term, productOf_append, List.length_append, product_add_factors]
  rw [product_congr (n := left.length) (g := fun v => x v (channel y (left.getD v none) σ)) fun v lt => by
    simp [List.getElem?_append_left lt]]
  rw [product_congr (n := right.length) (g := fun v => drop left.length x v (channel y (right.getD v none) σ))
    fun v _ => by simp [List.getElem?_append_right, drop]]
  ac_rfl

private theorem eval_eq_sum (t : Tree) {above : Option Nat} {k : Nat} (x : Inputs K) (earlier : ∀ i ∈ above, i < k)
    (sizes : ∀ c ∈ t.convolutions above k, size c.index = c.width) :
    let found := t.convolutions above k
    DependsOn (term A y found (t.ends above k) x) (List.range (k + found.length)) ∧
      ∀ σ, sumOn size (List.range' k found.length) (term A y found (t.ends above k) x) σ =
        t.evalWith A above k (channel y above σ) x := by
  have top {above : Option Nat} {k} (earlier : ∀ i ∈ above, i < k) (f : Nat → K) :
      DependsOn (fun σ => f (channel y above σ)) (List.range k) := fun σ τ same => by
    cases above; rfl; exact congrArg f (same _ (List.mem_range.2 (earlier _ rfl)))
  have later {k n : Nat} : ∀ i ∈ List.range' k n, i ∉ List.range k := by simp; omega
  induction t generalizing above k x with
  | input =>
    have : term A y [] [above] x = fun σ => x 0 (channel y above σ) := by
      funext σ; simp [term, productOf, product, Semiring.one_mul]
    simp only [convolutions, ends, this]
    exact ⟨top earlier _, fun _ => rfl⟩
  | conv rows notes a ih =>
    have ⟨width, sizes⟩ := List.forall_mem_cons.1 sizes
    have ⟨reads, value⟩ := ih (above := k) x (by simp) sizes
    have split : term A y ((conv rows notes a).convolutions above k) (a.ends k (k + 1)) x = fun σ =>
        A k notes.matrix (channel y above σ) (σ k) * term A y (a.convolutions k (k + 1)) (a.ends k (k + 1)) x σ :=
      funext fun _ => Semiring.mul_assoc ..
    have entry : DependsOn (fun σ => A k notes.matrix (channel y above σ) (σ k)) (List.range (k + 1)) :=
      fun σ τ same => by
        simp only [same k (by simp)]
        exact top earlier (fun c => A k notes.matrix c (τ k)) σ τ fun i hi => same i (by simp at hi ⊢; omega)
    simp only [ends, split]
    simp only [convolutions, List.length_cons, List.range'_succ, sumOn]
    refine ⟨(entry.mono (by simp; omega)).mul (reads.mono (by simp; omega)), fun σ => ?_⟩
    rw [show size k = a.net.width from width]
    refine sum_congr fun j _ => ?_
    rw [entry.factor later, value, show channel y (some k) (σ.set k j) = j from if_pos rfl,
      show σ.set k j k = j from if_pos rfl]
    exact congrArg (· * _) (top earlier (fun c => A k notes.matrix c j) _ _ fun i hi =>
      if_neg (Nat.ne_of_lt (List.mem_range.1 hi)))
  | pool notes a b left right =>
    have ⟨ours, theirs⟩ := List.forall_mem_append.1 sizes
    have ⟨reads, value⟩ := left x earlier ours
    have ⟨reads', value'⟩ :=
      right (drop a.net.inputs x) (fun i hi => Nat.lt_add_right _ (earlier i hi)) theirs
    simp only [convolutions, ends, term_append, length_ends, List.length_append, ← List.range'_append_1]
    refine ⟨(reads.mono (by simp; omega)).mul (reads'.mono (by simp; omega)), fun σ => ?_⟩
    refine sumOn_append.trans ((congrArg (sumOn size _ · σ) (funext fun τ => (reads.factor later).trans
      ((congrArg _ (value' τ)).trans (Lean.Grind.CommSemiring.mul_comm ..)))).trans ?_)
    rw [(top earlier (b.evalWith A above _ · (drop a.net.inputs x))).factor later, value,
      Lean.Grind.CommSemiring.mul_comm]
    rfl

/-- The network of the numerators. Its variables are the tree's inputs. -/
def sparse (t : Tree) (weights : Array Given) (y : Nat) : Check SparseNetwork := do
  let (found, ends) := t.layOut none (#[], #[])
  require (ends.all (·.isSome)) "an input reaches the output through no convolution"
  require (found.zipIdx.all fun (c, k) => c.index = k) "the checker has misnumbered a convolution"
  pure {
    sizes := found.map (·.width)
    variables := ends.map (·.getD 0)
    indices := found.map fun c => c.above.toList ++ [c.index]
    entries k :=
      let c := found.getD k default
      cells ((weights[c.matrix]?.map (·.rows)).getD #[]) fun row j =>
        if c.above.isSome then some [row, j] else if row = y then some [j] else none }

/-- At any matrices, the tree is the contraction of its convolutions. -/
private theorem evalWith_eq {t : Tree} {weights : Array Given} {S : SparseNetwork} (h : t.sparse weights y = .ok S)
    (A : Nat → Nat → Nat → Nat → K) (x : Inputs K) : t.evalWith A none 0 y x =
      sumOver S.size S.sizes.size fun σ => (product S.indices.size fun k => (t.convolutions none 0)[k]?.elim 1 fun c =>
        A c.index c.matrix (channel y c.above σ) (σ c.index)) *
          product S.variables.size fun v => x v (σ (S.index v)) := by
  simp only [sparse, layOut_root] at h; accepted h
  obtain ⟨read, numbered, h⟩ := h
  have sizes : ∀ c ∈ t.convolutions none 0, S.size c.index = c.width := fun c mem => by
    obtain ⟨k, lt, rfl⟩ := List.getElem_of_mem mem
    have : (t.convolutions none 0)[k].index = k := by simpa using Array.all_eq_true.1 numbered k (by simpa)
    simp [← h, SparseNetwork.size, this, lt]
  refine ((t.eval_eq_sum (A := A) (y := y) (above := none) x (by simp) sizes).2 fun _ => 0).symm.trans ?_
  rw [sumOver_eq_sumOn, List.range_eq_range', show S.sizes.size = (t.convolutions none 0).length by simp [← h]]
  refine congrArg (sumOn _ _ · _) (funext fun σ => ?_)
  subst h
  rw [term, productOf_eq_product default]
  simp only [Array.size_map, List.size_toArray]
  congr 1 <;> refine product_congr fun k lt => ?_
  · simp [lt]
  · have ⟨i, same⟩ := Option.isSome_iff_exists.1 (Array.all_eq_true.1 read k lt)
    simp only [List.getElem_toArray] at same
    simp [SparseNetwork.index, lt, same, channel]

theorem sparse_sound {t : Tree} {weights : Array Given} {S : SparseNetwork} (h : t.sparse weights y = .ok S)
    (x : Inputs K) : S.output x = t.eval (numerator weights) y x := by
  have same (t : Tree) above k :
      t.eval (numerator weights) = t.evalWith (fun _ m c j => (numerator weights m c j : K)) above k := by
    clear h
    induction t generalizing above k with
    | input => rfl
    | conv _ _ _ ih => funext c x; rw [eval, evalWith, ← ih]
    | pool _ _ _ left right => funext c x; rw [eval, evalWith, ← left, ← right]
  rw [same t none 0, evalWith_eq h]
  simp only [sparse, layOut_root] at h; accepted h
  obtain ⟨-, -, rfl⟩ := h
  refine sumOver_congr (fun _ _ => rfl) fun σ _ => congrArg (· * _) (product_congr fun k lt => ?_)
  simp only [Array.size_map, List.size_toArray] at lt
  simp only [SparseNetwork.tensor, numerator_eq, givenRow, Array.getD_eq_getD_getElem? (i := k), Array.getElem?_map,
    List.getElem?_toArray, List.getElem?_eq_getElem lt, Option.map_some, Option.getD_some, Option.elim]
  refine get_cells _ _ fun _ _ => ?_
  cases (t.convolutions none 0)[k].above <;> simp [channel]

theorem sparse_shape {t : Tree} {weights : Array Given} {S : SparseNetwork} (h : t.sparse weights y = .ok S)
    (shared : Bool) (w : Nat → K) : S.SameShape (t.net.eval shared w y) := by
  have ⟨B, same⟩ := t.exists_matrices shared none 0 w
  refine ⟨_, fun k σ τ agree => ?_, same (fun i _ => B i) (fun _ _ _ _ => rfl) ▸ evalWith_eq h _⟩
  simp only [sparse, layOut_root] at h; accepted h
  obtain ⟨-, -, rfl⟩ := h
  simp only [Array.getD_eq_getD_getElem?, Array.getElem?_map, List.getElem?_toArray] at agree ⊢
  generalize (t.convolutions none 0)[k]? = c at agree
  obtain _ | ⟨_ | _, _⟩ := c <;> simp at agree <;> simp [channel, agree]

end Tree

/-- A step for each place below a node, with the matrices in the AFP's order: the steps, and the next matrix. This is
not proved, since the steps are tested. -/
private def spell (nodes : Array Node) (shared : Bool) : (fuel node : Nat) → Array Step × Nat → Array Step × Nat
  | 0, _, done => done
  | fuel + 1, node, (steps, matrix) => match nodes[node]? with
    | some (.conv _ a) =>
      let (steps, next) := spell nodes shared fuel a (steps, matrix + 1)
      (steps.push ⟨node, [steps.size - 1], { matrix }⟩, next)
    | some (.pool a b) =>
      let (steps, next) := spell nodes shared fuel a (steps, matrix)
      let left := steps.size - 1
      let (steps, next) := spell nodes shared fuel b (steps, if shared then matrix else next)
      (steps.push ⟨node, [left, steps.size - 1], {}⟩, next)
    | _ => (steps.push ⟨node, [], {}⟩, matrix)

namespace Circuit

/-- The circuit as a tensor network, and its number of inputs. -/
def sparse (c : Circuit) : Check (SparseNetwork × Nat) := do
  let some weights := c.weights | refuse "this rule needs given weights"
  let nodes ← c.network.nodes
  let places := nodes.foldl (init := #[]) fun (places : Array Nat) node =>
    places.push (1 + (node.children.map (places.getD · 0)).sum)
  limit (places.back?.getD 0) (2 ^ 22) "nodes in a circuit that is written out"
  let (table, inputs) ← c.table (spell nodes c.shared nodes.size (nodes.size - 1) (#[], 0)).1
  table.requireGiven c.shared weights
  return (← table.tree.sparse weights c.y, inputs)

/-- The circuit is a tree whose output is a multiple of the sparse network's. -/
theorem sparse_sound [IsCharP K 0] {c : Circuit} {S : SparseNetwork} {N : Nat} (h : c.sparse = .ok (S, N)) :
    N = c.network.net.inputs ∧ ∃ t, c.Spells t ∧ ∀ {P : (Inputs K → K) → Prop},
      (∀ w s, s ≠ 0 → (∀ x, t.net.eval c.shared w c.y x = s * S.output x) → P (c.output w)) → c.Has P := by
  unfold sparse at h; split at h <;> accepted h
  next weights given =>
  obtain ⟨nodes, -, -, ⟨table, _⟩, built, placed, _, same, ⟨⟩⟩ := h
  have ⟨spells, inputs⟩ := table_sound built
  have ⟨s, ne, e⟩ := Table.requireGiven_sound (K := K) placed spells.channel
  refine ⟨inputs, _, spells, fun multiples => ?_⟩
  rw [Has, given]
  exact multiples (weightsFrom K weights 0) s ne fun x => by rw [e, Tree.sparse_sound same]

/-- At all weights, the circuit has the shape of the sparse network. -/
theorem sparse_shape {c : Circuit} {S : SparseNetwork} {N : Nat} (h : c.sparse = .ok (S, N)) :
    ∃ t, c.Spells t ∧ ∀ w : Nat → K, S.SameShape (t.net.eval c.shared w c.y) := by
  unfold sparse at h; split at h <;> accepted h
  obtain ⟨_, -, -, _, built, -, _, same, ⟨⟩⟩ := h
  exact ⟨_, (table_sound built).1, Tree.sparse_shape same _⟩

end Circuit
end Cac
