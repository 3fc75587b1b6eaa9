import Cac.Blocks.Part
import Cac.Tensors.Plan
/-!
# The product of some parts

A line of the product picks one line of each operand. Once it is chosen, the operands are plain tensors, and a plan
contracts them. The product may be summed over the values of one index, with a plan for each.
-/
namespace Cac.Blocks
open Lean.Grind (Field IsCharP Ring Semiring)
variable {F : Type} [Field F] {p n X Y : Nat} {size : Nat → Nat} {σ : Assignment} {kept summed outer : List Nat}

def shapeOf : List Part → Shape
  | [] => .one
  | P :: rest => P.times (shapeOf rest)

/-- The product of the parts, at one of its rows and one of its columns. The last part's lines run fastest. -/
def jointly : List Part → (X Y : Nat) → Assignment → F
  | [], _, _, _ => 1
  | P :: rest, X, Y, σ => P.get (X / (shapeOf rest).rows) (Y / (shapeOf rest).columns) σ * jointly rest X Y σ

/-- A part, with the line of it that each line of the whole product picks. -/
structure Factor where
  part : Part
  row : Nat → Nat := fun _ => 0
  column : Nat → Nat := fun _ => 0

instance : Inhabited Factor := ⟨{ part := .one }⟩

namespace Factor

def get (A : Factor) (X Y : Nat) : Assignment → F := A.part.get (A.row X) (A.column Y)

abbrev indices (A : Factor) : List Nat := A.part.blocks.indices

@[inline] def filter (A : Factor) (allows : Nat → Nat → Bool) : Factor :=
  { A with part.blocks := A.part.blocks.filter allows }

def ofParts : List Part → List Factor
  | [] => []
  | P :: rest => let s := shapeOf rest; ⟨P, (· / s.rows), (· / s.columns)⟩ :: ofParts rest

theorem jointly_eq (parts : List Part) : (jointly parts X Y σ : F) =
    product (ofParts parts).length fun k => ((ofParts parts).toArray.getD k default).get X Y σ := by
  have : (jointly parts X Y σ : F) = productOf (ofParts parts) (·.get X Y σ) := by
    induction parts <;> simp only [jointly, ofParts, productOf, get, *]
  simp [this, productOf_eq_product default]

def multiply (p : Nat) (size : Nat → Nat) (kept summed : List Nat) (A B : Factor) : Check Factor := do
  let (a, b) := (A.part, B.part)
  require (Nonzeros.Divides kept summed (A.indices ++ B.indices)) "the checker has lost an index"
  let pairs := a.blocks.entries.length * b.blocks.entries.length
  limit (if pairs ≤ 2 ^ 24 then pairs else addUp (a.blocks.partners b.blocks) (·.2.length)) (2 ^ 24) "terms in a product"
  let terms := (Nonzeros.join size kept summed a.blocks b.blocks).grouped
  limit (terms.entries.length * (a.rows * b.rows * (a.columns * b.columns))) (2 ^ 27) "entries in a tensor"
  let (rows, columns, down, across, down', across') := (b.rows, b.columns, A.row, A.column, B.row, B.column)
  pure ⟨.multiply p a.toShape b.toShape terms,
    fun X => down' X % rows + rows * down X, fun Y => across' Y % columns + columns * across Y⟩

theorem multiply_sound [IsCharP F p] {A B C : Factor} (h : multiply p size kept summed A B = .ok C) :
    C.indices = kept ∧ (∀ i ∈ A.indices ++ B.indices, i ∈ kept ++ summed) ∧
      ∀ σ, (C.get X Y σ : F) = sumOn size summed (fun τ => A.get X Y τ * B.get X Y τ) σ := by
  unfold multiply at h; accepted h
  obtain ⟨divides, -, -, rfl⟩ := h
  refine ⟨rfl, divides.2.1, fun σ => (Part.get_multiply divides).trans (congrArg (sumOn size summed · σ) (funext fun τ => ?_))⟩
  rw [← B.part.get_mod]
  simp only [first_digit (Nat.mod_lt _ B.part.positive.1), first_digit (Nat.mod_lt _ B.part.positive.2), Part.get_mod,
    get]

