import Cac.Refusal
import Cac.Tables.Tree
/-!
# Induction over a tree, at the cost of its table

A rule computes a result for each row from the results of its children. What holds of each result and its
tree, given that it holds of the children, holds of the last row. A result is dropped after its last use.
-/
namespace Cac
variable {β σ : Type}

/-- Rows with notes. Children are earlier rows, and the last row is the root. -/
abbrev Table := Array (Node × Notes)

def Table.treeAt (table : Table) (i : Nat) : Tree :=
  match table[i]? with
  | some (.input size, notes) => .input size notes
  | some (.conv rows a, notes) => if a < i then .conv rows notes (table.treeAt a) else .input 0 {}
  | some (.pool a b, notes) =>
    if a < i ∧ b < i then .pool notes (table.treeAt a) (table.treeAt b) else .input 0 {}
  | none => .input 0 {}

def Table.tree (table : Table) : Tree := table.treeAt (table.size - 1)

def Node.children : Node → List Nat
  | input _ => []
  | conv _ a => [a]
  | pool a b => [a, b]

/-- A row with the results of its children. -/
inductive Layer (β : Type)
  | input (size : Nat) (notes : Notes)
  | conv (rows : Nat) (notes : Notes) (of : β)
  | pool (notes : Notes) (left right : β)

/-- The layer is the top of the tree, and `P` holds of the children. -/
inductive Layer.Over (P : Tree → β → Prop) : Layer β → Tree → Prop
  | input {size notes} : Over P (.input size notes) (.input size notes)
  | conv {rows notes a x} : P a x → Over P (.conv rows notes x) (.conv rows notes a)
  | pool {notes a b x y} : P a x → P b y → Over P (.pool notes x y) (.pool notes a b)

private def lookUp (results : Array (Option β)) (i : Nat) : Check β :=
  match results[i]? with
  | some (some x) => pure x
  | _ => refuse "a child must be an earlier row"

private def layer (results : Array (Option β)) : Node × Notes → Check (Layer β)
  | (.input size, notes) => pure (.input size notes)
  | (.conv rows a, notes) => do pure (.conv rows notes (← lookUp results a))
  | (.pool a b, notes) => do pure (.pool notes (← lookUp results a) (← lookUp results b))

/-- For each row, the last row that reads it. -/
private def lastReaders (table : Table) : Array Nat :=
  table.size.fold (init := .replicate table.size 0) fun i _ last =>
    table[i].1.children.foldl (·.setIfInBounds · i) last

private def release (done : Nat → Bool) : List Nat → Array (Option β) → Array (Option β)
  | [], results => results
  | a :: rest, results => release done rest (if done a then results.setIfInBounds a none else results)

@[specialize] private def run (table : Table) (last : Array Nat) (rule : σ → Nat → Layer β → Check (β × σ))
    (i : Nat) (state : σ) (results : Array (Option β)) : Check (Array (Option β)) :=
  if h : i < table.size then
    match within (fun _ => s!"row {i}") (layer results table[i] >>= rule state i) with
    | .ok (x, state) =>
      run table last rule (i + 1) state
        ((release (last[·]? == some i) table[i].1.children results).push (some x))
    | .error refusal => .error refusal
  else pure results

