import Cac.Sparse.Gather
import Cac.Tensors.Products
import Cac.Tensors.Sums
import Std.Data.HashMap.Lemmas
/-!
# Tensors as lists of their nonzeros

An entry has a key, with a value for each index. Entries with one key add up, and a key that gives one index two
values is never met. So every list is a tensor, and no invariant is needed.
-/
namespace Cac
open Lean.Grind (Field Semiring)
variable {F α β : Type} [Field F] {size : Nat → Nat} {σ : Assignment} {f g : Assignment → F} {L M I : List Nat}

theorem total_filter {l : List α} {keep : α → Bool} {f : α → F} :
    total (l.filter keep) f = total l fun a => if keep a then f a else 0 := by
  induction l <;> grind [total]

theorem total_pick (distinct : L.Nodup) (v : Nat) (x : F) :
    (total L fun u => if v = u then x else 0) = if v ∈ L then x else 0 := by
  induction L <;> grind [total]

theorem productOf_map {u : β → α} {l : List β} {f : α → F} : productOf (l.map u) f = productOf l fun b => f (u b) := by
  induction l <;> simp only [List.map, productOf, *]

theorem productOf_eq_product {l : List α} {f : α → F} (default : α) :
    productOf l f = product l.length fun k => f (l.getD k default) := by
  rw [← productOf_range, ← productOf_map (u := (l.getD · default))]
  congr 1
  exact List.ext_getElem (by simp) fun i h _ => by simp [h]

/-! ## Functions of a few indices -/

/-- `f` depends on these indices alone. -/
def DependsOn (f : Assignment → F) (indices : List Nat) : Prop := ∀ σ τ, (∀ i ∈ indices, σ i = τ i) → f σ = f τ

omit [Field F] in
theorem DependsOn.mono (h : DependsOn f L) (sub : ∀ i ∈ L, i ∈ M) : DependsOn f M :=
  fun σ τ same => h σ τ fun i hi => same i (sub i hi)

theorem DependsOn.mul (hf : DependsOn f L) (hg : DependsOn g L) : DependsOn (fun σ => f σ * g σ) L :=
  fun σ τ same => by simp only [hf σ τ same, hg σ τ same]

theorem DependsOn.factor (h : DependsOn f I) (apart : ∀ i ∈ L, i ∉ I) :
    sumOn size L (fun τ => f τ * g τ) σ = f σ * sumOn size L g σ := by
  induction L generalizing σ with
  | nil => rfl
  | cons i rest ih =>
    have ⟨new, apart⟩ := List.forall_mem_cons.1 apart
    simp only [sumOn, ih apart, mul_sum]
    exact sum_congr fun v _ => congrArg (· * _) (h _ _ fun j hj => if_neg fun e : j = i => new (e ▸ hj))

theorem DependsOn.sumOn (h : DependsOn f (I ++ L)) : DependsOn (sumOn size L f) I := by
  induction L generalizing I with
  | nil => simpa [Cac.sumOn] using h
  | cons i rest ih =>
    refine fun σ τ same => sum_congr fun v _ => ih (I := I ++ [i]) (by simpa using h) _ _ fun j hj => ?_
    clear ih h; grind [Assignment.set]

/-- Two factors that share none of their summed indices are summed one by one. -/
theorem sumOn_mul_sumOn (hf : DependsOn f (I ++ L)) (hg : DependsOn g (I ++ M)) (distinct : (I ++ (L ++ M)).Nodup) :
    sumOn size (L ++ M) (fun τ => f τ * g τ) σ = sumOn size L f σ * sumOn size M g σ := by
  simp only [List.nodup_append, List.mem_append] at distinct
  have inner : sumOn size M (fun τ => f τ * g τ) = fun τ => sumOn size M g τ * f τ :=
    funext fun _ => (hf.factor (by clear hf hg; grind)).trans (Lean.Grind.CommSemiring.mul_comm ..)
  rw [sumOn_append, inner, Lean.Grind.CommSemiring.mul_comm]
  exact hg.sumOn.factor (by clear hf hg; grind)

theorem sumOn_total (l : List α) (f : α → Assignment → F) :
    sumOn size L (fun τ => total l (f · τ)) σ = total l fun a => sumOn size L (f a) σ := by
  induction L generalizing σ <;> simp only [sumOn, sum_total, *]

theorem sumOn_zero : sumOn size L (fun _ => (0 : F)) σ = 0 := sumOn_total [] fun (_ : Unit) _ => 0

