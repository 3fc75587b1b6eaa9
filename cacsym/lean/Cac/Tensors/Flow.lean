import Cac.Algebra.DoubleSum
import Cac.Refusal
import Cac.Tensors.Counting
import Cac.Tensors.Evidence
import Cac.Tensors.Generic
import Cac.Tensors.Paths
/-!
# `flow_bound`: paths from the rows to the columns

The witness has a 1 wherever a tensor's indices hold the codes of one choice, and 0 elsewhere. Give the row
variables the codes of a choice `s`, and the column variables those of `s'`. The output then counts the
assignments that suit every tensor. The codes of `s` are one if `s = s'`. In any such assignment each path
carries its digit from its row variable to its column variable, so there is none if `s ≠ s'`.
-/
namespace Cac
open Lean.Grind (Field IsCharP)
variable {K : Type} [Field K]

namespace TensorNetwork
variable (net : TensorNetwork)

/-- The steps lead from index `i` to the index `goal`. -/
def leads (goal : Nat) : (i : Nat) → List (Nat × Nat) → Bool
  | i, [] => i = goal
  | i, (t, j) :: rest => t < net.tensors.size && i ∈ net.indices t && j ∈ net.indices t && leads goal j rest

def strand (p : Path) : Strand := (p.dimension, net.index p.first :: p.steps.map (·.2))

def Crosses (rows : Nat → Bool) (p : Path) : Prop :=
  (p.first < net.variables.size ∧ rows p.first) ∧ (p.last < net.variables.size ∧ rows p.last = false) ∧
    net.leads (net.index p.last) (net.index p.first) p.steps
  deriving Decidable

