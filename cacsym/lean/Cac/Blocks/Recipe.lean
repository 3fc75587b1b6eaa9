import Cac.Algebra.Powers
import Cac.Blocks.Close
import Cac.Blocks.Product
/-!
# A network, multiplied together part by part

The product of the operands below a part yields that part, and the factors that were closed on the way. No operand
is used twice, so each has lines of its own. No index is summed twice, so none that a part sums occurs outside it.
-/
namespace Cac.Blocks
open Lean.Grind (Field IsCharP Ring Semiring)
variable {F V : Type} [Field F] {p : Nat} {size : Nat → Nat} {P Q : Part}

/-! ## What is done to one product -/

private def Part.probe (p : Nat) (seeded : Nat → Array Nat) (P : Part) (count : Nat) : Check Part := do
  limit (count * P.rows) (2 ^ 27) "entries in a seeded array"
  if h : 0 < count ∧ count < P.rows then pure (P.combineRows p count h.1 (seeded (count * P.rows)))
  else refuse s!"this part has only {P.rows} lines on that side"

/-- Act on the rows of a part or, through its transpose, on its columns. -/
private def Part.onSide (P : Part) (isRow : Bool) (act : Part → Check Part) : Check Part :=
  if isRow then act P else transpose <$> act P.transpose

/-- `Q` may stand for `P`, at a gain of the factor `r`. -/
private def Gives (F : Type) [Field F] (P : Part) (r : Nat) (Q : Part) : Prop :=
  Q.blocks.indices = P.blocks.indices ∧ Yields (P.get (F := F)) r Q.get

private theorem Gives.refl : Gives F P 1 P := ⟨rfl, (Reaches.of_comp id id fun _ _ _ => rfl).yields⟩

private theorem Part.onSide_sound {isRow : Bool} {act : Part → Check Part} (factor : Part → Nat)
    (h : P.onSide isRow act = .ok Q) (sound : ∀ P Q, act P = .ok Q → Gives F P (factor P) Q) :
    Gives F P (factor (if isRow then P else P.transpose)) Q := by
  cases isRow
  · obtain ⟨Q, acted, rfl⟩ := map_ok.1 h
    have ⟨same, yields⟩ := sound _ _ acted
    rw [Part.get_transpose] at yields
    exact ⟨same, Q.get_transpose (F := F) ▸ yields.transpose⟩
  · exact sound _ _ h

private def Part.keep (p : Nat) (seeded : Nat → Array Nat) (P : Part) (isRow : Bool) : Option Nat → Check Part
  | none => pure P
  | some count => P.onSide isRow (·.probe p seeded count)

private theorem Part.keep_sound [IsCharP F p] {seeded : Nat → Array Nat} {isRow : Bool} {count : Option Nat}
    (h : P.keep p seeded isRow count = .ok Q) : Gives F P 1 Q := by
  cases count
  · cases h; exact .refl
  rw [keep] at h
  refine onSide_sound (fun _ => 1) h fun P Q h => ?_
  have ⟨_, _, h⟩ := bind_ok.1 h
  split at h <;> cases h
  exact ⟨rfl, (reaches_combineRows ..).yields⟩

/-- Keep some lines, and perhaps close the part: what is left, and the factor. -/
private def Part.finish (p : Nat) (notes : PartNotes) (P : Part) : Check (Part × Nat) := do
  let P ← (← P.keep p notes.seeded true notes.rows).keep p notes.seeded false notes.columns
  match notes.close with
  | none => pure (P, 1)
  | some (isRow, factor) =>
    let lines := if isRow then P.columns else P.rows
    require (factor = lines) s!"factor: expected {lines}"
    return (← P.onSide isRow (·.close p), factor)

private theorem Part.finish_sound [IsCharP F p] (pos : 0 < p) {notes : PartNotes} {r : Nat}
    (h : P.finish p notes = .ok (Q, r)) : Gives F P r Q := by
  unfold finish at h; accepted h
  obtain ⟨_, rows, P', columns, h⟩ := h
  have ⟨first, second⟩ := And.intro (keep_sound (F := F) rows) (keep_sound (F := F) columns)
  suffices last : Gives F P' r Q from
    ⟨last.1.trans (second.1.trans first.1), by simpa using (first.2.trans second.2).trans last.2⟩
  split at h
  · cases h; exact .refl
  next isRow _ _ =>
    accepted h
    obtain ⟨rfl, _, closed, ⟨⟩⟩ := h
    have := onSide_sound (F := F) (·.columns) closed fun _ _ => close_sound pos
    cases isRow <;> exact this