/-- A sum over a function that is `x` at one point, and else 0. -/
theorem sumOn_point (τ : Assignment) (x : F) (distinct : (I ++ L).Nodup) :
    sumOn size L (fun ρ => if ∀ i ∈ I ++ L, τ i = ρ i then x else 0) σ =
      if (∀ i ∈ L, τ i < size i) ∧ ∀ i ∈ I, τ i = σ i then x else 0 := by
  induction L generalizing I σ with
  | nil => simp [sumOn]
  | cons i rest ih =>
    have new : i ∉ I := fun mem => (List.nodup_append.1 distinct).2.2 i mem i List.mem_cons_self rfl
    have set v : (∀ j ∈ I ++ [i], τ j = σ.set i v j) ↔ τ i = v ∧ ∀ j ∈ I, τ j = σ j := by
      clear ih distinct; simp only [Assignment.set, List.mem_append, List.mem_singleton]; grind
    rw [List.append_cons] at distinct ⊢
    simp only [sumOn, ih distinct, set, List.forall_mem_cons]
    by_cases lt : τ i < size i
    · rw [sum_single _ lt fun v _ ne => if_neg fun h => ne h.2.1.symm]; simp only [lt, true_and]
    · rw [sum_eq_zero fun v hv => if_neg (by omega), if_neg fun h => lt h.1.1]

/-! ## Tensors -/

/-- The value that a key gives an index. -/
def valueIn : (indices key : List Nat) → Assignment
  | i :: indices, v :: key, j => if j = i then v else valueIn indices key j
  | _, _, _ => 0

theorem valueIn_map {i : Nat} (mem : i ∈ I) : valueIn I (I.map σ) i = σ i := by
  induction I <;> grind [valueIn]

structure Nonzeros (α : Type) where
  indices : List Nat
  entries : List (List Nat × α)

namespace Nonzeros
variable {T : Nonzeros α} {value : α → F}

def get (T : Nonzeros α) (value : α → F) (σ : Assignment) : F :=
  total T.entries fun e => if e.1 = T.indices.map σ then value e.2 else 0

theorem reads_get : DependsOn (T.get value) T.indices := fun σ τ same => by rw [get, List.map_congr_left same, get]

theorem get_congr {value' : α → F} (h : ∀ e ∈ T.entries, value e.2 = value' e.2) : T.get value σ = T.get value' σ :=
  total_congr fun e mem => by rw [h e mem]

theorem mul_get (s : F) : s * T.get value σ = T.get (s * value ·) σ :=
  (mul_total s).trans (total_congr fun _ _ => by split; rfl; exact Semiring.mul_zero _)

theorem sum_get (n : Nat) (value : Nat → α → F) :
    (sum n fun i => T.get (value i) σ) = T.get (fun a => sum n (value · a)) σ :=
  (sum_total _).trans (total_congr fun _ _ => by split; rfl; exact sum_eq_zero fun _ _ => rfl)

@[inline] def map (T : Nonzeros α) (u : α → β) : Nonzeros β := ⟨T.indices, T.entries.map fun e => (e.1, u e.2)⟩

theorem get_map (u : α → β) (value : β → F) : (T.map u).get value σ = T.get (fun a => value (u a)) σ := total_map

/-- One entry for each key, which lists what stood there. -/
def grouped (T : Nonzeros α) : Nonzeros (List (List Nat × α)) := ⟨T.indices, gather (·.1) T.entries⟩

theorem get_grouped : T.grouped.get (fun group => total group (value ·.2)) σ = T.get value σ := by
  refine .trans (total_congr fun group _ => ?_)
    (total_gather Prod.fst T.entries fun key e => if key = T.indices.map σ then value e.2 else 0)
  exact if same : group.1 = T.indices.map σ then (if_pos same).trans (total_congr fun _ _ => (if_pos same).symm)
    else (if_neg same).trans (total_eq_zero fun _ _ => if_neg same).symm

@[specialize] def allowsKey (allows : Nat → Nat → Bool) : (indices key : List Nat) → Bool
  | i :: indices, v :: key => allows i v && allowsKey allows indices key
  | _, _ => true

theorem allowsKey_map {allows : Nat → Nat → Bool} : allowsKey allows I (I.map σ) ↔ ∀ i ∈ I, allows i (σ i) := by
  induction I <;> simp [allowsKey, *]

/-- The entries at which each index `i` has a value `v` with `allows i v`. -/
@[inline] def filter (T : Nonzeros α) (allows : Nat → Nat → Bool) : Nonzeros α :=
  ⟨T.indices, T.entries.filter fun e => allowsKey allows T.indices e.1⟩

theorem get_filter (allows : Nat → Nat → Bool) :
    (T.filter allows).get value σ = if ∀ i ∈ T.indices, allows i (σ i) then T.get value σ else 0 := by
  simp only [get, filter, total_filter, ← allowsKey_map]
  split
  · exact total_congr fun e _ => by split; rfl; grind
  · exact total_eq_zero fun e _ => by grind

/-! ## Products -/

private def buckets (key : α → List Nat) (l : List α) : Std.HashMap (List Nat) (List α) :=
  l.foldr (fun a found => found.insert (key a) (a :: found.getD (key a) [])) {}