def contract (p : Nat) (size : Nat → Nat) (operand : Nat → Factor) : Plan → Check Factor
  | .one => pure default
  | .tensor k => pure (operand k)
  | .pair kept summed left right => do
    multiply p size kept summed (← contract p size operand left) (← contract p size operand right)

theorem contract_sound [IsCharP F p] {operand : Nat → Factor} {plan : Plan} {C : Factor}
    (h : contract p size operand plan = .ok C) (within : ∀ i ∈ C.indices, i ∈ outer)
    (distinct : (outer ++ plan.sums []).Nodup) :
    let all τ : F := productOf (plan.leaves []) fun k => (operand k).get X Y τ
    DependsOn all (outer ++ plan.sums []) ∧ ∀ σ, C.get X Y σ = sumOn size (plan.sums []) all σ := by
  induction plan generalizing C outer with
  | one => cases h; exact ⟨fun _ _ _ => rfl, fun _ => Part.get_one⟩
  | tensor k =>
    cases h
    exact ⟨(Nonzeros.reads_get.mono (by simpa [Plan.sums] using within)).mul fun _ _ _ => rfl,
      fun _ => (Semiring.mul_one _).symm⟩
  | pair kept summed left right first second =>
    rw [contract] at h; accepted h
    obtain ⟨A, ranA, B, ranB, h⟩ := h
    have ⟨same, divided, value⟩ := multiply_sound (F := F) (X := X) (Y := Y) h
    rw [Plan.sums, Plan.sums_eq left, ← List.append_assoc outer] at distinct ⊢
    have ⟨inA, inB⟩ := List.forall_mem_append.1 fun i hi =>
      List.mem_append.2 ((List.mem_append.1 (divided i hi)).imp_left (same ▸ within i))
    have ⟨readsA, valueA⟩ := first ranA inA (distinct.sublist (by simp))
    have ⟨readsB, valueB⟩ := second ranB inB (distinct.sublist (by simp))
    simp only [Plan.leaves, Plan.leaves_eq left (right.leaves []), productOf_append]
    refine ⟨(readsA.mono ?_).mul (readsB.mono ?_), fun σ => ?_⟩
    · simp +contextual [or_imp]
    · simp +contextual [or_imp]
    rw [value, sumOn_append (L := summed)]
    exact congrArg (sumOn size summed · σ) (funext fun τ => by
      rw [valueA, valueB, sumOn_mul_sumOn readsA readsB distinct])

end Factor

/-- How to multiply the operands of a part. -/
inductive Method
  | whole (plan : Plan)
  /-- A plan for each value of the index. -/
  | split (index : Nat) (cases : List (Nat × Plan))

/-- The product of the operands, where `plan` must use each of the `n` once, and sum just the indices `summed`. -/
private def byPlan (p : Nat) (size : Nat → Nat) (kept summed : List Nat) (n : Nat) (operand : Nat → Factor)
    (plan : Plan) : Check Factor := do
  require ((plan.leaves []).mergeSort = List.range n) "order: each operand must be used once"
  let C ← Factor.contract p size operand plan
  require (C.indices = kept ∧ (plan.sums []).mergeSort = summed) "the checker has lost an index"
  pure C

private theorem byPlan_sound [IsCharP F p] {operand : Nat → Factor} {plan : Plan} {C : Factor}
    (h : byPlan p size kept summed n operand plan = .ok C) (distinct : (kept ++ summed).Nodup) : C.indices = kept ∧
      (C.get X Y σ : F) = sumOn size summed (fun τ => product n fun k => (operand k).get X Y τ) σ := by
  unfold byPlan at h; accepted h
  obtain ⟨leaves, _, ran, ⟨same, sums⟩, rfl⟩ := h
  have leaves := leaves ▸ List.mergeSort_perm (plan.leaves []) _
  have sums := sums ▸ List.mergeSort_perm (plan.sums []) _
  rw [(Factor.contract_sound ran (fun _ => (same ▸ ·)) ((sums.append_left kept).nodup distinct)).2, sumOn_perm sums]
  simp only [same, ← productOf_range, productOf_perm leaves, and_self]

