import Cac.Check
import Cac.Grid.Evidence
import Cac.Rules.MeanCorank
/-!
# The checker for the kind `precision`, and its theorem

Where a narrower network computes the output, the rank has lost more than the share `lost / whole` of its value at
the witness. By `mean_corank` and Markov's inequality, few points are like that.
-/
namespace Cac
open Lean.Grind (Field IsCharP)
variable {K : Type} [Field K] [IsCharP K 0]

open Classical in
/-- The points where the rank is below `(1 - lost / whole) R` are at most a fraction `C / (g lost / whole)`. -/
theorem grid_width {α β : Type} {M : (Nat → K) → α → β → K} {values : Nat → List K} {n g C R lost whole : Nat}
    {bad : (Nat → K) → Prop} (sizes : ∀ i, (values i).Nodup ∧ (values i).length = g) (positive : 0 < whole)
    (entries : ∀ o a b, Monomials n o 0 (C + 1) (M · a b)) (witness : ∃ w, RankGE (M w) R)
    (low : ∀ w, bad w → ∃ Z, RankLE (M w) Z ∧ whole * Z + lost * R < whole * R) :
    (grid values n).countP (bad ·) * (lost * g) ≤ C * whole * g ^ n := by
  let k := lost * R / whole + 1
  have mean := mean_corank (corank := fun w => if bad w then k else 0) sizes entries witness fun w short => by
    have isBad : bad w := byContradiction fun good => by simp [good] at short
    refine (low w isBad).imp fun Z ⟨rank, lt⟩ => ⟨rank, ?_⟩
    have := Nat.mul_div_le (lost * R) whole
    rw [if_pos isBad]
    exact Nat.lt_of_mul_lt_mul_left (a := whole) (b := Z + lost * R / whole) (by rw [Nat.mul_add]; omega)
  have count (l : List (Nat → K)) : (l.map fun w => if bad w then k else 0).sum = l.countP (bad ·) * k := by
    induction l with
    | nil => simp
    | cons w l ih => by_cases h : bad w <;> simp [h, ih, Nat.add_mul, Nat.add_comm]
  rw [count] at mean
  refine Nat.le_of_mul_le_mul_right (c := k) ?_ (Nat.succ_pos _)
  calc _ = lost * (g * ((grid values n).countP (bad ·) * k)) := by ac_rfl
    _ ≤ lost * (C * R * g ^ n) := Nat.mul_le_mul_left _ mean
    _ = C * g ^ n * (lost * R) := by ac_rfl
    _ ≤ C * g ^ n * (whole * k) := Nat.mul_le_mul_left _ (Nat.le_of_lt (Nat.lt_mul_div_succ _ positive))
    _ = _ := by ac_rfl

/-- The claimed number must be `above / below`. -/
def requireQuotient (field : String) (claimed : Number) (above below : Powers) : Check Unit :=
  require (Number.equals (if claimed = [(0, 1)] then claimed else claimed ++ below.number) above)
    s!"{field}: the evidence gives {above.text} over {below.text}"

private theorem requireQuotient_sound {field : String} {claimed : Number} {above below : Powers}
    (h : requireQuotient field claimed above below = .ok ()) : claimed.value * below.value = above.value := by
  have := Number.equals_sound (require_ok.1 h)
  split at this
  · subst claimed; rw [← this, show Number.value [(0, 1)] = 0 by decide +kernel, Rat.zero_mul]
  · rwa [Number.value_append, Powers.value_number] at this

private def convolutions : Layer Nat → Nat
  | .input .. => 0
  | .conv _ _ a => a + 1
  | .pool _ a b => a + b

def checkGrid (certificate : GridCertificate) : Check Unit := do
  let { claim := { circuit := c, bits, depth, atLeast, exceptions }, lost, whole, vacuous, rows, .. } := certificate
  let nodes ← c.network.nodes
  let (table, _) ← within (fun _ => "parameters") (c.table (plainSteps nodes))
  c.requireForm nodes
  require (c.weights.isNone ∧ 0 < lost ∧ lost < whole) "expected no given weights, and a loss between 0 and 1"
  limit depth 129 "layers"
  require (depth = 1 ∨ 1 < depth ∧ rows = .blocks (2 ^ (depth - 1))) "rows: the partition must keep the blocks whole"
  let found ← within (fun _ => "lower") (lower c rows .rankFromBelow certificate.lower)
  let C ← table.fold (pure ∘ convolutions)
  requireQuotient "width_at_least" atLeast ((whole - lost, 1) :: found.rank) [(whole, 1)]
  requireQuotient "except_fraction" exceptions [(C, 1), (whole, 1)] [(lost, 1), (2, bits)]
  require (vacuous = decide (lost * 2 ^ bits ≤ C * whole)) s!"vacuous: expected {!vacuous}"

/-- If the checker accepts a certificate, its claim holds in every field of characteristic 0. -/
theorem checkGrid_sound {certificate : GridCertificate} (h : checkGrid certificate = .ok ()) (K : Type) [Field K]
    [IsCharP K 0] : certificate.claim.Holds K := by
  obtain ⟨⟨c, bits, depth, atLeast, exceptions⟩, lost, whole, vacuous, rows, evidence⟩ := certificate
  simp only [checkGrid] at h; accepted h
  obtain ⟨_, -, ⟨table, _⟩, built, -, ⟨generic, _, _⟩, -, blocks, found, lowered, C, counted, width, fraction, -⟩ := h
  have spells := (Circuit.table_sound built).1
  obtain rfl := table.fold_induction (fun t C => C = t.net.convolutions) counted fun over h => by
    cases h; cases over <;> simp [convolutions, Tree.net, Net.convolutions, *]
  have witness := (lower_sound (K := K) lowered).atLeast
  rw [Circuit.Has, Option.isNone_iff_eq_none.1 generic] at witness
  have width := requireQuotient_sound width
  have fraction := requireQuotient_sound fraction
  simp only [Powers.value, Nat.pow_one, Nat.mul_one] at width fraction
  intro values sizes
  have few := grid_width (n := c.network.net.weights) (lost := lost) (whole := whole)
    (M := fun w => split (rows.isRow c.network.net.inputs) (c.output w))
    (bad := fun w => Narrower depth c.network.net.inputs atLeast.value (c.output w)) sizes (by omega)
    (fun o a b => (table.tree.net.degree c.shared 0 (by rw [spells.same.weights]; omega) spells.channel _).congr
      fun w => by rw [drop_zero, spells.output]; rfl) witness.exists
    fun w ⟨_, Z, below, computes⟩ => ⟨Z, rankLE_of_expressible blocks computes, by
      have := Rat.mul_lt_mul_of_pos_right below (c := whole) (Rat.natCast_pos.2 (by omega))
      rw [width, ← Rat.natCast_mul, Rat.natCast_lt_natCast, Nat.sub_mul, Nat.mul_comm] at this
      omega⟩
  have positive : (0 : Rat) < (lost * 2 ^ bits : Nat) := Rat.natCast_pos.2 (Nat.mul_pos ‹_› (Nat.two_pow_pos _))
  refine Rat.le_of_mul_le_mul_right ?_ positive
  rw [length_grid fun i => (sizes i).2, Rat.mul_assoc, Rat.mul_comm ((_ ^ _ : Nat) : Rat), ← Rat.mul_assoc, fraction,
    ← Rat.natCast_mul, ← Rat.natCast_mul]
  exact Rat.natCast_le_natCast.2 few

end Cac
