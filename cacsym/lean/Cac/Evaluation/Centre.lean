import Cac.Evaluation.Upwards
/-!
# The evaluation, from the output down to the centre

The output is `Σ_c O c * T c`, where `T` are the channels of a step and `O` reads the other inputs. At the root
`O` picks channel `y`. Passing down through a convolution applies its transpose, and through a pool multiplies
by the other child. These are the rules of `Derives` again, so `O` has a value too.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F : Type} [Field F] {rows : Nat → Bool} {inputs inputs' : List Nat} {O T : Nat → Inputs F → F}
  {R R' : Nat} {s : Setting} {v v' w : Value} {last : Sparse}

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

/-- The part of the sum of a pool's channels that one place of the left child gives. -/
def contractAt (p : Nat) (v v' : Value) (dense : Option (List ((Nat × Nat) × Array Nat))) :
    (Nat × Nat) × Row → Sparse
  | ((i, j), fibre) =>
    (combine p v'.channels dense fibre).map fun e => ⟨i + v.rows * e.row, j + v.columns * e.column, e.value⟩

theorem pair_contractAt {p : Nat} [IsCharP F p] (coefficients : Nat) (t : Nat → Nat → F) :
    Sparse.pair ((fibres v.channels).flatMap (contractAt p v v' (denseFibres p v'.channels coefficients))) t =
      sum v.channels.size fun c => ((products p v v').getD c []).pair t := by
  let shifted c i j := (v'.channels.getD c []).pair fun k l => t (i + v.rows * k) (j + v.columns * l)
  refine .trans ?_ ((total_fibres shifted).trans (sum_congr fun c hc => by
    rw [products, getD_ofFn _ _ hc, Sparse.pair_product]))
  rw [Sparse.pair, total_flatMap]
  refine total_congr fun ((i, j), fibre) _ => ?_
  rw [contractAt, total_map]
  exact (pair_combine coefficients fun k l => t (i + v.rows * k) (j + v.columns * l)).trans
    (Row.pair_eq_sum fun c hc => by simp [hc]).symm

/-- The sum of a pool's channels, on the rows and columns to keep. The pool itself is never held. -/
def Setting.contract (s : Setting) (keep : Selection) (v v' : Value) : Check Sparse := do
  v.requirePool v'
  keep.requireAllowed s.goal
  let (_, _, select) ← keep.selector (v.rows * v'.rows) (v.columns * v'.columns)
  let places := fibres v.channels
  limit (mostEntries v' (places.map (·.2)).toArray) (2 ^ 27) "matrix entries at a time"
  let dense := denseFibres s.p v'.channels (countEntries v.channels)
  pure (places.flatMap fun place => select (contractAt s.p v v' dense place))

theorem Setting.contract_sound [IsCharP F s.p] {keep : Selection} (h : s.contract keep v v' = .ok last)
    (d : Derives rows s.goal inputs O v.channels R) (d' : Derives rows s.goal inputs' T v'.channels R') :
    Derives rows s.goal (inputs ++ inputs') (fun _ x => sum v.channels.size fun c => O c x * T c x) #[last] (R * R') := by
  unfold contract at h; accepted h
  obtain ⟨fit, allowed, ⟨_, _, select⟩, selects, -, rfl⟩ := h
  have size : (products s.p v v').size = v.channels.size := Array.size_ofFn
  have summed := (Value.requirePool_sound (p := s.p) fit d d').conv (fun _ _ => 1)
    (E' := #[(fibres v.channels).flatMap (contractAt s.p v v' (denseFibres s.p v'.channels (countEntries v.channels)))])
    fun c hc t => by
      obtain rfl : c = 0 := by simpa using hc
      simp only [size, Lean.Grind.Semiring.one_mul]; exact pair_contractAt ..
  have selected := keep.selector_sound allowed selects summed
  obtain ⟨_, _, rfl, -⟩ := Selection.selector_ok selects
  simpa only [size, Lean.Grind.Semiring.one_mul, List.map_toArray, List.map, Sparse.move, List.filterMap_flatMap]
    using selected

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

/-- The result of a step: its value or, from the centre on, the way down to the centre. -/
inductive Result
  | value (e : Evaluated)
  | way (width : Nat) (frames : List Frame) (centre : Evaluated)

def Result.of (isCentre : Bool) (e : Evaluated) : Result := if isCentre then way e.value.channels.size [] e else value e

def Setting.step (s : Setting) (centre : Nat) (memo : Memo s.compute) (i : Nat) (top : Layer Result) :
    Check (Result × Memo s.compute) :=
  let up top := do
    let (e, memo) ← s.upwards memo top
    pure (.of (i = centre) e, memo)
  match top with
  | .input size notes => up (.input size notes)
  | .conv width notes (.value a) => up (.conv width notes a)
  | .pool notes (.value a) (.value b) => up (.pool notes a b)
  | .conv width notes (.way columns frames e) => pure (.way width (.conv columns notes :: frames) e, memo)
  | .pool notes (.way width frames e) (.value sibling) | .pool notes (.value sibling) (.way width frames e) => do
    require (sibling.value.channels.size = width) "the children of a pool do not fit"
    pure (.way width (.pool notes sibling :: frames) e, memo)
  | .pool _ (.way ..) (.way ..) => refuse "the centre must stand in one place"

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
  rw [Matrix.pair_transpose _ hc hj, Setting.entry, Lean.Grind.CommSemiring.mul_left_comm, Lean.Grind.Semiring.mul_assoc]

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

def Result.Describes (F : Type) [Field F] (s : Setting) (rows : Nat → Bool) (t : Tree) : Result → Prop
  | value e => e.Describes F s rows t
  | way width frames centre => ∀ start, t.Sided (drop start rows) → width = t.net.width ∧
    Leads s rows (List.range' start t.net.inputs) (fun c (x : Inputs F) => t.eval s.entry c (drop start x))
      width frames centre

theorem Setting.step_sound [IsCharP F s.p] {centre i : Nat} {memo memo' : Memo s.compute} {top : Layer Result}
    {t : Tree} {result : Result} (over : top.Over (Result.Describes F s rows) t)
    (h : s.step centre memo i top = .ok (result, memo')) : result.Describes F s rows t := by
  have up {top e memo'} (over : Layer.Over (Evaluated.Describes F s rows) top t) (h : s.upwards memo top = .ok (e, memo')) :
      (Result.of (i = centre) e).Describes F s rows t := by
    have described := upwards_sound over h
    unfold Result.of; split
    · exact fun start sided => (described.derives start sided).imp id .centre
    · exact described
  simp only [step] at h
  split at h <;> accepted h <;> cases over
  · obtain ⟨_, h, ⟨⟩⟩ := h; exact up .input h
  next a => obtain ⟨_, h, ⟨⟩⟩ := h; exact up (.conv a) h
  next a b => obtain ⟨_, h, ⟨⟩⟩ := h; exact up (.pool a b) h
  next below =>
    cases h
    intro start sided
    obtain ⟨rfl, leads⟩ := below start sided
    exact ⟨rfl, leads.conv⟩
  next a b left right =>
    obtain ⟨fit, ⟨⟩⟩ := h
    intro start ⟨sided, sided'⟩
    have ⟨size, leads⟩ := left start sided
    have ⟨size', d⟩ := right.derives _ (drop_drop .. ▸ sided')
    refine ⟨by simp only [Tree.net, Net.width]; omega, leads.pool d
      (List.perm_append_comm.trans (.of_eq List.range'_append_1)) fun _ _ => ?_⟩
    rw [Tree.eval, drop_drop, Lean.Grind.CommSemiring.mul_comm]
  next a b left right =>
    obtain ⟨fit, ⟨⟩⟩ := h
    intro start ⟨sided, sided'⟩
    have ⟨size, d⟩ := left.derives start sided
    have ⟨size', leads⟩ := right _ (drop_drop .. ▸ sided')
    exact ⟨by simp only [Tree.net, Net.width]; omega,
      leads.pool d (.of_eq List.range'_append_1) fun _ _ => by rw [Tree.eval, drop_drop]⟩

/-- Evaluate output `y`: what is left at the end, and the closed ranks. -/
def Setting.evaluate (s : Setting) (table : Table) (centre : Nat) (keep : Selection) (y : Nat) :
    Check (Sparse × Powers) := do
  match ← table.sweep (s.step centre) { room := 2 ^ 20 } with
  | .value _ => refuse "the centre must stand in one place"
  | .way width frames e =>
    s.downwards keep e ⟨1, 1, .ofFn fun c : Fin width => if c = y then [⟨0, 0, 1⟩] else []⟩ [] frames

theorem Setting.evaluate_sound [IsCharP F s.p] {table : Table} {centre y : Nat} {keep : Selection} {closed : Powers}
    (h : s.evaluate table centre keep y = .ok (last, closed)) (sided : table.tree.Sided rows)
    (hy : y < table.tree.net.width) :
    Derives rows s.goal (List.range table.tree.net.inputs) (fun _ => table.tree.eval (K := F) s.entry y) #[last]
      closed.value := by
  unfold evaluate at h; accepted h
  have ⟨result, swept, h⟩ := h
  have described := Table.sweep_induction (Result.Describes F s rows) swept step_sound
  cases result with
  | value => cases h
  | way width frames e =>
    obtain ⟨rfl, leads⟩ := described 0 (by rwa [drop_zero])
    refine (leads h Array.size_ofFn (.constant (unit y) fun c hc t => ?_)).same (.of_eq List.range_eq_range'.symm)
      fun _ _ x => by simp only [sum_unit hy, drop_zero]
    rw [getD_ofFn _ _ (by simpa using hc), unit]
    split <;> simp [Sparse.pair, Ring.intCast_one, Lean.Grind.Semiring.add_zero, Lean.Grind.Semiring.zero_mul]

end Cac
