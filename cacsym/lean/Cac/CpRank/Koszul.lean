import Cac.CpRank.Entries
import Cac.CpRank.Evidence
import Cac.CpRank.Flattening
import Cac.Rules.GenericRank
import Cac.Rules.WidthFromCpRank
/-!
# The rule `koszul`

The probes are special inputs, so the probed tensor consists of values of the network's function. The entries of its
flattening are integer combinations of those. So their rank passes from a prime to characteristic 0, and from one
witness to almost all weights.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {F K : Type} [Field F] [Field K] {R : Nat}

/-- Each member of a list, with its sign and the list without it. -/
private def faces : List Nat → List (Int × Nat × List Nat)
  | [] => []
  | b :: rest => (1, b, rest) :: (faces rest).map fun (sign, i, others) => (-sign, i, b :: others)

private theorem wedge_eq_total (u : Nat → F) (φ : List Nat → F) (V : List Nat) :
    wedge u φ V = total (faces V) fun face => face.1 * u face.2.1 * φ face.2.2 := by
  induction V generalizing φ with
  | nil => rfl
  | cons b rest ih =>
    rw [wedge, faces, total_cons, total_map, ih, Ring.sub_eq_add_neg, Ring.neg_eq_neg_one_mul, mul_total]
    congr 1
    · rw [Ring.intCast_one, Semiring.one_mul]
    · exact total_congr fun _ _ => by simp only [Ring.intCast_neg]; clear ih; grind

/-- Where each entry `(i, j, k)` of the tensor goes, with its sign for a value. -/
private def Flattening.places (shape : Flattening) : List (Entry × Nat × Nat × Nat) :=
  (subsets (List.range (2 * shape.q + 1)) (shape.q + 1)).flatMap fun V => (List.range shape.n).flatMap fun k =>
    (List.range shape.m).flatMap fun j => (faces V).map fun (sign, i, U) =>
      (⟨shape.row U j, shape.column V k, sign⟩, i, j, k)

private theorem Flattening.of_eq_total (shape : Flattening) (S : Nat → Nat → Nat → F) (r c : Nat) : shape.of S r c =
    total shape.places fun (e, i, j, k) => e.value * S i j k * (unit r e.row * unit c e.column) := by
  simp only [of, places, total_flatMap, total_map, total_range, wedge_eq_total, mul_total]
  exact total_congr fun _ _ => sum_congr fun _ _ => sum_congr fun _ _ => total_congr fun _ _ => by ac_rfl

namespace Koszul
variable (evidence : Koszul)

private def shape : Flattening :=
  let number (set : List Nat) := (set.map (1 <<< ·)).sum
  ⟨evidence.q, evidence.m, evidence.n, (number · * evidence.m + ·), (number · * evidence.n + ·)⟩

private def group (v : Nat) : Nat := min (evidence.groups.getD v 0) 2

private def sizes : Array Nat := #[2 * evidence.q + 1, evidence.m, evidence.n]

/-- A matrix of probes for each variable of `c`, which has this many arrays. They have three new indices. -/
private def probes (c : Contraction) (arrays : Nat) : Contraction where
  sizes := evidence.sizes
  tensors := .ofFn fun v : Fin c.variables.size =>
    let size := c.size (c.index v)
    { entries := evidence.seeded (arrays + v) (evidence.sizes.getD (evidence.group v) 1 * size)
      axes := [(c.sizes.size + evidence.group v, size), (c.index v, 1)] }
  variables := #[c.sizes.size, c.sizes.size + 1, c.sizes.size + 2]

/-- Row `a` of the probes of variable `v`. Past the last row they start again. -/
private def probe (c : Contraction) (arrays : Nat) (v a j : Nat) : Int :=
  let (rows, size) := (evidence.sizes.getD (evidence.group v) 1, c.size (c.index v))
  (evidence.seeded (arrays + v) (rows * size)).getD (a % rows * size + j) 0

/-- The flattening of `f`, with the probes that suit `c`. -/
def flattening (c : Contraction) (arrays : Nat) (f : Inputs F → F) : Nat → Nat → F :=
  evidence.shape.of (probed evidence.group (fun v a j => evidence.probe c arrays v a j) f)

private def place (c : Contraction) (i j k : Nat) : Assignment := fun index =>
  if index = c.sizes.size then i % (2 * evidence.q + 1) else if index = c.sizes.size + 1 then j % evidence.m
  else if index = c.sizes.size + 2 then k % evidence.n else 0

/-- The rank of the flattening of the function of `c`, modulo the prime. -/
def rank (c : Contraction) (arrays : Nat) : Check Nat := do
  require (isPrime evidence.modulus) "modulus: expected a prime below 2^24"
  require (c.Closed ∧ 0 < evidence.m ∧ 0 < evidence.n) "an index does not exist"
  limit evidence.q 5 "pairs of slices"
  limit (choose (2 * evidence.q + 1) evidence.q * max evidence.m evidence.n) (2 ^ 13) "rows in a flattening"
  let D ← (c.extend (evidence.probes c arrays)).entries evidence.modulus evidence.order
  Sparse.rank evidence.modulus <| evidence.shape.places.filterMap fun (e, i, j, k) =>
    Entry.reduced evidence.modulus e.row e.column
      (e.value * D.entries.getD (D.start + D.axes.offset (evidence.place c i j k)) 0)

/-- The width that a flattening of this rank needs. -/
def width (rank : Nat) : Nat := let each := choose (2 * evidence.q) evidence.q; (rank + each - 1) / each

variable {evidence} {c : Contraction} {arrays : Nat}