/-- One product for each case. The index takes the case's value, and the others keep what is then live. -/
private def byCases (p : Nat) (size : Nat → Nat) (kept summed : List Nat) (operands : Array Factor) (index : Nat) :
    List (Nat × Plan) → Check (List Factor)
  | [] => pure []
  | (value, plan) :: rest => do
    let fixed := operands.map (·.filter fun i v => i ≠ index || v = value)
    let live := Live.narrow {} size (operands.map (·.indices)) fun k => (fixed.getD k default).part.blocks
    let C ← byPlan p size kept summed operands.size (fun k => (fixed.getD k default).filter live.allows) plan
    return C :: (← byCases p size kept summed operands index rest)

private theorem byCases_sound [IsCharP F p] {operands : Array Factor} {index k : Nat} {cases : List (Nat × Plan)}
    {terms : List Factor} (h : byCases p size kept summed operands index cases = .ok terms)
    (distinct : (kept ++ summed).Nodup) (hk : k < operands.size) (holds : index ∈ (operands.getD k default).indices) :
    (∀ C ∈ terms, C.indices = kept) ∧ total terms (·.get X Y σ) = total cases fun case => sumOn size summed
      (fun τ => if τ index = case.1 then product operands.size fun k => (operands.getD k default).get X Y τ else (0 : F)) σ := by
  induction cases generalizing terms with
  | nil => cases h; exact ⟨nofun, rfl⟩
  | cons case rest ih =>
    rw [byCases] at h; accepted h
    obtain ⟨C, first, _, others, rfl⟩ := h
    have ⟨same, value⟩ := byPlan_sound (F := F) (X := X) (Y := Y) (σ := σ) first distinct
    refine ⟨List.forall_mem_cons.2 ⟨same, (ih others).1⟩, ?_⟩
    rw [total_cons, total_cons, value, (ih others).2]
    congr 2; funext τ
    generalize hf : operands.map _ = fixed
    have narrowed := (Live.has_empty (σ := τ)).product_narrow (F := F) (size := size) (indices := operands.map (·.indices))
      (fun k => (fixed.getD k default).part.blocks) fun k => let A := fixed.getD k default; A.part.entry (A.row X) (A.column Y)
    have filtered {k} (hk : k < operands.size) : ((fixed.getD k default).get X Y τ : F) =
        if index ∈ (operands.getD k default).indices → τ index = case.1 then (operands.getD k default).get X Y τ else 0 := by
      rw [show fixed.getD k default = (operands.getD k default).filter fun i v => i ≠ index || v = case.1 by simp [← hf, hk]]
      exact (Nonzeros.get_filter _).trans (ite_congr (by clear ih first others value narrowed; grind) (fun _ => rfl) fun _ => rfl)
    refine (Array.size_map .. ▸ narrowed : _ = product operands.size fun k => (fixed.getD k default).get X Y τ).trans ?_
    split
    next same => exact product_congr fun k hk => (filtered hk).trans (if_pos fun _ => same)
    next differ => exact product_eq_zero.2 ⟨k, hk, (filtered hk).trans (if_neg fun e => differ (e holds))⟩

/-- Some products whose sum is that of the operands. -/
private def Method.terms (p : Nat) (size : Nat → Nat) (kept summed : List Nat) (operands : Array Factor) :
    Method → Check (List Factor)
  | .whole plan => return [← byPlan p size kept summed operands.size (operands.getD · default) plan]
  | .split index cases => do
    let values := cases.map (·.1)
    require (values.Nodup ∧ ∃ k ∈ List.range operands.size, let T := (operands.getD k default).part.blocks
      index ∈ T.indices ∧ ∀ e ∈ T.entries, valueIn T.indices e.1 index ∈ values) "the checker has missed a case"
    byCases p size kept summed operands index cases

