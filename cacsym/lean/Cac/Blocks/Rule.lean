import Cac.Blocks.Planner
import Cac.Nonzeros.Network
/-!
# The rule `blocks`

To fix a variable is to give it special inputs. The tensors then keep their live entries, which changes no term of
the sum, and each variable keeps a unit vector for each of its live values. A recipe multiplies them all.
-/
namespace Cac.SparseNetwork
open Lean.Grind (Field IsCharP Ring Semiring)
open Blocks
attribute [local instance] Ring.intCast
variable {F K : Type} [Field F] [Field K] {p : Nat} {rows : Nat → Bool} {fixed : Nat → Option Nat} {live : Live}
  (net : SparseNetwork)

/-- The identity matrix between the rows and these values of an index. -/
private def identity (index : Nat) (values : List Nat) (positive : 0 < values.length) : Part :=
  .of { rows := values.length, columns := 1 } ⟨[index], values.map fun v => ([v], v)⟩
    (let listed := values.toArray; fun v x _ => if listed.getD x 0 = v then 1 else 0)

private theorem get_identity {index : Nat} {values : List Nat} (positive : 0 < values.length) (once : values.Nodup)
    (x : Nat) : ∃ v ∈ values, ∀ y σ, ((identity index values positive).get x y σ : F) = unit v (σ index) := by
  have lt := Nat.mod_lt x positive
  refine ⟨values[x % values.length], List.getElem_mem _, fun y σ => (Part.get_of ..).trans (total_map.trans ?_)⟩
  refine .trans (total_congr fun v _ => ?_) ((total_pick once _ _).trans (if_pos (List.getElem_mem lt)))
  have one : (residue 1 : F) = 1 := Ring.intCast_one
  simp only [List.map, List.cons.injEq, and_true, unit, apply_ite residue, one, residue_zero,
    show values.toArray.getD (x % values.length) 0 = values[x % values.length] by simp [lt]]
  clear one; grind

/-- The part for operand `k`: the tensors come first, and then the variables. -/
private def operand (p : Nat) (rows : Nat → Bool) (fixed : Nat → Option Nat) (live : Live) (k : Nat) : Check Part :=
  if k < net.indices.size then pure (.ofIntegers p ((net.tensor k).filter live.allows)) else
  let v := k - net.indices.size
  let values := (live.values net.size (net.index v)).filter fun j => (fixed v).all (j = ·)
  if h : 0 < values.length then
    pure (if rows v then identity (net.index v) values h else (identity (net.index v) values h).transpose)
  else refuse "the tensor is zero at the fixed values"

/-- An input that is 0 but at the variable's fixed value. -/
private def masked (fixed : Nat → Option Nat) (v : Nat) (x : Nat → F) (j : Nat) : F :=
  if (fixed v).all (j = ·) then x j else 0

/-- The factor that operand `k` stands for. A row or a column of it is an input vector. -/
private def leaf (rows : Nat → Bool) (fixed : Nat → Option Nat) (live : Live) (k : Nat) (a b : Nat → F) :
    Assignment → F :=
  if k < net.indices.size then ((net.tensor k).filter live.allows).get (fun z => (z : F))
  else let v := k - net.indices.size; fun σ => masked fixed v (if rows v then a else b) (σ (net.index v))

private theorem operand_sound [IsCharP F p] (pos : 0 < p) (k : Nat) (P : Part)
    (h : net.operand p rows fixed live k = .ok P) :
    (∀ a b, DependsOn (net.leaf (F := F) rows fixed live k a b) P.blocks.indices) ∧
      Reaches (net.leaf (F := F) rows fixed live k) P.get := by
  unfold operand at h; unfold leaf
  split at h
  next tensor =>
    cases h; simp only [if_pos tensor]
    exact ⟨fun _ _ => Nonzeros.reads_get, .of_comp (fun _ _ => 0) (fun _ _ => 0) fun _ _ _ => Part.get_ofIntegers pos _⟩
  next other =>
  simp only [if_neg other]
  generalize k - net.indices.size = v at h ⊢
  dsimp only at h; split at h <;> cases h
  next positive =>
  have ⟨value, picks⟩ := Classical.skolem.1 (get_identity (F := F) (index := net.index v) positive
    ((List.nodup_range.filter _).filter _))
  have unmasked x j : masked fixed v (unit (value x)) j = (unit (value x) j : F) :=
    ite_eq_left_iff.2 fun outside => (if_neg fun e : j = value x =>
      outside (e ▸ (List.mem_filter.1 (picks x).1).2)).symm
  cases rows v <;> refine ⟨fun a b σ τ same => congrArg _ (same _ List.mem_cons_self),
    .of_comp (unit <| value ·) (unit <| value ·) fun x y σ => ?_⟩
  · exact (congrFun (congrFun (congrFun Part.get_transpose x) y) σ).trans (((picks y).2 x σ).trans (unmasked ..).symm)
  · exact ((picks x).2 y σ).trans (unmasked ..).symm

