import Cac.Tensors.Contraction
import Std.Data.HashSet
/-!
# Parts of a network that have no greater rank

To fix a variable's index, or to put a matrix of probes on it, is to give the network special inputs.
-/
namespace Cac.Contraction
open Lean.Grind (Field Ring Semiring)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {rows : Nat → Bool} {c : Contraction}

private theorem rankBelow_of_inputs {f g : Inputs K → K} (u : Nat → (Nat → K) → Nat → K)
    (e : ∀ x, g x = f fun v => u v (x v)) : RankBelow (split rows g) (split rows f) :=
  .of_comp (fun a v => u v (a v)) (fun b v => u v (b v)) fun _ _ =>
    (e _).trans (congrArg f (funext fun v => by cases h : rows v <;> simp))

/-- The tensors and the variables have only indices that exist. -/
def Closed (c : Contraction) : Prop :=
  (∀ t ∈ List.range c.tensors.size, ∀ axis ∈ (c.tensors.getD t default).axes, axis.1 < c.sizes.size) ∧
    ∀ v ∈ List.range c.variables.size, c.index v < c.sizes.size
  deriving Decidable

/-- Each index `i` keeps only the `sizes[i]` values from `starts[i]` on. A variable must read any that changes. -/
def narrow (c : Contraction) (starts sizes : Array Nat) : Check Contraction := do
  let read := Std.HashSet.ofList ((List.range c.variables.size).map c.index)
  require (c.Closed ∧ starts.size = c.sizes.size ∧ sizes.size = c.sizes.size) "an index does not exist"
  require (∀ i ∈ List.range c.sizes.size, starts.getD i 0 + sizes.getD i 1 ≤ c.size i ∧
    (sizes.getD i 1 = c.size i ∨ read.contains i)) "fixed: this is no value of a variable"
  let tensors := c.tensors.map fun D => { D with start := D.start + D.axes.offset (starts.getD · 0) }
  pure { c with sizes, tensors }