private theorem output_probes (closed : c.Closed) (hm : 0 < evidence.m) (hn : 0 < evidence.n) (i j k : Nat) :
    ((c.extend (evidence.probes c arrays)).output fun v =>
      (unit (evidence.place c i j k ((c.extend (evidence.probes c arrays)).index v)) : Nat → F)) =
      probed evidence.group (fun v a j => (evidence.probe c arrays v a j : F)) c.output i j k := by
  rw [Contraction.output_extend closed, probed, Contraction.output_eq]
  refine sumOver_congr (fun _ _ => rfl) fun σ _ => congrArg _ ?_
  let ρ : Assignment := fun g => (if g = 0 then i else if g = 1 then j else k) % evidence.sizes.getD g 1
  let g (τ : Assignment) : F := product (K := F) c.variables.size fun v =>
    (((evidence.seeded (arrays + v) (evidence.sizes.getD (evidence.group v) 1 * c.size (c.index v))).getD
      (τ (evidence.group v) * c.size (c.index v) + σ (c.index v)) 0 : Int) : F)
  refine .trans (sumOver_congr (fun _ _ => rfl) fun τ _ => ?_)
    (sumOver_units (size := (evidence.probes c arrays).size) (n := 3) (ρ := ρ) (g := g)
    (fun v hv => Nat.mod_lt _ (match v, hv with | 0, _ => Nat.succ_pos _ | 1, _ => hm | 2, _ => hn))
    fun τ same => product_congr (K := F) fun v _ => by rw [same _ (by rw [group]; omega)])
  rw [Lean.Grind.CommSemiring.mul_comm]
  have later a : σ.glue c.sizes.size τ (c.sizes.size + a) = τ a := by simp [Assignment.glue]; omega
  congr 1
  · have first := later 0
    rw [Nat.add_zero] at first
    simp [product, probes, Contraction.index, Contraction.extend, place, later, first, ρ, sizes, unit, eq_comm]
  · simp only [Contraction.weight, probes, Array.size_ofFn]
    refine product_congr fun v hv => ?_
    have earlier : σ.glue c.sizes.size τ (c.index v) = σ (c.index v) := if_pos (closed.2 v (List.mem_range.2 hv))
    simp [hv, Dense.get, Axes.offset, later, earlier]

theorem rank_sound [IsCharP K 0] (h : evidence.rank c arrays = .ok R) :
    RankGE (evidence.flattening c arrays (c.output (F := K))) R := by
  unfold rank at h; accepted h
  obtain ⟨prime, ⟨closed, hm, hn⟩, -, -, D, contracted, rank⟩ := h
  have ⟨F, _, _, _⟩ := exists_field prime
  have ⟨positive, value⟩ := Contraction.entries_sound (F := F) contracted
  refine minor_modulo_prime (Sparse.rank_sound (F := F) rank).1 fun r s => ?_
  simp only [flattening, Flattening.of_eq_total, Sparse.get, Sparse.pair, total_filterMap,
    Entry.reduced_elim (t := fun k l => (unit r k * unit s l : F))]
  induction evidence.shape.places with
  | nil => exact .zero
  | cons first _ ih =>
    obtain ⟨e, i, j, k⟩ := first
    have entry := (value (evidence.place c i j k) fun index => by
      have := positive index
      have := Nat.mod_lt i (Nat.succ_pos (2 * evidence.q)); have := Nat.mod_lt j hm; have := Nat.mod_lt k hn
      simp only [place]; repeat' split
      all_goals first | assumption | (subst index; simpa [Contraction.size, Contraction.extend, probes, sizes,
        Array.getElem?_append_right])).trans (output_probes closed hm hn i j k)
    refine .add (.mul ?_ (.mul (.unit ..) (.unit ..))) ih
    rw [Ring.intCast_mul]
    exact .mul (.cast _) (show SameInteger (D.get _ : F) _ by rw [entry]; exact c.sameInteger fun _ _ => .cast _)

theorem isPoly {f : (Nat → K) → Inputs K → K} (h : ∀ x : Inputs K, IsPoly (f · x)) (r s : Nat) :
    IsPoly fun w => evidence.flattening c arrays (f w) r s := by
  simp only [flattening, Flattening.of_eq_total]
  induction evidence.shape.places with
  | nil => exact .const 0
  | cons _ _ ih => exact (((IsPoly.const _).mul (h _)).mul (.const _)).add ih

theorem of_multiple {f g : Inputs K → K} {s : K} (h : RankGE (evidence.flattening c arrays g) R) (ne : s ≠ 0)
    (e : ∀ x, f x = s * g x) : RankGE (evidence.flattening c arrays f) R :=
  h.of_below <| .of_rows fun r => ⟨s⁻¹, r, fun _ => by
    simp only [flattening, Flattening.of_eq_total, probed, e, mul_total]
    exact total_congr fun _ _ => by clear e; grind⟩

theorem width_le {f : Inputs K → K} {shared : Bool} {N Z : Nat} (rank : RankGE (evidence.flattening c arrays f) R)
    (positive : 0 < N) (h : Expressible shared 1 N Z f) : evidence.width R ≤ Z := by
  have : R ≤ choose (2 * evidence.q) evidence.q * Z := rank _ (koszul_flattening evidence.shape (h.terms positive))
  rw [width]
  generalize choose _ _ = each at this
  rcases Nat.eq_zero_or_pos each with rfl | positive
  · simp
  · exact (Nat.div_le_iff_le_mul_add_pred positive).2 (by omega)

end Koszul
end Cac