/-- The product of the paths' dimensions, if they fit through every index. -/
def flow (rows : Nat → Bool) (paths : List Path) : Check Powers := do
  let strands := paths.map net.strand
  require (net.arrays = #[]) "the rule flow needs tensors that are not shared"
  require (∀ p ∈ paths, net.Crosses rows p) "a path does not lead from a row variable to a column variable"
  require (∀ p ∈ strands, 0 < p.1 ∧ ∀ i ∈ p.2, i < net.sizes.size) "a path has dimension 0, or an unknown index"
  let room := roomLeft net.sizes strands
  require ((List.range net.sizes.size).all (0 < room.getD · 0)) "the paths through an index do not fit its size"
  return countChoices strands

variable {net} {strands : List Strand}

/-- In an assignment that suits every tensor, a path carries its digit to its end. -/
private theorem carries (positive : ∀ p ∈ strands, 0 < p.1) {σ : Assignment}
    (suits : ∀ t < net.tensors.size, ∃ s, ∀ i ∈ net.indices t, σ i = code s i strands)
    {k : Nat} (hk : k < strands.length) {steps : List (Nat × Nat)} {i goal s s' : Nat}
    (leads : net.leads goal i steps) (visits : ∀ j ∈ i :: steps.map (·.2), j ∈ strands[k].2)
    (start : σ i = code s i strands) (finish : σ goal = code s' goal strands) :
    digit s strands k = digit s' strands k := by
  induction steps generalizing i s with
  | nil =>
    obtain rfl : i = goal := of_decide_eq_true leads
    exact digit_of_code positive (start.symm.trans finish) hk (visits i List.mem_cons_self)
  | cons step rest ih =>
    simp only [TensorNetwork.leads, Bool.and_eq_true, decide_eq_true_eq] at leads
    have ⟨⟨⟨ht, hi⟩, hj⟩, leads⟩ := leads
    have ⟨here, visits⟩ := List.forall_mem_cons.1 visits
    have ⟨next, suits⟩ := suits _ ht
    exact (digit_of_code positive (start.symm.trans (suits i hi)) hk here).trans (ih leads visits (suits _ hj))

open Classical in
private noncomputable def witness (net : TensorNetwork) (strands : List Strand) (t n : Nat) : K :=
  if ∃ s, n = position net.size (code s · strands) (net.indices t).reverse then 1 else 0

/-- The witness's matricization has a diagonal with one entry for each choice. -/
private theorem witness_rank [IsCharP K 0] {rows : Nat → Bool} {paths : List Path}
    (unshared : ∀ t, net.array t = t) (e : strands = paths.map net.strand) (crosses : ∀ p ∈ paths, net.Crosses rows p)
    (positive : ∀ p ∈ strands, 0 < p.1) (fits : ∀ i, load i strands ≤ net.size i) :
    RankGE (split rows (net.output (net.witness (K := K) strands))) (choices strands) := by
  let input (s : Nat) : Inputs K := fun v c => if c = code s (net.index v) strands then 1 else 0
  have inRange s i : code s i strands < net.size i := Nat.lt_of_lt_of_le (code_lt positive) (fits i)
  refine rankGE_of_diagonal input input fun s hs s' hs' => ?_
  have tensor (σ : Assignment) t (_ : t < net.tensors.size) : Counts (net.entry (net.witness (K := K) strands) t σ)
      (∃ s, position net.size σ (net.indices t).reverse = position net.size (code s · strands) (net.indices t).reverse)
      := by
    rw [entry, witness, unshared]
    classical exact .indicator
  have given (σ : Assignment) v : Counts ((if rows v then input s v else input s' v) (σ (net.index v)))
      (σ (net.index v) = code (if rows v then s else s') (net.index v) strands) := by
    cases rows v <;> exact .indicator
  have summand σ := (Counts.product (tensor σ)).mul (.product (n := net.variables.size) fun v _ => given σ v)
  have beyond i (hi : i ≥ net.sizes.size) : net.size i = 1 := by simp [size, Array.getElem?_eq_none hi]
  refine (Counts.sumOver beyond summand).eq_zero.trans
    (not_congr ⟨fun ⟨σ, hσ, tensors, variables⟩ => ?_, fun same => ?_⟩)
  · subst e
    refine eq_of_digits hs hs' fun k hk => ?_
    have ⟨first, last, leads⟩ := crosses _ (List.getElem_mem (List.length_map .. ▸ hk))
    exact carries positive (fun t ht => (tensors t ht).imp fun s same i hi =>
      position_inj hσ (inRange s) same i (List.mem_reverse.2 hi)) hk leads
      (by simp only [List.getElem_map, strand]; exact fun _ => id)
      (by simpa only [first.2, if_true] using variables _ first.1) (by simpa [last.2] using variables _ last.1)
  · exact ⟨(code s · strands), inRange s, fun _ _ => ⟨s, rfl⟩, fun v _ => by rw [← same, ite_self]⟩

/-- For almost all tensors, the rank is at least the product of the paths' dimensions. -/
theorem flow_bound [IsCharP K 0] {rows : Nat → Bool} {paths : List Path} {bound : Powers}
    (h : net.flow rows paths = .ok bound) :
    AlmostAll fun w : Nat → K => RankGE (split rows (net.output (net.genericArrays w))) bound.value := by
  unfold flow at h; accepted h
  obtain ⟨unshared, crosses, known, room, rfl⟩ := h
  simp only [List.all_eq_true, List.mem_range, decide_eq_true_eq] at room
  have fits i : load i (paths.map net.strand) ≤ net.size i := by
    by_cases hi : i < net.sizes.size
    · simpa [size, hi] using Nat.le_trans (Nat.le_mul_of_pos_left _ (room i hi)) (roomLeft_le net.sizes)
    · rw [load_eq_one fun p hp visits => hi ((known p hp).2 i visits)]; simp [size, hi]
  have unshared t : net.array t = t := by simp [array, unshared]
  exact value_countChoices ▸ net.almostAll_rankGE (by simp [unshared])
    (witness_rank unshared rfl crosses (fun p hp => (known p hp).1) fits)

end Cac.TensorNetwork