theorem narrow_sound {starts sizes : Array Nat} {c' : Contraction} (h : c.narrow starts sizes = .ok c') :
    RankBelow (split rows (c'.output (F := K))) (split rows (c.output (F := K))) := by
  unfold narrow at h; accepted h
  obtain ⟨⟨⟨_, known⟩, count, count'⟩, fits, rfl⟩ := h
  simp only [List.mem_range, Std.HashSet.contains_ofList, List.contains_iff_mem, List.mem_map] at fits known
  let start i := starts.getD i 0
  refine rankBelow_of_inputs (fun v x j =>
    if start (c.index v) ≤ j ∧ j < start (c.index v) + sizes.getD (c.index v) 1 then x (j - start (c.index v)) else 0)
    fun x => .trans ?_ (sumOver_window (size' := (sizes.getD · 1)) start (fun i hi => (fits i hi).1) ?_).symm
  · have beyond i : (if i < c.sizes.size then start i else 0) = start i := by
      split; rfl; simp [start, Array.getElem?_eq_none (show starts.size ≤ i by omega)]
    simp only [output, count', beyond, Array.size_map]
    refine sumOver_congr (fun _ _ => rfl) fun σ hσ => ?_
    congr 1 <;> refine product_congr fun k hk => ?_
    · simp [Dense.get, hk, Axes.offset_add, Nat.add_assoc, start]
    · rw [if_pos ⟨Nat.le_add_right .., Nat.add_lt_add_left (hσ _ (known k hk)) _⟩, Nat.add_sub_cancel_left]; rfl
  · intro σ hσ i hi outside
    obtain ⟨fit, whole | ⟨v, hv, rfl⟩⟩ := fits i hi
    · have := hσ i hi; simp only [start] at outside; omega
    · rw [product_eq_zero (n := c.variables.size).2 ⟨v, hv, if_neg outside⟩, Semiring.mul_zero]

/-- A matrix with `count` rows, in which row `r` starts at `start + r * stride`. -/
structure Probe where
  «variable» : Nat
  count : Nat
  entries : Array Int
  start : Nat
  stride : Nat

/-- The variable reads a new index, which the matrix joins to its old one. -/
def probe (c : Contraction) (P : Probe) : Contraction :=
  let (new, old) := (c.sizes.size, c.index P.variable)
  { sizes := c.sizes.push P.count
    tensors := c.tensors.push ⟨P.entries, [(new, P.stride), (old, 1)], P.start⟩
    variables := c.variables.setIfInBounds P.variable new }

private theorem probe_sound {P : Probe} (closed : c.Closed) (hv : P.variable < c.variables.size) :
    (c.probe P).Closed ∧ RankBelow (split rows ((c.probe P).output (F := K))) (split rows (c.output (F := K))) := by
  simp only [Closed, List.mem_range] at closed ⊢
  have ⟨axes, known⟩ := closed
  have tensor t (ht : t < c.tensors.size) : (c.probe P).tensors.getD t default = c.tensors.getD t default := by
    simp [probe, Array.getElem?_push, Nat.ne_of_lt ht]
  have added : (c.probe P).tensors.getD c.tensors.size default =
      ⟨P.entries, [(c.sizes.size, P.stride), (c.index P.variable, 1)], P.start⟩ := by simp [probe]
  have index v : (c.probe P).index v = if P.variable = v then c.sizes.size else c.index v := by
    simp only [probe, index, Array.getD_eq_getD_getElem?, Array.getElem?_setIfInBounds, if_pos hv]; split <;> rfl
  have counts : (c.probe P).sizes.size = c.sizes.size + 1 ∧ (c.probe P).tensors.size = c.tensors.size + 1 ∧
      (c.probe P).variables.size = c.variables.size ∧ (c.probe P).size c.sizes.size = P.count := by simp [probe, size]
  have old := known _ hv
  refine ⟨?_, rankBelow_of_inputs (fun v x j => if P.variable = v then
    sum P.count fun r => ((P.entries.getD (P.start + (r * P.stride + j)) 0 : Int) : K) * x r else x j) fun x => ?_⟩
  · simp only [counts, Nat.forall_lt_succ_right, added, index]
    exact ⟨⟨fun t ht axis mem => Nat.lt_succ_of_lt (axes t ht axis (tensor t ht ▸ mem)), by simp; omega⟩,
      fun v hv => by have := known v hv; split <;> omega⟩
  simp only [output, counts, sumOver, product, added, index]
  refine sumOver_congr (fun i hi => by simp [probe, size, Array.getElem?_push, Nat.ne_of_lt hi]) fun σ _ => ?_
  have keep r {i} (hi : i < c.sizes.size) : σ.set c.sizes.size r i = σ i := if_neg (Nat.ne_of_lt hi)
  have new r : σ.set c.sizes.size r c.sizes.size = r := if_pos rfl
  have tensors r :
      (product c.tensors.size fun t => (((c.probe P).tensors.getD t default).get (σ.set c.sizes.size r) : K)) =
        product c.tensors.size fun t => (c.tensors.getD t default).get σ := product_congr fun t ht => by
    rw [tensor t ht, Dense.get, Axes.offset_congr fun axis mem => keep r (axes t ht axis mem), Dense.get]
  have others (f : Nat → K) (h : ∀ v < c.variables.size, P.variable ≠ v → f v = x v (σ (c.index v))) :
      product c.variables.size f =
        f P.variable * product c.variables.size fun v => if P.variable = v then 1 else x v (σ (c.index v)) :=
    .trans (product_congr fun v lt => by split; simp only [*]; exact h v lt ‹_›) (product_without hv ..)
  rw [others _ fun _ _ ne => if_neg ne, if_pos rfl, sum_mul, mul_sum]
  refine sum_congr fun r _ => ?_
  rw [tensors, others _ fun v lt ne => by rw [if_neg ne, keep r (known v lt)], if_pos rfl]
  simp only [Dense.get, Axes.offset, new, keep r old, Nat.mul_one, Nat.add_zero]
  ac_rfl

def probes (c : Contraction) (probes : List Probe) : Check Contraction := do
  require (c.Closed ∧ ∀ P ∈ probes, P.variable < c.variables.size) "probes: a variable does not exist"
  pure (probes.foldl probe c)

theorem probes_sound {probes : List Probe} {c' : Contraction} (h : c.probes probes = .ok c') :
    RankBelow (split rows (c'.output (F := K))) (split rows (c.output (F := K))) := by
  unfold Contraction.probes at h; accepted h
  obtain ⟨⟨closed, known⟩, rfl⟩ := h
  induction probes generalizing c with
  | nil => exact fun _ => id
  | cons P rest ih =>
    have ⟨first, known⟩ := List.forall_mem_cons.1 known
    have ⟨closed, below⟩ := probe_sound (K := K) (rows := rows) closed first
    exact fun Z low => ih closed (by simpa [probe] using known) Z (below Z low)

end Cac.Contraction