/-- The root's result. The rule is told the row's number, and may keep a state such as a cache. -/
@[inline] def Table.sweep (table : Table) (rule : σ → Nat → Layer β → Check (β × σ)) (state : σ) : Check β :=
  do lookUp (← run table (lastReaders table) rule 0 state #[]) (table.size - 1)

/-- The root's result. -/
@[inline] def Table.fold (table : Table) (rule : Layer β → Check β) : Check β :=
  table.sweep (fun _ _ top => do pure (← rule top, ())) ()

/-- The results of all rows. -/
@[inline] def Table.scan (table : Table) (rule : Layer β → Check β) : Check (Array (Option β)) :=
  run table #[] (fun _ _ top => do pure (← rule top, ())) 0 () #[]

variable {table : Table} {P : Tree → β → Prop} {results : Array (Option β)} {x : β}

/-- `P` holds of each result that is kept. -/
def Table.Describes (table : Table) (P : Tree → β → Prop) (results : Array (Option β)) : Prop :=
  ∀ i x, results[i]? = some (some x) → P (table.treeAt i) x

private theorem lookUp_ok {i : Nat} (all : table.Describes P results) (h : lookUp results i = .ok x) :
    i < results.size ∧ P (table.treeAt i) x := by
  unfold lookUp at h
  split at h <;> accepted h
  next found => exact ⟨(Array.getElem?_eq_some_iff.1 found).1, all _ _ (h ▸ found)⟩

private theorem layer_ok {top : Layer β} (all : table.Describes P results) (lt : results.size < table.size)
    (h : layer results table[results.size] = .ok top) : top.Over P (table.treeAt results.size) := by
  rw [Table.treeAt, Array.getElem?_eq_getElem lt]
  rcases row : table[results.size] with ⟨_ | _ | _, notes⟩ <;> rw [row, layer] at h <;> accepted h
  · exact h ▸ .input
  · obtain ⟨x, hx, rfl⟩ := h
    have ⟨lt, hx⟩ := lookUp_ok all hx
    simpa only [if_pos lt] using .conv hx
  · obtain ⟨x, hx, y, hy, rfl⟩ := h
    have ⟨lt, hx⟩ := lookUp_ok all hx
    have ⟨lt', hy⟩ := lookUp_ok all hy
    simpa only [if_pos (And.intro lt lt')] using .pool hx hy

private theorem release_ok (done : Nat → Bool) (rows : List Nat) (all : table.Describes P results) :
    (release done rows results).size = results.size ∧ table.Describes P (release done rows results) := by
  induction rows generalizing results with
  | nil => exact ⟨rfl, all⟩
  | cons a rest ih =>
    rw [release]; split
    · simpa using ih (results := results.setIfInBounds a none) fun i x h => all i x (by grind)
    · exact ih all

private theorem run_ok {rule : σ → Nat → Layer β → Check (β × σ)} {last : Array Nat} {i : Nat} {state : σ}
    {final : Array (Option β)}
    (step : ∀ {s i top t x s'}, top.Over P t → rule s i top = .ok (x, s') → P t x)
    (h : run table last rule i state results = .ok final) (size : results.size = i)
    (all : table.Describes P results) : table.Describes P final := by
  fun_induction run table last rule i state results with
  | case1 i state results lt x state' found ih =>
    subst size
    accepted found
    have ⟨top, htop, hx⟩ := found
    have ⟨size, kept⟩ := release_ok (last[·]? == some results.size) table[results.size].1.children all
    refine ih h (by simp [size]) fun j y hj => ?_
    rw [Array.getElem?_push, size] at hj
    split at hj
    · cases hj; subst j; exact step (layer_ok all lt htop) hx
    · exact kept j y hj
  | case2 => cases h
  | case3 => cases h; exact all

theorem Table.sweep_induction {rule : σ → Nat → Layer β → Check (β × σ)} {state : σ} (P : Tree → β → Prop)
    (h : table.sweep rule state = .ok x)
    (step : ∀ {s i top t x s'}, top.Over P t → rule s i top = .ok (x, s') → P t x) : P table.tree x := by
  unfold sweep at h; accepted h
  have ⟨_, h, root⟩ := h
  exact (lookUp_ok (run_ok step h rfl (by simp [Describes])) root).2

theorem Table.fold_induction {rule : Layer β → Check β} (P : Tree → β → Prop) (h : table.fold rule = .ok x)
    (step : ∀ {top t x}, top.Over P t → rule top = .ok x → P t x) : P table.tree x :=
  sweep_induction P h fun over h => step over (by simpa using h)

theorem Table.scan_induction {rule : Layer β → Check β} (P : Tree → β → Prop)
    (h : table.scan rule = .ok results) (step : ∀ {top t x}, top.Over P t → rule top = .ok x → P t x) :
    table.Describes P results :=
  run_ok (fun over h => step over (by simpa using h)) h rfl (by simp [Describes])

end Cac
