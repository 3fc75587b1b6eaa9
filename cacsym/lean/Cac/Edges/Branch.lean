import Cac.CpRank.Integral
import Cac.Network.Linear
/-!
# A network without cycles, as nested branches

A branch meets the rest of the network at one index, and has a channel for each value of that index. If no index is
summed in two places, the sum over all of them may be taken branch by branch.
-/
namespace Cac.Edges
open Lean.Grind (Field Semiring Ring)
variable {K α β : Type} [Field K] {size : Nat → Nat} {c : Contraction} {L I : List Nat} {i : Nat} {σ : Assignment}

inductive Branch
  | input (v : Nat)
  /-- Two branches at one index. -/
  | times (left right : Branch)
  /-- The same branch, with a mark that asks for the rank at this place. -/
  | edge (of : Branch)
  /-- Tensor `t`, or else one of ones, with the branch `below j` at each of its other indices `j`. -/
  | tensor (t : Option Nat) (others : List Nat) (below : Nat → Branch)
  deriving Inhabited

def tensorAt (c : Contraction) (t : Option Nat) : Dense := t.elim ⟨#[1], [], 0⟩ (c.tensors.getD · default)

def indicesAt (c : Contraction) (t : Option Nat) : List Nat := (tensorAt c t).axes.map (·.1)

/-- These indices are distinct, and the tensor has no others. -/
def Joins (c : Contraction) (t : Option Nat) (indices : List Nat) : Prop :=
  indices.Nodup ∧ ∀ j ∈ indicesAt c t, j ∈ indices
  deriving Decidable

/-- The vector at the index `target` of `T`, when each other index `j` is contracted with the vector `u j`. -/
def through (size : Nat → Nat) (T : Assignment → K) (target : Nat) (others : List Nat) (u : Nat → Nat → K) (a : Nat) :
    K := sumOn size others (fun σ => T σ * productOf others fun j => u j (σ j)) (Assignment.set (fun _ => 0) target a)

theorem through_congr {T : Assignment → K} {u u' : Nat → Nat → K} (h : ∀ j ∈ L, u j = u' j) :
    through size T i L u = through size T i L u' :=
  funext fun _ => congrArg (sumOn size L · _) <| funext fun _ =>
    congrArg _ (productOf_congr fun j mem => by rw [h j mem])

/-- The sum over the first index may come last. -/
theorem sumOn_first (T : Assignment → K) (u : Nat → Nat → K) (new : i ∉ L) :
    sumOn size (i :: L) (fun τ => T τ * productOf (i :: L) fun j => u j (τ j)) σ =
      sum (size i) fun a => u i a * sumOn size L (fun τ => T τ * productOf L fun j => u j (τ j)) (σ.set i a) := by
  refine sum_congr fun a _ => ?_
  have reads : DependsOn (fun τ => u i (τ i)) [i] := fun σ τ same => congrArg _ (same i List.mem_cons_self)
  refine .trans (congrArg (sumOn size L · _) (funext fun τ => by rw [productOf]; ac_rfl))
    ((reads.factor (g := fun τ => T τ * productOf L fun j => u j (τ j)) (by grind)).trans ?_)
  rw [Assignment.set, if_pos rfl]

namespace Branch

private def collect (own : Branch → List α) : Branch → List α → List α
  | p@(input _), rest => own p ++ rest
  | times a b, rest => collect own a (collect own b rest)
  | edge a, rest => collect own a rest
  | p@(tensor _ others below), rest => own p ++ others.foldr (fun j => collect own (below j)) rest

private theorem collect_eq (own : Branch → List α) (p : Branch) (rest : List α) :
    collect own p rest = collect own p [] ++ rest := by
  induction p generalizing rest with
  | input => simp [collect]
  | times a b left right => rw [collect, collect, left, right, left (collect ..), List.append_assoc]
  | edge a ih => exact ih rest
  | tensor t L below ih =>
    simp only [collect, List.append_assoc, List.append_cancel_left_eq]
    induction L with
    | nil => rfl
    | cons j L others => rw [List.foldr, List.foldr, others, ih, ih j (List.foldr ..), List.append_assoc]

private theorem collect_tensor (own : Branch → List α) (t : Option Nat) (L : List Nat) (below : Nat → Branch) :
    collect own (tensor t L below) [] = own (tensor t L below) ++ L.flatMap fun j => collect own (below j) [] := by
  rw [collect]; congr 1
  induction L with
  | nil => rfl
  | cons j L ih => rw [List.foldr, collect_eq, ih, List.flatMap_cons]

