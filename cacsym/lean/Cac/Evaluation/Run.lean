import Cac.Evaluation.Centre
import Cac.Rules.StructuralEvaluation
/-!
# A whole evaluation

One sweep over the table gives each step below or beside the centre its value, and collects the steps above the
centre. Then the way leads down. The result is a derivation for the output, in any field of characteristic `p`.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F K : Type} [Field F] [Field K] {rows : Nat → Bool} {s : Setting} {last : Sparse}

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

def Result.Describes (F : Type) [Field F] (s : Setting) (rows : Nat → Bool) (t : Tree) : Result → Prop
  | value e => e.Describes F s rows t
  | way width frames centre => ∀ start, t.Sided (drop start rows) → width = t.net.width ∧
    Leads s rows (List.range' start t.net.inputs) (fun c (x : Inputs F) => t.eval s.entry c (drop start x))
      width frames centre

theorem Setting.step_sound [IsCharP F s.p] {centre i : Nat} {memo memo' : Memo s.compute} {top : Layer Result}
    {t : Tree} {result : Result} (over : top.Over (Result.Describes F s rows) t)
    (h : s.step centre memo i top = .ok (result, memo')) : result.Describes F s rows t := by
  have up {top e memo'} (over : Layer.Over (Evaluated.Describes F s rows) top t)
      (h : s.upwards memo top = .ok (e, memo')) : (Result.of (i = centre) e).Describes F s rows t := by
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

theorem Tree.sameInteger (A : Nat → Nat → Nat → Int) (t : Tree) (c : Nat) {x : Inputs F}
    {y : Inputs K} (same : ∀ i j, SameInteger (x i j) (y i j)) : SameInteger (t.eval A c x) (t.eval A c y) := by
  induction t generalizing c x y with
  | input => exact same 0 c
  | conv _ _ _ ih => exact .sum (fun j => (SameInteger.cast _).mul (ih j same)) _
  | pool _ _ _ iha ihb => exact (iha c same).mul (ihb c fun _ => same _)

/-- The evaluation bounds the rank over `K`, whether it is exact or modulo a prime. -/
theorem Setting.evaluate_rankGE [IsCharP K 0] {table : Table} {centre y R : Nat} {keep : Selection} {closed : Powers}
    (prime : s.p = 0 ∨ isPrime s.p) (h : s.evaluate table centre keep y = .ok (last, closed))
    (rank : last.rank s.p = .ok R) (sided : table.tree.Sided rows) (hy : y < table.tree.net.width) :
    RankGE (split rows (table.tree.eval (K := K) s.entry y)) (R * closed.value) :=
  rankGE_of_modulo (fun _ _ => table.tree.eval s.entry y) prime
    (fun F _ _ => structural_evaluation (Setting.evaluate_sound (F := F) h sided hy) List.nodup_range
      (Sparse.rank_sound rank).1)
    fun _ _ _ _ => table.tree.sameInteger _ _

end Cac