/-! ## Recipes -/

/-- How to make some parts. -/
inductive Recipe
  | operand (number : Nat)
  | both (left right : Recipe)
  /-- One part, from the product of some. -/
  | part (number : Nat) (kept summed : List Nat) (method : Method) (notes : PartNotes) (of : Recipe)
  deriving Inhabited

namespace Recipe

/-- The operands that it uses, and then `rest`. -/
def leaves : Recipe → (rest : List Nat) → List Nat
  | operand k, rest => k :: rest
  | both left right, rest => left.leaves (right.leaves rest)
  | part _ _ _ _ _ of, rest => of.leaves rest

/-- The indices that it sums, and then `rest`. -/
def sums : Recipe → (rest : List Nat) → List Nat
  | operand _, rest => rest
  | both left right, rest => left.sums (right.sums rest)
  | part _ _ summed _ _ of, rest => summed ++ of.sums rest

private theorem leaves_eq (recipe : Recipe) (rest : List Nat) : recipe.leaves rest = recipe.leaves [] ++ rest := by
  induction recipe generalizing rest with
  | operand => rfl
  | both left right first second => rw [leaves, first, second, leaves, first (right.leaves []), List.append_assoc]
  | part _ _ _ _ _ _ ih => exact ih rest

private theorem sums_eq (recipe : Recipe) (rest : List Nat) : recipe.sums rest = recipe.sums [] ++ rest := by
  induction recipe generalizing rest with
  | operand => rfl
  | both left right first second => rw [sums, first, second, sums, first (right.sums []), List.append_assoc]
  | part _ _ _ _ _ _ ih => rw [sums, ih, sums, List.append_assoc]

/-- The parts, and the product of the factors that were closed. -/
def run (p : Nat) (size : Nat → Nat) (make : Nat → Check Part) : Recipe → Check (List Part × Powers)
  | operand k => return ([← make k], [])
  | both left right => do
    let (ours, theirs) := (← left.run p size make, ← right.run p size make)
    pure (ours.1 ++ theirs.1, ours.2.mul theirs.2)
  | part number kept summed method notes of => do
    let (parts, closed) ← of.run p size make
    within (fun _ => s!"parts: item {number}") do
      require (∀ P ∈ parts, ∀ i ∈ P.blocks.indices, i ∈ kept ++ summed) "the checker has lost an index"
      let P ← method.multiply p size kept summed parts
      require (P.blocks.indices = kept ∧ kept.Nodup) "the checker has lost an index"
      let (P, factor) ← P.finish p notes
      pure ([P], closed.times factor 1)

private theorem jointly_append (ours theirs : List Part) : Reaches
    (beside (jointly (F := F) ours) (jointly theirs)) (jointly (ours ++ theirs)) := by
  have shape (ours : List Part) : (shapeOf (ours ++ theirs)).rows = (shapeOf theirs).rows * (shapeOf ours).rows ∧
      (shapeOf (ours ++ theirs)).columns = (shapeOf theirs).columns * (shapeOf ours).columns := by
    induction ours <;> simp [shapeOf, Shape.one, Shape.times, Nat.mul_left_comm, *]
  refine .of_comp (fun X => (X / (shapeOf theirs).rows, X)) (fun Y => (Y / (shapeOf theirs).columns, Y)) fun X Y σ => ?_
  induction ours with
  | nil => exact (Semiring.one_mul _).symm
  | cons P rest ih => simp only [List.cons_append, jointly, ih, beside, shape, Nat.div_div_eq_div_mul,
    Semiring.mul_assoc]

private theorem jointly_single : Reaches (P.get (F := F)) (jointly [P]) :=
  .of_comp id id fun _ _ _ => by simp only [jointly, shapeOf, Shape.one, Nat.div_one, Semiring.mul_one, id]

private theorem yields_sumOn {α β α' β' : Type} {M : α → β → Assignment → F} {N : α' → β' → Assignment → F} {r : Nat}
    (h : Yields M r N) : ∀ L, Yields (fun a b => sumOn size L (M a b)) r fun x y => sumOn size L (N x y)
  | [] => h
  | i :: rest => (yields_sumOn h rest).sum (size i) fun (σ : Assignment) v => σ.set i v