def «variables» (p : Branch) : List Nat := p.collect (fun | input v => [v] | _ => []) []

def tensors (p : Branch) : List Nat := p.collect (fun | tensor t .. => t.toList | _ => []) []

/-- The indices that are summed inside it. -/
def sums (p : Branch) : List Nat := p.collect (fun | tensor _ others _ => others | _ => []) []

variable {a b : Branch} {t : Option Nat} {below : Nat → Branch}

theorem variables_times : (times a b).variables = a.variables ++ b.variables := collect_eq _ a _

theorem variables_tensor : (tensor t L below).variables = L.flatMap fun j => (below j).variables := collect_tensor ..

private theorem tensors_times : (times a b).tensors = a.tensors ++ b.tensors := collect_eq _ a _

private theorem tensors_tensor : (tensor t L below).tensors = t.toList ++ L.flatMap fun j => (below j).tensors :=
  collect_tensor ..

private theorem sums_times : (times a b).sums = a.sums ++ b.sums := collect_eq _ a _

private theorem sums_tensor : (tensor t L below).sums = L ++ L.flatMap fun j => (below j).sums := collect_tensor ..

/-- Whether each variable and each tensor has the indices that it has in `c`, if the branch stands at index `i`. -/
def fits (c : Contraction) : Branch → (i : Nat) → Bool
  | input v, i => c.index v = i
  | times a b, i => a.fits c i && b.fits c i
  | edge a, i => a.fits c i
  | tensor t others below, i => Joins c t (i :: others) && others.all fun j => (below j).fits c j

/-- The branch is all of `c`. It stands at the index after the last, which has one value. -/
def IsWhole (p : Branch) (c : Contraction) : Prop :=
  p.fits c c.sizes.size ∧ p.variables.mergeSort = List.range c.variables.size ∧
    p.tensors.mergeSort = List.range c.tensors.size ∧ p.sums.mergeSort = List.range c.sizes.size
  deriving Decidable

/-- Its channels at index `i`, where the tensors are `T`. -/
def channels (size : Nat → Nat) (T : Option Nat → Assignment → K) : Branch → (i : Nat) → Inputs K → Nat → K
  | input v, _, x => x v
  | times a b, i, x => fun k => a.channels size T i x k * b.channels size T i x k
  | edge a, i, x => a.channels size T i x
  | tensor t others below, i, x => through size (T t) i others fun j => (below j).channels size T j x

private theorem productOf_flatMap (l : List α) (u : α → List β) (f : β → K) :
    productOf (l.flatMap u) f = productOf l fun a => productOf (u a) f := by
  induction l <;> simp only [List.flatMap_nil, List.flatMap_cons, productOf_append, productOf, *]

private theorem productOf_mul (l : List α) (f g : α → K) :
    productOf l f * productOf l g = productOf l fun a => f a * g a := by
  induction l with
  | nil => exact Semiring.mul_one _
  | cons a l ih => simp only [productOf, ← ih]; ac_rfl

/-- Factors that share none of their summed indices are summed one by one. -/
private theorem sumOn_productOf {M : Nat → List Nat} {g : Nat → Assignment → K}
    (reads : ∀ j ∈ L, DependsOn (g j) (I ++ M j)) (distinct : (I ++ L.flatMap M).Nodup) :
    DependsOn (fun σ => productOf L (g · σ)) (I ++ L.flatMap M) ∧
      ∀ σ, sumOn size (L.flatMap M) (fun τ => productOf L (g · τ)) σ =
        productOf L fun j => sumOn size (M j) (g j) σ := by
  induction L with
  | nil => exact ⟨fun _ _ _ => rfl, fun _ => rfl⟩
  | cons j L ih =>
    have ⟨first, reads⟩ := List.forall_mem_cons.1 reads
    have ⟨rest, value⟩ := ih reads (distinct.sublist (by simp))
    exact ⟨(first.mono (by simp +contextual [or_imp])).mul (rest.mono (by simp +contextual [or_imp])),
      fun σ => (sumOn_mul_sumOn first rest distinct).trans (congrArg _ (value σ))⟩

variable {T : Option Nat → Assignment → K}

private def term (c : Contraction) (T : Option Nat → Assignment → K) (x : Inputs K) (p : Branch) (σ : Assignment) : K :=
  productOf p.tensors (fun t => T t σ) * productOf p.variables fun v => x v (σ (c.index v))

