import Cac.Edges.Square
/-!
# The rank at each edge, from a sweep of Gram matrices

The channels at a tensor's other indices have a Kronecker product, whose Gram matrix is the Kronecker product of theirs.
That is applied to the tensor one index at a time, and is never written out.
-/
namespace Cac.Edges
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {p i : Nat} {size : Nat → Nat} {L : List Nat} {c : Contraction}

/-- The Kronecker product of the vectors at these indices, the first one fastest. -/
private def jointVector (size : Nat → Nat) (u : Nat → Nat → K) : List Nat → Nat → K
  | [], _ => 1
  | i :: L, k => u i (k % size i) * jointVector size u L (k / size i)

private def jointMatrix (size : Nat → Nat) (G : Nat → Square) : List Nat → Nat → Nat → K
  | [], _, _ => 1
  | i :: L, k, l => (G i).get (size i) (k % size i) (l % size i) * jointMatrix size G L (k / size i) (l / size i)

private theorem isGram_joint {G : Nat → Square} {φ : Nat → Vectors K} (distinct : L.Nodup)
    (each : ∀ j ∈ L, IsGram (size j) ((G j).get (size j)) (φ j)) (apart : AllIndependent L φ) :
    IsGram (countValues size L) (jointMatrix size G L) fun x => jointVector size (φ · x) L := by
  induction L with
  | nil => exact .ones
  | cons i L ih =>
    have ⟨⟨new, distinct⟩, first, each⟩ := And.intro (List.nodup_cons.1 distinct) (List.forall_mem_cons.1 each)
    have rest := ih distinct each fun x => (apart x).imp fun _ h => (List.forall_mem_cons.1 h).2
    refine (first.select (· % size i) fun _ h => (pair_lt h).2).times
      (rest.select (· / size i) fun _ h => (pair_lt h).1) fun x y => ?_
    have ⟨z, same⟩ := apart fun j => if j = i then x else y
    have ⟨first, same⟩ := List.forall_mem_cons.1 same
    refine ⟨z, by simp only [first, if_true], funext fun k => congrFun ?_ (k / size i)⟩
    clear ih rest each apart
    induction L <;> simp_all [jointVector, funext_iff, eq_comm (a := i)]

/-- `v` has `block` entries for each position of the listed indices. Multiply it by the matrix at each of those. -/
private def spread (p : Nat) (size : Nat → Nat) (G : Nat → Square) (v : Array Int) :
    List Nat → (block : Nat) → Array Int
  | [], _ => v
  | i :: L, block =>
    let (n, w) := (size i, spread p size G v L (block * size i))
    match G i with
    | .identity => w
    | .rows entries => tabulate (countValues size (i :: L) * block) fun k =>
      let (row, start) := (n * (k / block % n), k % block + block * n * (k / block / n))
      dotModulo p n (fun e => entries.getD (e + row) 0) fun e => w.getD (start + block * e) 0

private theorem spread_sound [IsCharP K p] (G : Nat → Square) (v : Array Int) {block r k : Nat} (hr : r < block)
    (hk : k < countValues size L) : ((spread p size G v L block).getD (r + block * k) 0 : K) =
      sum (countValues size L) fun l => jointMatrix size G L k l * (v.getD (r + block * l) 0 : K) := by
  induction L generalizing block r k with
  | nil =>
    obtain rfl := Nat.lt_one_iff.1 hk
    simp only [spread, countValues, sum, jointMatrix, Semiring.one_mul, Lean.Grind.AddCommMonoid.zero_add]
  | cons i L ih =>
    have ⟨slow, fast⟩ := pair_lt hk
    calc _ = sum (size i) fun e => (G i).get (size i) (k % size i) e *
          ((spread p size G v L (block * size i)).getD (r + block * e + block * size i * (k / size i)) 0 : K) := by
          simp only [spread]; split
          next same =>
            rw [same, Square.get_identity, sum_unit fast, Nat.add_assoc, Nat.mul_assoc, ← Nat.mul_add, Nat.mod_add_div]
          next same =>
            simp only [same, getD_tabulate _ (Square.place_lt hk hr), cast_dotModulo, first_digit hr, Square.get,
              Square.entry, Nat.add_right_comm r]
      _ = sum (countValues size L) fun l => sum (size i) fun e => (G i).get (size i) (k % size i) e *
          jointMatrix size G L (k / size i) l * (v.getD (r + block * (e + size i * l)) 0 : K) := by
          refine .trans (sum_congr fun e he => ?_) (sum_swap _)
          rw [ih (Nat.mul_comm (size i) _ ▸ Square.place_lt he hr) slow, mul_sum]
          simp only [Nat.mul_add, Nat.add_assoc, Semiring.mul_assoc]
      _ = _ := by rw [sum_pairs]; simp only [Nat.mod_add_div, countValues, jointMatrix]