private theorem Method.terms_sound [IsCharP F p] {operands : Array Factor} {method : Method} {terms : List Factor}
    (h : method.terms p size kept summed operands = .ok terms) (distinct : (kept ++ summed).Nodup) :
    (∀ C ∈ terms, C.indices = kept) ∧ total terms (·.get X Y σ) =
      sumOn size summed (fun τ => product operands.size fun k => ((operands.getD k default).get X Y τ : F)) σ := by
  cases method <;> rw [Method.terms] at h <;> accepted h
  · obtain ⟨C, h, rfl⟩ := h
    simpa [Semiring.add_zero] using byPlan_sound (F := F) (X := X) (Y := Y) (σ := σ) h distinct
  next index cases =>
  obtain ⟨⟨once, k, hk, holds, covered⟩, h⟩ := h
  have ⟨same, value⟩ := byCases_sound (F := F) (X := X) (Y := Y) (σ := σ) h distinct (List.mem_range.1 hk) holds
  refine ⟨same, value.trans ((sumOn_total ..).symm.trans (congrArg (sumOn size summed · σ) (funext fun τ => ?_)))⟩
  refine (total_map (u := Prod.fst) (f := fun v => if τ index = v then _ else 0)).symm.trans ((total_pick once ..).trans ?_)
  refine ite_eq_left_iff.2 fun missed => (product_eq_zero.2 ⟨k, List.mem_range.1 hk, Nonzeros.get_eq_zero _ ?_⟩).symm
  exact fun ⟨e, mem, key⟩ => missed (by simpa only [key, valueIn_map holds] using covered e mem)

/-- The sum of the terms, with the lines in the order of the whole product. -/
private def collect (p : Nat) (s : Shape) (kept : List Nat) (terms : List Factor) : Check Part := do
  limit (s.rows * s.columns) (2 ^ 27) "entries in a tensor"
  let placed := terms.flatMap fun C =>
    let down := tabulate s.rows fun X => C.row X % C.part.rows * C.part.columns
    let across := tabulate s.columns fun Y => C.column Y % C.part.columns
    C.part.blocks.entries.map fun e => (e.1, e.2, down, across)
  pure <| .of s (Nonzeros.grouped ⟨kept, placed⟩) fun group X Y =>
    addUp group (fun e => e.2.1.getD (e.2.2.1.getD X 0 + e.2.2.2.getD Y 0) 0) % p

private theorem collect_sound [IsCharP F p] {s : Shape} {terms : List Factor} {P : Part}
    (h : collect p s kept terms = .ok P) (same : ∀ C ∈ terms, C.indices = kept) :
    (P.get X Y σ : F) = total terms (·.get (X % s.rows) (Y % s.columns) σ) := by
  unfold collect at h; accepted h
  obtain ⟨-, rfl⟩ := h
  simp only [Part.get_of, residue_mod, residue_addUp]
  refine (Nonzeros.get_grouped (value := fun e : Array Nat × Array Nat × Array Nat =>
    residue (e.1.getD (e.2.1.getD (X % s.rows) 0 + e.2.2.getD (Y % s.columns) 0) 0))).trans ?_
  refine total_flatMap.trans (total_congr fun C mem => total_map.trans (total_congr fun e _ => ?_))
  simp [← same C mem, Shape.entry, getElem?_tabulate _ (Nat.mod_lt X s.positive.1),
    getElem?_tabulate _ (Nat.mod_lt Y s.positive.2)]

/-- The product of the parts, summed over the indices `summed`. -/
def Method.multiply (method : Method) (p : Nat) (size : Nat → Nat) (kept summed : List Nat) (parts : List Part) :
    Check Part := do
  collect p (shapeOf parts) kept (← method.terms p size kept summed (Factor.ofParts parts).toArray)

theorem Method.multiply_sound [IsCharP F p] {method : Method} {parts : List Part} {P : Part}
    (h : method.multiply p size kept summed parts = .ok P) (distinct : (kept ++ summed).Nodup) :
    Reaches (fun X Y => sumOn size summed (jointly (F := F) parts X Y)) P.get := by
  obtain ⟨terms, found, collected⟩ := bind_ok.1 h
  refine .of_comp (· % (shapeOf parts).rows) (· % (shapeOf parts).columns) fun X Y σ => ?_
  have ⟨same, value⟩ := terms_sound (F := F) (X := X % (shapeOf parts).rows) (Y := Y % (shapeOf parts).columns)
    (σ := σ) found distinct
  rw [collect_sound collected same, value]
  exact congrArg (sumOn size summed · σ) (funext fun _ => (Factor.jointly_eq parts).symm)

end Cac.Blocks