private theorem getD_buckets (key : α → List Nat) (l : List α) (k : List Nat) :
    (buckets key l).getD k [] = l.filter (key · == k) := by
  induction l with
  | nil => simp [buckets]
  | cons a l ih => rw [buckets, List.foldr_cons, ← buckets, Std.HashMap.getD_insert, List.filter_cons]; grind

/-- Each entry of `A`, with those of `B` that agree with it on the common indices. -/
def partners (A : Nonzeros α) (B : Nonzeros β) : List ((List Nat × α) × List (List Nat × β)) :=
  let common := A.indices.filter B.indices.contains
  let found := buckets (fun b => common.map (valueIn B.indices b.1)) B.entries
  A.entries.map fun a => (a, found.getD (common.map (valueIn A.indices a.1)) [])

/-- The terms of the product, with the indices `kept`. -/
def join (size : Nat → Nat) (kept summed : List Nat) (A : Nonzeros α) (B : Nonzeros β) : Nonzeros (α × β) :=
  let both := A.indices ++ B.indices
  ⟨kept, (partners A B).flatMap fun (a, others) => others.filterMap fun b =>
    let τ := valueIn both (a.1 ++ b.1)
    if (a.1 = A.indices.map τ ∧ b.1 = B.indices.map τ) ∧ ∀ i ∈ summed, τ i < size i
    then some (kept.map τ, a.2, b.2) else none⟩

/-- Each index of the two operands is kept or summed, and no other. -/
def Divides (kept summed both : List Nat) : Prop :=
  (kept ++ summed).Nodup ∧ (∀ i ∈ both, i ∈ kept ++ summed) ∧ ∀ i ∈ kept ++ summed, i ∈ both
  deriving Decidable

theorem get_join {kept summed : List Nat} {A : Nonzeros α} {B : Nonzeros β} (u : α → F) (v : β → F)
    (h : Divides kept summed (A.indices ++ B.indices)) :
    (join size kept summed A B).get (fun e => u e.1 * v e.2) σ =
      sumOn size summed (fun τ => A.get u τ * B.get v τ) σ := by
  simp only [get, join, partners, total_flatMap, total_map, total_filterMap, getD_buckets, total_filter, total_mul]
  simp only [mul_total, sumOn_total]
  refine total_congr fun a _ => total_congr fun b _ => ?_
  generalize hτ : valueIn (A.indices ++ B.indices) (a.1 ++ b.1) = τ
  have meets ρ : a.1 = A.indices.map ρ ∧ b.1 = B.indices.map ρ ↔
      (a.1 = A.indices.map τ ∧ b.1 = B.indices.map τ) ∧ ∀ i ∈ kept ++ summed, τ i = ρ i := by
    have maps (same : ∀ i ∈ A.indices ++ B.indices, τ i = ρ i) :=
      (List.forall_mem_append.1 same).imp List.map_congr_left List.map_congr_left
    refine ⟨fun ⟨ha, hb⟩ => ?_, fun ⟨keys, same⟩ => by simpa only [maps fun i hi => same i (h.2.1 i hi)] using keys⟩
    have same i (hi : i ∈ A.indices ++ B.indices) : τ i = ρ i := by
      rw [← hτ, ha, hb, ← List.map_append, valueIn_map hi]
    exact ⟨by simp only [maps same, ha, hb, and_self], fun i hi => same i (h.2.2 i hi)⟩
  have term ρ : (if a.1 = A.indices.map ρ then u a.2 else 0) * (if b.1 = B.indices.map ρ then v b.2 else 0) =
      if a.1 = A.indices.map ρ ∧ b.1 = B.indices.map ρ then u a.2 * v b.2 else 0 := by
    clear meets hτ h; grind
  simp only [term]
  by_cases keys : a.1 = A.indices.map τ ∧ b.1 = B.indices.map τ
  · have meets ρ := (meets ρ).trans (and_iff_right keys)
    rw [funext fun ρ => ite_congr (propext (meets ρ)) (fun _ => rfl) fun _ => rfl, sumOn_point τ _ h.1, if_pos]
    · by_cases inside : ∀ i ∈ summed, τ i < size i
      · rw [if_pos ⟨keys, inside⟩]; simp only [Option.elim, List.map_inj_left, eq_true inside, true_and]
      · rw [if_neg (inside ·.2), if_neg (inside ·.1)]; rfl
    · rw [keys.1, keys.2, beq_iff_eq, List.map_inj_left]
      intro i hi
      have ⟨left, right⟩ := List.mem_filter.1 hi
      rw [valueIn_map left, valueIn_map (List.contains_iff_mem.1 right)]
  · rw [funext fun ρ => if_neg fun met => keys ((meets ρ).1 met).1, sumOn_zero, if_neg (c := _ ∧ _) (keys ·.1)]
    exact ite_self _

end Nonzeros
end Cac