/-- The Gram matrix at index `i` of a tensor, from those at its other indices. -/
private def gramThrough (p : Nat) (size : Nat → Nat) (D : Dense) (i : Nat) (L : List Nat) (G : Nat → Square) : Square :=
  let (n, count, near, far) := (size i, countValues size L, D.axes.offsets size [i], D.axes.offsets size L)
  let A := tabulate (count * n) fun k => D.entries.getD (D.start + (near.getD (k % n) 0 + far.getD (k / n) 0)) 0 % p
  let W := spread p size G A L n
  .ofFn n fun a b => dotModulo p count (fun k => A.getD (a + n * k) 0) fun k => W.getD (b + n * k) 0

private theorem isGram_through [IsCharP K p] {t : Option Nat} {G : Nat → Square} {φ : Nat → Vectors K}
    (positive : ∀ i, 0 < c.size i) (joins : Joins c t (i :: L))
    (each : ∀ j ∈ L, IsGram (c.size j) ((G j).get (c.size j)) (φ j)) (apart : AllIndependent L φ) :
    IsGram (c.size i) ((gramThrough p c.size (tensorAt c t) i L G).get (c.size i))
      fun x => through c.size (tensorAt c t).get i L (φ · x) := by
  have ⟨new, distinct⟩ := List.nodup_cons.1 joins.1
  have within : (tensorAt c t).axes.Within c.size ([i] ++ L) := fun _ mem => .inr (joins.2 _ (List.mem_map_of_mem mem))
  unfold gramThrough
  dsimp -zeta only
  extract_lets A W
  refine ((isGram_joint distinct each apart).map fun a k => A.getD (a + c.size i * k) 0).congr
    (fun a ha b hb => ?_) fun x a ha => ?_
  · rw [Square.get_ofFn _ ha hb, cast_dotModulo]
    exact sum_congr fun k hk => congrArg _ (spread_sound G A hb hk)
  have start := InRange.set (σ := fun _ => 0) positive ha
  refine .trans (sumOn_congr start fun σ hσ same => ?_) (sumOn_position distinct start _)
  have here : σ i = a := (same i new).trans (if_pos rfl)
  congr 1
  · simp only [A, getD_tabulate _ (Square.place_lt (position_lt hσ L) ha), first_digit ha, IsCharP.intCast_emod,
      Dense.get, within.offset_split joins.1 hσ, position, here, Nat.mul_zero, Nat.add_zero]
  · clear same new distinct within each apart joins W A
    induction L <;> simp only [productOf, jointVector, position, first_digit (hσ _), *]

/-- Modulo a prime, the Gram matrices. If `p = 0`, short ones with the same kernels. -/
def grams (p : Nat) (c : Contraction) : Messages Square :=
  let short i (G : Square) := if p = 0 then G.shortened (c.size i) else G
  { input _ := .identity
    times i G H := short i (.times p (c.size i) G H)
    through t i others sent := short i (gramThrough p c.size (tensorAt c t) i others sent) }

theorem grams_sound [IsCharP K p] (positive : ∀ i, 0 < c.size i) :
    (grams p c).Sound c (fun t => (tensorAt c t).get (F := K)) fun i G => IsGram (c.size i) (G.get (c.size i)) := by
  have short {n} {G : Square} {φ : Vectors K} (h : IsGram n (G.get n) φ) :
      IsGram n ((if p = 0 then G.shortened n else G).get n) φ := by
    split
    · subst p; exact Square.isGram_shortened h
    · exact h
  exact ⟨fun i v => Square.get_identity (K := K) ▸
    .identity fun y zero a ha => (sum_unit ha y).symm.trans (zero fun _ => unit a),
    fun G H apart => short ((G.times H apart).congr (fun _ ha _ hb => Square.get_times ha hb) fun _ _ _ => rfl),
    fun joins each apart => short (isGram_through positive joins each apart)⟩

/-- Bounds on the rank at an edge, where a cut costs `cut`. Long integers are eliminated only if residues leave a gap. -/
def rankBounds (p n cut : Nat) (G H : Square) : Nat × Nat :=
  let least := G.rank (if p = 0 then Sparse.trialPrime else p) n H
  if p = 0 ∧ least < cut then let exact := G.rank 0 n H; (exact, exact) else (least, cut)

/-- Modulo a prime, the rank of `G H` is a lower bound. In characteristic 0 it is the rank. -/
theorem edge_grams [IsCharP K p] {n : Nat} {G H : Square} {φ ψ : Vectors K} (first : IsGram n (G.get n) φ)
    (second : IsGram n (H.get n) ψ) (cut : Nat) : RankGE (fun a b => dot n (φ a) (ψ b)) (rankBounds p n cut G H).1 ∧
      ((rankBounds p n cut G H).2 = cut ∨ RankLE (fun a b => dot n (φ a) (ψ b)) (rankBounds p n cut G H).2) := by
  have below := rankBelow_of_spans first.rows_inside second.rows_inside
  by_cases exact : p = 0 <;> simp only [rankBounds, exact, if_true, if_false, true_and, false_and]
  · subst exact; split <;> dsimp only
    · have rank := (Square.hasRank G H).of_below below (rankBelow_of_spans first.rows_fill second.rows_fill)
      exact ⟨rank.1, .inr rank.2⟩
    · exact ⟨(Square.rankGE_modulo G H).of_below below, .inl rfl⟩
  · exact ⟨(Square.hasRank G H).1.of_below below, .inl trivial⟩

end Cac.Edges