private theorem product_leaves (a b : Nat → Nat → F) (σ : Assignment) :
    let input (a : Nat → Nat → F) v := masked fixed v (a (net.indices.size + v))
    (product (net.indices.size + net.variables.size) fun k => net.leaf rows fixed (net.liveAt fixed) k (a k) (b k) σ) =
      net.weight σ * product net.variables.size fun v =>
        (if rows v then input a v else input b v) (σ (net.index v)) := by
  intro input
  have variables v : net.leaf rows fixed (net.liveAt fixed) (net.indices.size + v) (a (net.indices.size + v))
      (b (net.indices.size + v)) σ = (if rows v then input a v else input b v) (σ (net.index v)) := by
    simp only [leaf, if_neg (Nat.not_lt.2 (Nat.le_add_right ..)), Nat.add_sub_cancel_left]; split <;> rfl
  simp only [product_add_factors, variables]
  by_cases inside : ∀ v < net.variables.size, (fixed v).all (σ (net.index v) = ·)
  · rw [← net.live_values inside]
    exact congrArg (· * _) (product_congr fun t lt => by rw [leaf, if_pos lt])
  · have ⟨v, h⟩ := Classical.not_forall.1 inside
    have ⟨lt, outside⟩ := Classical.not_imp.1 h
    rw [product_eq_zero (n := net.variables.size).2 ⟨v, lt, by split <;> exact if_neg outside⟩, Semiring.mul_zero,
      Semiring.mul_zero]

/-- The bound. The evidence's variable `v` is the network's `input v`. -/
def blocks (rows : Nat → Bool) (evidence : Blocks) (input : Nat → Nat := id) : Check Powers := do
  let (p, tensors) := (evidence.modulus, net.indices.size)
  require (isPrime p) "modulus: expected a prime below 2^24"
  require (evidence.fixed.all (·.1 < net.variables.size)) "fixed: there is no such variable"
  let values := Std.HashMap.ofList (evidence.fixed.map fun (v, value) => (input v, value))
  let live := net.liveAt (values[·]?)
  require ((List.range net.sizes.size).all fun i => !(live.values net.size i).isEmpty)
    "the tensor is zero at the fixed values"
  let recipe ← plan (net.indices ++ net.variables.map ([·])) tensors input (live.values net.size) evidence.parts
  require ((recipe.leaves []).mergeSort = List.range (tensors + net.variables.size)) "each operand must be used once"
  require ((recipe.sums []).mergeSort = List.range net.sizes.size) "each index must be summed once"
  let ([P], closed) ← recipe.run p net.size (net.operand p rows (values[·]?) live) | refuse "expected one last part"
  require (P.blocks.indices = []) "the checker has lost an index"
  limit (min P.rows P.columns) 2048 "rows in a dense minor"
  pure <| closed.times (exponent := 1) <| rankOf p P.rows P.columns fun x y =>
    addUp P.blocks.entries fun e => if e.1 = [] then e.2.getD (x * P.columns + y) 0 else 0

theorem blocks_modulo {evidence : Blocks} [IsCharP F evidence.modulus] {input : Nat → Nat} {bound : Powers}
    (h : net.blocks rows evidence input = .ok bound) : RankGE (split rows (net.output (F := F))) bound.value := by
  unfold blocks at h; accepted h
  obtain ⟨prime, -, -, recipe, -, leaves, sums, ⟨parts, closed⟩, ran, h⟩ := h
  split at h <;> accepted h
  next P _ single =>
  cases single
  obtain ⟨none, -, rfl⟩ := h
  have pos : 0 < evidence.modulus := by simp only [isPrime, Bool.and_eq_true, decide_eq_true_eq] at prime; omega
  have leaves := leaves ▸ List.mergeSort_perm (recipe.leaves []) _
  have sums := sums ▸ List.mergeSort_perm (recipe.sums []) _
  have yields := (Recipe.run_sound (F := F) (outer := []) pos (net.operand_sound pos) ran (by simp [none])
    (leaves.nodup List.nodup_range) (sums.nodup List.nodup_range)).2
  generalize (Std.HashMap.ofList _ : Std.HashMap Nat Nat) = values at yields
  rw [Powers.value_times, Nat.pow_one, Nat.mul_comm]
  let input (a : Nat → Nat → F) v := masked (values[·]?) v (a (net.indices.size + v))
  refine (yields.rankGE (c := fun _ => 0) ((rankOf_sound pos _).of_below (.of_comp (·.1) (·.1) fun x y => ?_))).of_below
    (.of_comp input input fun a b => ?_)
  · show (residue _ : F) = _
    simp only [jointly, shapeOf, Shape.one, Nat.div_one, Semiring.mul_one, Part.get, Nonzeros.get, none, List.map_nil,
      Shape.entry, Nat.mod_eq_of_lt x.2, Nat.mod_eq_of_lt y.2, residue_addUp, apply_ite residue, residue_zero]
  · simp only [← productOf_perm leaves, productOf_range, product_leaves, ← sumOn_perm sums, ← sumOver_eq_sumOn]
    rfl

theorem blocks_sound [IsCharP K 0] {evidence : Blocks} {input : Nat → Nat} {bound : Powers}
    (h : net.blocks rows evidence input = .ok bound) : RankGE (split rows (net.output (F := K))) bound.value :=
  rankGE_of_modulo (fun _ _ => net.output) (.inr (require_ok.1 (bind_ok.1 h).choose_spec.1))
    (fun _ _ _ => net.blocks_modulo h) fun _ _ _ _ => net.sameInteger

end Cac.SparseNetwork
