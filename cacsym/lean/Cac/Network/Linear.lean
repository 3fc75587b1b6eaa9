import Cac.Algebra.Total
import Cac.Network.Shallow
/-! # A sum of terms is linear in each of its inputs, and reads no others -/
namespace Cac
open Lean.Grind (Field)
variable {K : Type} [Field K] {f : Inputs K → K}

/-- `f` reads only the variables in `S`. -/
def ReadsOnly (S : Nat → Prop) (f : Inputs K → K) : Prop := ∀ x y : Inputs K, (∀ v, S v → x v = y v) → f x = f y

/-- `x` with input `v` replaced by unit vector `j`. -/
def withUnit (v j : Nat) (x : Inputs K) : Inputs K := fun i => if i = v then unit j else x i

/-- `f` is linear in the first `M` components of input `v`, and reads no others. -/
def LinearIn (M v : Nat) (f : Inputs K → K) : Prop := ∀ x, f x = sum M fun j => x v j * f (withUnit v j x)

theorem Term.reads {inputs : List Nat} (h : Term inputs f) : ReadsOnly (· ∈ inputs) f := by
  induction h with
  | const => exact fun _ _ _ => rfl
  | cons _ _ ih =>
    exact fun x y same => by simp only [same _ List.mem_cons_self, ih x y fun v mem => same v (.tail _ mem)]

theorem Terms.reads {inputs : List Nat} {Z : Nat} : Terms inputs Z f → ReadsOnly (· ∈ inputs) f
  | ⟨_, terms, e⟩ => fun x y same => by rw [e, e]; exact sum_congr fun z hz => (terms z hz).reads x y same

private theorem Term.linearIn {inputs : List Nat} (h : Term inputs f) (distinct : inputs.Nodup) :
    ∃ least, ∀ M ≥ least, ∀ v ∈ inputs, LinearIn M v f := by
  induction h with
  | const => exact ⟨0, fun _ _ => nofun⟩
  | @cons i inputs g f linear term ih =>
    have ⟨new, distinct⟩ := List.nodup_cons.1 distinct
    have ⟨least, ih⟩ := ih distinct
    have ⟨least', matrix⟩ := Linear.matrix (Z := 1) (g := fun _ => g) fun _ _ => linear
    refine ⟨max least least', fun M hM => List.forall_mem_cons.2 ⟨fun x => ?_, fun v mem x => ?_⟩⟩
    · have ⟨A, e⟩ := matrix M (by omega)
      have e := e 0 Nat.one_pos
      simp only [e (x i), sum_mul]
      refine sum_congr fun j hj => ?_
      rw [term.reads (withUnit i j x) x fun v mem => if_neg fun same : v = i => new (same ▸ mem),
        withUnit, if_pos rfl, e,
        sum_congr fun _ _ => Lean.Grind.CommSemiring.mul_comm .., sum_unit hj]
      ac_rfl
    · simp only [ih M (by omega) v mem x, mul_sum]
      exact sum_congr fun j _ => by rw [withUnit, if_neg fun same : i = v => new (same ▸ mem)]; ac_rfl

theorem Terms.linearIn {inputs : List Nat} {Z : Nat} (h : Terms inputs Z f) (distinct : inputs.Nodup) :
    ∃ M, ∀ v ∈ inputs, LinearIn M v f := by
  have ⟨t, terms, e⟩ := h
  have ⟨least, each⟩ := choose_below fun z hz => (terms z hz).linearIn distinct
  refine ⟨((List.range Z).map least).max?.getD 0, fun v mem x => ?_⟩
  simp only [e, mul_sum]
  exact .trans (sum_congr fun z hz =>
    each z hz _ (List.le_max?_getD_of_mem (List.mem_map_of_mem (List.mem_range.2 hz))) v mem x) (sum_swap _)

end Cac
