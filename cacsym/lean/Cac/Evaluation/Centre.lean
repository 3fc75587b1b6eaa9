import Cac.Evaluation.Contract
/-!
# The evaluation, from the output down to the centre

The output is `Σ_c O c * T c`, where `T` are the channels of a step and `O` reads the other inputs. At the root
`O` picks channel `y`. Passing down through a convolution applies its transpose, and through a pool multiplies
by the other child. These are the rules of `Derives` again, so `O` has a value too.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F : Type} [Field F] {rows : Nat → Bool} {inputs inputs' : List Nat} {T : Nat → Inputs F → F}
  {s : Setting} {last : Sparse}

/-- The first `n` columns of a matrix, each with `m` entries. -/
def Matrix.transpose (matrix : Matrix) (m n : Nat) : Array Row :=
  let distinct := matrix.distinct ()
  let dense := Array.ofFn fun c : Fin m => (distinct.getD (matrix.pick.getD c distinct.size) []).dense n
  .ofFn fun j : Fin n => (List.range m).filterMap fun c =>
    let x := (dense.getD c #[]).getD j 0
    if x = 0 then none else some (c, x)

theorem Matrix.pair_transpose (matrix : Matrix) {m n c j : Nat} (hc : c < m) (hj : j < n) :
    ((matrix.transpose m n).getD j []).pair (unit c) = ((matrix.row c).entry j : F) := by
  rw [transpose, getD_ofFn _ _ hj, Row.pair, total_filterMap, total_range, sum_single c hc, Row.cast_entry,
    ← Row.cast_dense hj]
  · simp only [getD_ofFn _ _ hc, row]
    split
    next zero => rw [zero, Ring.intCast_zero]; rfl
    · simp only [Option.elim, unit, if_true, Lean.Grind.Semiring.mul_one]
  · intro k _ ne
    simp only; split <;> simp only [Option.elim, unit, if_neg ne, Lean.Grind.Semiring.mul_zero]

/-- A step above the centre. -/
inductive Frame
  | conv (columns : Nat) (notes : Notes)
  | pool (notes : Notes) (sibling : Evaluated)

/-- What is left at the end and what has been closed, given the same for the outside of the first frame. -/
def Setting.downwards (s : Setting) (keep : Selection) (centre : Evaluated) (outside : Value) (closed : Powers) :
    List Frame → Check (Sparse × Powers)
  | [] => do pure (← s.contract keep outside centre.value, closed.mul centre.closed)
  | .conv columns notes :: rest => do
    require (notes.close.isNone ∧ notes.span.isNone ∧ !notes.basis) "above the centre, a step may only select"
    limit (outside.channels.size * columns) (2 ^ 24) "matrix entries at a time"
    let v ← outside.convolve s.p ((s.matrix notes.matrix).transpose outside.channels.size columns)
    s.downwards keep centre (← v.keep s.goal notes.keep) closed rest
  | .pool notes sibling :: rest => do
    let v ← outside.pool s.p sibling.value
    s.downwards keep centre (← v.keep s.goal notes.keep) (closed.mul sibling.closed) rest

/-- From any value of the outside of the channels `T`, these frames lead to a value of the output. -/
def Leads (s : Setting) (rows : Nat → Bool) (inputs : List Nat) (T : Nat → Inputs F → F) (width : Nat)
    (frames : List Frame) (centre : Evaluated) : Prop :=
  ∀ ⦃keep others O outside closed last all⦄, s.downwards keep centre outside closed frames = .ok (last, all) →
    outside.channels.size = width → Derives rows s.goal others O outside.channels closed.value →
    Derives rows s.goal (others ++ inputs) (fun _ x => sum width fun c => O c x * T c x) #[last] all.value

variable {width : Nat} {frames : List Frame} {e : Evaluated} {notes : Notes}

theorem Leads.centre [IsCharP F s.p] (d : Derives rows s.goal inputs T e.value.channels e.closed.value) :
    Leads s rows inputs T e.value.channels.size [] e := by
  intro keep others O outside closed last all h size outer
  rw [Setting.downwards] at h; accepted h
  obtain ⟨_, h, ⟨⟩⟩ := h
  simpa only [size, Powers.value_mul] using Setting.contract_sound h outer d

theorem Leads.conv [IsCharP F s.p] {columns : Nat} (leads : Leads s rows inputs T columns frames e) :
    Leads s rows inputs (fun c x => sum columns fun j => s.entry notes.matrix c j * T j x) width
      (.conv columns notes :: frames) e := by
  rintro keep others O outside closed last all h rfl outer
  rw [Setting.downwards] at h; accepted h
  obtain ⟨-, -, _, convolved, _, kept, h⟩ := h
  have ⟨size, d⟩ := Value.convolve_sound convolved outer
  have ⟨size', d⟩ := Value.keep_sound kept d
  refine (leads h (size'.trans (size.trans Array.size_ofFn)) d).same (.refl _) fun _ _ x => ?_
  simp only [mul_sum, sum_mul]
  refine (sum_swap _).trans (sum_congr fun j hj => sum_congr fun c hc => ?_)
  rw [Matrix.pair_transpose _ hc hj, Setting.entry]; ac_rfl

theorem Leads.pool [IsCharP F s.p] {sibling : Evaluated} {T' U : Nat → Inputs F → F} {both : List Nat}
    (leads : Leads s rows inputs T width frames e)
    (d : Derives rows s.goal inputs' T' sibling.value.channels sibling.closed.value)
    (perm : (inputs' ++ inputs).Perm both) (product : ∀ c x, U c x = T' c x * T c x) :
    Leads s rows both U width (.pool notes sibling :: frames) e := by
  rintro keep others O outside closed last all h rfl outer
  rw [Setting.downwards] at h; accepted h
  obtain ⟨_, pooled, _, kept, h⟩ := h
  have ⟨size, _, d⟩ := Value.pool_sound pooled outer d
  have ⟨size', d⟩ := Value.keep_sound kept d
  exact (leads h (size'.trans size) (Powers.value_mul .. ▸ d)).same (List.append_assoc .. ▸ perm.append_left _)
    fun _ _ x => by simp only [product, Lean.Grind.Semiring.mul_assoc]

end Cac