private theorem sumOn_term (reads : ∀ t, DependsOn (T t) (indicesAt c t)) (ones : ∀ σ, T none σ = 1) (x : Inputs K)
    (p : Branch) (fits : p.fits c i) (distinct : (i :: p.sums).Nodup) :
    DependsOn (term c T x p) (i :: p.sums) ∧
      ∀ σ, sumOn c.size p.sums (term c T x p) σ = p.channels c.size T i x (σ i) := by
  induction p generalizing i with
  | input v =>
    have : term c T x (input v) = fun σ => x v (σ i) :=
      funext fun σ => of_decide_eq_true fits ▸ (Semiring.one_mul _).trans (Semiring.mul_one _)
    rw [this]
    exact ⟨fun σ τ same => congrArg _ (same i List.mem_cons_self), fun _ => rfl⟩
  | edge a ih => exact ih fits distinct
  | times a b left right =>
    have : term c T x (times a b) = fun σ => term c T x a σ * term c T x b σ :=
      funext fun σ => by simp only [term, tensors_times, variables_times, productOf_append]; ac_rfl
    rw [Branch.fits, Bool.and_eq_true] at fits
    rw [sums_times] at distinct ⊢
    have left := left fits.1 (distinct.sublist (by simp))
    have right := right fits.2 (distinct.sublist (by simp))
    rw [this]
    exact ⟨(left.1.mono (by simp +contextual)).mul (right.1.mono (by simp +contextual)), fun σ =>
      (sumOn_mul_sumOn (I := [i]) (L := a.sums) (M := b.sums) left.1 right.1 distinct).trans
        (by rw [left.2, right.2]; rfl)⟩
  | tensor t L below ih =>
    have : term c T x (tensor t L below) = fun σ => T t σ * productOf L fun j => term c T x (below j) σ :=
      funext fun σ => by
        simp only [term, tensors_tensor, variables_tensor, productOf_append, productOf_flatMap, ← productOf_mul]
        cases t <;> simp only [Option.toList, productOf, ones, Semiring.mul_one, Semiring.mul_assoc]
    simp only [Branch.fits, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at fits
    rw [sums_tensor] at distinct ⊢
    have ih j (mem : j ∈ L) := ih j (fits.2 j mem) <| distinct.sublist <| .cons _ <|
      (List.singleton_sublist.2 mem).append
        (List.sublist_flatten_of_mem (List.mem_map_of_mem (f := fun j => (below j).sums) mem))
    have ⟨inside, value⟩ := sumOn_productOf (size := c.size) (I := i :: L)
      (fun j mem => (ih j mem).1.mono (by simp +contextual [mem])) distinct
    have own := (reads t).mono fits.1.2
    rw [this]
    refine ⟨(own.mono fun _ => List.mem_append_left _).mul inside, fun σ => ?_⟩
    have summed : DependsOn (fun σ => T t σ * productOf L fun j => (below j).channels c.size T j x (σ j)) ([i] ++ L) :=
      own.mul fun σ τ same => productOf_congr fun j mem => by rw [same j (.tail _ mem)]
    refine .trans ?_ (summed.sumOn σ _ (by simp [Assignment.set]))
    rw [sumOn_append]
    refine congrArg (sumOn c.size L · σ) (funext fun τ => ?_)
    rw [own.factor fun j hj mem => (List.nodup_append (l₁ := i :: L)).1 distinct |>.2.2 j mem j hj rfl, value]
    exact congrArg _ (productOf_congr fun j mem => (ih j mem).2 τ)

/-- The network's output is the one channel of the whole branch. -/
theorem IsWhole.output {p : Branch} (whole : p.IsWhole c) (reads : ∀ t, DependsOn (T t) (indicesAt c t))
    (ones : ∀ σ, T none σ = 1) (x : Inputs K) :
    (sumOver c.size c.sizes.size fun σ => (product c.tensors.size fun t => T (some t) σ) *
      product c.variables.size fun v => x v (σ (c.index v))) = p.channels c.size T c.sizes.size x 0 := by
  have sorted {l l' : List Nat} (h : l.mergeSort = l') : l'.Perm l := h ▸ List.mergeSort_perm ..
  have sums := sorted whole.2.2.2
  refine .trans ?_ ((sumOn_term reads ones x p whole.1
    ((sums.cons _).nodup (List.nodup_cons.2 ⟨by simp, List.nodup_range⟩))).2 fun _ => 0)
  simp only [sumOver_eq_sumOn, sumOn_perm sums, ← productOf_range, productOf_perm (sorted whole.2.1),
    productOf_perm (sorted whole.2.2.1)]
  rfl

end Branch
end Cac.Edges
