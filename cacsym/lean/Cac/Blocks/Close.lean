import Cac.Algebra.Independent
import Cac.Blocks.Part
import Cac.Refusal
/-!
# Closing a part

Let every block be a combination of `d` blocks with `r` columns, which side by side have rank `r * d`. Then some
combination of the rows has a 1 in any one of those `r * d` columns, and 0 in the others. These rows make `r` copies,
along a diagonal, of the part whose blocks are the coefficients. The code that finds those is not proved.
-/
namespace Cac.Blocks
open Lean.Grind (Field IsCharP Ring Semiring)
variable {F : Type} [Field F] {p m n r : Nat} {P Q : Part}

/-- The reduced echelon basis of the span of `count` vectors of length `n`: each pivot, in order, with its row. -/
private def echelon (p count n : Nat) (vector : Nat → Array Nat) : Array (Nat × Array Nat) := Id.run do
  let mut basis : Array (Nat × Array Nat) := #[]
  for k in [0:count] do
    if basis.size = n then break
    let v := vector k
    let known := basis.toList.map fun (pivot, row) => (p - v[pivot]!, row)
    let rest := tabulate n fun j => (v[j]! + addUp known fun (c, row) => c * row.getD j 0) % p
    if let some pivot := rest.findIdx? (· ≠ 0) then
      let scale := inverseModulo p rest[pivot]!
      let new := rest.map (· * scale % p)
      basis := basis.map (fun (old, row) => let c := p - row[pivot]!; (old, row.zipWith (fun x y => (x + c * y) % p) new))
        |>.push (pivot, new)
  return basis.qsort (·.1 < ·.1)

/-- The blocks at the pivots of the part's vectors, and the coefficients of the block with each key. -/
def Part.basis (p : Nat) (P : Part) : Array (Array Nat) × Std.HashMap (List Nat) (Array Nat) :=
  let sorted := (P.blocks.entries.mergeSort (·.1 ≤ ·.1)).toArray
  let basis := echelon p (P.rows * P.columns) sorted.size fun k => sorted.map (·.2[k]!)
  (basis.map (sorted[·.1]!.2), .ofList (sorted.toList.mapIdx fun j (key, _) => (key, basis.map (·.2[j]!))))

/-- The part goes on with one column. The number of its columns was the factor. -/
def Part.close (p : Nat) (P : Part) : Check Part := do
  let (pivots, coefficients) := P.basis p
  let d := pivots.size
  if zero : d = 0 then refuse "this part is zero" else
  require (P.blocks.entries.all fun (key, block) =>
    let c := coefficients.getD key #[]
    (List.range (P.rows * P.columns)).all fun i =>
      block.getD i 0 = addBelow (fun k => c.getD k 0 * (pivots.getD k #[]).getD i 0) 0 d % p)
    "the checker has missed a vector"
  limit (min P.rows (P.columns * d)) 2048 "rows in a dense minor"
  let rank := rankOf p (P.columns * d) P.rows fun c x => (pivots.getD (c % d) #[]).getD (x * P.columns + c / d) 0
  require (rank = P.columns * d) s!"to close this part takes rank {P.columns * d}, and it has rank {rank}"
  pure ⟨{ rows := d, columns := 1 }, P.blocks.indices, P.blocks.entries.map fun e => (e.1, coefficients.getD e.1 #[])⟩

theorem Part.close_sound [IsCharP F p] (pos : 0 < p) (h : P.close p = .ok Q) :
    Q.blocks.indices = P.blocks.indices ∧ Yields (P.get (F := F)) P.columns Q.get := by
  unfold close at h
  generalize P.basis p = found at h
  obtain ⟨pivots, coefficients⟩ := found
  dsimp only at h; split at h <;> accepted h
  obtain ⟨spans, -, full, rfl⟩ := h
  simp only [List.all_eq_true, List.mem_range, decide_eq_true_eq] at spans
  obtain ⟨d, hd⟩ : ∃ d, pivots.size = d := ⟨_, rfl⟩
  rw [hd] at spans full
  have ⟨w, solves⟩ := choose_below (RankGE.solve (K := F)
    (A := fun c x => residue ((pivots.getD (c % d) #[]).getD (x * P.columns + c / d) 0)) (full ▸ rankOf_sound pos _))
  have place {j k r d : Nat} (hj : j < r) (hk : k < d) : j * d + k < r * d :=
    Nat.lt_of_lt_of_le (by rw [Nat.succ_mul]; omega) (Nat.mul_le_mul_right _ hj)
  have digits {k} (j) (hk : k < d) : (j * d + k) % d = k ∧ (j * d + k) / d = j := by
    rw [Nat.add_comm, Nat.mul_comm]; exact first_digit hk j
  refine ⟨rfl, Nat, Nat, fun i j => unit (i % P.columns) (j % P.columns), rankGE_of_diagonal id id fun i hi j hj => ?_,
    .of_rows P.rows (fun x => w (x.1 % P.columns * d + x.2 % d)) (·.1) fun (i, k) (j, _) σ => ?_⟩
  · simp only [id, unit, Nat.mod_eq_of_lt hi, Nat.mod_eq_of_lt hj]; clear spans solves full; grind
  have ⟨hi, hj⟩ := And.intro (Nat.mod_lt i P.positive.2) (Nat.mod_lt j P.positive.2)
  have hk : k % d < d := Nat.mod_lt _ (by omega)
  simp only [beside, get, Nonzeros.mul_get, Nonzeros.sum_get]
  refine total_map.trans (total_congr fun e mem => ite_congr rfl (fun _ => .symm ?_) fun _ => rfl)
  calc _ = sum d fun l => residue ((coefficients.getD e.1 #[]).getD l 0) * sum P.rows fun x =>
        residue ((pivots.getD l #[]).getD (x * P.columns + j % P.columns) 0) * w (i % P.columns * d + k % d) x := by
        rw [sum_assoc]
        refine sum_congr fun x hx => ?_
        rw [Shape.entry, Nat.mod_eq_of_lt hx, spans e mem _ (place hx hj), residue_mod, residue_addBelow]
        simp only [residue_mul]; exact Lean.Grind.CommSemiring.mul_comm ..
    _ = sum d fun l => unit (k % d) l * (unit (i % P.columns) (j % P.columns) *
        residue ((coefficients.getD e.1 #[]).getD l 0)) := sum_congr fun l hl => by
        have solved := solves _ (place hi hk) _ (place hj hl)
        simp only [digits _ hl] at solved
        have same : j % P.columns * d + l = i % P.columns * d + k % d ↔ l = k % d ∧ j % P.columns = i % P.columns :=
          ⟨fun e => by simpa only [digits _ hl, digits _ hk] using And.intro (congrArg (· % d) e) (congrArg (· / d) e),
            fun e => by rw [e.1, e.2]⟩
        simp only [solved, same, unit]
        by_cases l = k % d <;> by_cases j % P.columns = i % P.columns <;>
          simp only [*, and_self, and_false, false_and, if_true, if_false, Semiring.mul_one, Semiring.one_mul,
            Semiring.mul_zero, Semiring.zero_mul]
    _ = _ := by simp only [sum_unit hk, Shape.entry, Nat.mod_one, Nat.mul_one, Nat.add_zero, hd]

end Cac.Blocks