/-- Operand `k` is `leaf k`, whose rows and columns are of the type `V`. It reaches the part that is made for it. -/
theorem run_sound [IsCharP F p] [Nonempty V] (pos : 0 < p) {make : Nat → Check Part}
    {leaf : Nat → V → V → Assignment → F}
    (made : ∀ k P, make k = .ok P → (∀ a b, DependsOn (leaf k a b) P.blocks.indices) ∧ Reaches (leaf k) P.get)
    {recipe : Recipe} {parts : List Part} {closed : Powers} {outer : List Nat}
    (h : recipe.run p size make = .ok (parts, closed)) (within : ∀ P ∈ parts, ∀ i ∈ P.blocks.indices, i ∈ outer)
    (once : (recipe.leaves []).Nodup) (distinct : (outer ++ recipe.sums []).Nodup) :
    let all (a b : Nat → V) σ := productOf (recipe.leaves []) fun k => leaf k (a k) (b k) σ
    (∀ a b, DependsOn (all a b) (outer ++ recipe.sums [])) ∧
      Yields (fun a b => sumOn size (recipe.sums []) (all a b)) closed.value (jointly parts) := by
  induction recipe generalizing parts closed outer with
  | operand k =>
    rw [run] at h; accepted h
    obtain ⟨P, h, ⟨⟩⟩ := h
    have ⟨reads, reaches⟩ := made k P h
    refine ⟨fun a b => ((reads _ _).mono (by simpa [sums] using within)).mul fun _ _ _ => rfl, ?_⟩
    exact (reaches.trans jointly_single).yields.before
      (.of_comp (fun a _ => a) (fun b _ => b) fun _ _ _ => (Semiring.mul_one _).symm)
  | both left right first second =>
    rw [run] at h; accepted h
    obtain ⟨ours, ranA, theirs, ranB, ⟨⟩⟩ := h
    rw [sums, sums_eq left] at distinct ⊢
    rw [leaves, leaves_eq left] at once ⊢
    have ⟨inA, inB⟩ := List.forall_mem_append.1 within
    have ⟨onceA, onceB, apart⟩ := List.nodup_append.1 once
    have ⟨readsA, yieldsA⟩ := first ranA inA onceA (distinct.sublist (by simp))
    have ⟨readsB, yieldsB⟩ := second ranB inB onceB (distinct.sublist (by simp))
    simp only [productOf_append, Powers.value_mul]
    refine ⟨fun a b => ((readsA a b).mono ?_).mul ((readsB a b).mono ?_), ?_⟩
    · simp +contextual [or_imp]
    · simp +contextual [or_imp]
    let merge (a : (Nat → V) × (Nat → V)) k := if k ∈ left.leaves [] then a.1 k else a.2 k
    refine ((yieldsA.beside yieldsB).after (jointly_append ..)).before (.of_comp merge merge fun a b σ => ?_)
    rw [sumOn_mul_sumOn (readsA _ _) (readsB _ _) distinct, beside]
    congr 2 <;> refine funext fun τ => productOf_congr fun k mem => ?_
    · simp only [merge, if_pos mem]
    · simp only [merge, if_neg fun left => apart k left k mem rfl]
  | part number kept summed method notes of ih =>
    rw [run] at h; accepted h
    obtain ⟨⟨operands, before⟩, ran, inside, P, multiplied, ⟨rfl, keptOnce⟩, ⟨Q, factor⟩, finished, ⟨⟩⟩ := h
    have ⟨same, last⟩ := Part.finish_sound (F := F) pos finished
    have keeps : ∀ i ∈ P.blocks.indices, i ∈ outer := same ▸ within Q List.mem_cons_self
    rw [sums, ← List.append_assoc] at distinct ⊢
    have ⟨reads, yields⟩ := ih ran (fun A mem i hi =>
      List.mem_append.2 ((List.mem_append.1 (inside A mem i hi)).imp_left (keeps i))) once distinct
    have ⟨_, summedOnce, apart⟩ := List.nodup_append.1 (List.nodup_append.1 distinct).1
    have product := Method.multiply_sound (F := F) multiplied
      (List.nodup_append.2 ⟨keptOnce, summedOnce, fun i hi => apart i (keeps i hi)⟩)
    rw [Powers.value_times, Nat.pow_one, Nat.mul_comm]
    exact ⟨reads, ((((yields_sumOn yields summed).after product).trans last).after jointly_single).before
      (.of_comp id id fun _ _ _ => sumOn_append.symm)⟩

end Recipe
end Cac.Blocks
