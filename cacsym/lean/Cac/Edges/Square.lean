import Cac.Edges.Gram
import Cac.Sparse.Independent
/-!
# Gram matrices as arrays of integers

They are computed modulo a prime `p`, or exactly if `p = 0`. Exact ones would grow at each step. But only their kernel
counts, so each is replaced by the identity if it is regular. A singular one with long entries is replaced by the Gram
matrix of a basis of its rows, if that is shorter.
-/
namespace Cac.Edges
open Lean.Grind (Field IsCharP Ring Semiring)
open Sparse (trialPrime)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {p n a b : Nat} {φ ψ : Vectors K} {y : Nat → K}

@[inline] private def residue (p : Nat) (x : Int) : Nat := if 0 ≤ x then x.natAbs else (x % p).toNat

/-- `f 0 * g 0 + ... + f (n - 1) * g (n - 1)`. -/
@[inline] def dotModulo (p n : Nat) (f g : Nat → Int) : Int :=
  if p = 0 then n.fold (fun k _ s => s + f k * g k) 0
  else (n.fold (fun k _ s => s + residue p (f k) * residue p (g k)) 0 % p : Nat)

theorem cast_dotModulo [IsCharP K p] (f g : Nat → Int) : (dotModulo p n f g : K) = sum n fun k => (f k : K) * g k := by
  rw [dotModulo]; split
  · induction n <;>
      simp only [Nat.fold_zero, Nat.fold_succ, sum, Ring.intCast_zero, Ring.intCast_add, Ring.intCast_mul, *]
  next positive =>
    have cast x : ((residue p x : Int) : K) = x := by
      rw [residue]; split
      · rw [Int.natAbs_of_nonneg ‹_›]
      · exact Sparse.cast_residue (Nat.pos_of_ne_zero positive) x
    rw [Int.natCast_emod, IsCharP.intCast_emod]
    induction n with
    | zero => exact Ring.intCast_zero
    | succ n ih =>
      rw [Nat.fold_succ, Int.natCast_add, Int.natCast_mul, Ring.intCast_add, Ring.intCast_mul, ih, cast, cast, sum]

/-- A square matrix, whose size its user knows. -/
inductive Square
  | identity
  | rows (entries : Array Int)

namespace Square
variable {G H : Square}

@[inline] def entry (n : Nat) : Square → (a b : Nat) → Int
  | identity, a, b => if b = a then 1 else 0
  | rows entries, a, b => entries.getD (b + n * a) 0

def get (n : Nat) (G : Square) (a b : Nat) : K := G.entry n a b

@[inline] def ofFn (n : Nat) (f : Nat → Nat → Int) : Square := rows (tabulate (n * n) fun k => f (k / n) (k % n))

theorem place_lt {m : Nat} (ha : a < m) (hb : b < n) : b + n * a < m * n :=
  (Nat.div_lt_iff_lt_mul (Nat.zero_lt_of_lt hb)).1 (by rwa [(first_digit hb a).2])

theorem get_ofFn (f : Nat → Nat → Int) (ha : a < n) (hb : b < n) : ((ofFn n f).get n a b : K) = f a b := by
  simp only [get, ofFn, entry, getD_tabulate _ (place_lt ha hb), first_digit hb]

theorem get_identity : identity.get n = unit (K := K) := by
  funext a b; simp only [get, entry, unit]; split; exact Ring.intCast_one; exact Ring.intCast_zero

/-- The product, entry by entry. -/
def times (p n : Nat) : Square → Square → Square
  | identity, identity => identity
  | G, H => ofFn n fun a b => mulMod p (G.entry n a b) (H.entry n a b)

theorem get_times [IsCharP K p] (ha : a < n) (hb : b < n) :
    ((times p n G H).get n a b : K) = G.get n a b * H.get n a b := by
  unfold times; split
  · simp only [get_identity, unit]; split; exact (Semiring.mul_one _).symm; exact (Semiring.mul_zero _).symm
  · rw [get_ofFn _ ha hb, cast_mulMod]; rfl

/-- The rank of `G Hᵀ`. -/
def rank (p n : Nat) (G H : Square) : Nat :=
  (Sparse.ofFn n n fun a b => match G, H with
    | identity, H => H.entry n b a
    | G, identity => G.entry n a b
    | G, H => dotModulo p n (G.entry n a) (H.entry n b)).denseRank p n n

private theorem hasRank_ofFn [IsCharP K p] (f : Nat → Nat → Int) :
    HasRank (fun a b => if a < n ∧ b < n then (f a b : K) else 0) ((Sparse.ofFn n n f).denseRank p n n) := by
  have within : (Sparse.ofFn n n f).Within n n := by simp +contextual [Sparse.Within, Sparse.ofFn]; grind
  refine cast (congrArg (HasRank · _) (funext fun a => funext fun b => ?_)) (Sparse.denseRank_sound (F := K) within)
  split
  next inside =>
    simp only [Sparse.get, Sparse.pair, Sparse.ofFn, total_flatMap, total_map, total_range]
    rw [← sum_unit inside.1 fun a => (f a b : K)]
    refine sum_congr fun k _ => ?_
    rw [← sum_unit inside.2 fun b => (f k b : K), mul_sum]
    exact sum_congr fun _ _ => by ac_rfl
  next outside => exact within.get_eq_zero a b outside

theorem hasRank [IsCharP K p] (G H : Square) :
    HasRank (fun a b => dot n (firstRows n (G.get (K := K) n) a) (firstRows n (H.get n) b)) (rank p n G H) := by
  refine cast (congrArg (HasRank · _) (funext fun a => funext fun b => ?_)) (hasRank_ofFn (K := K) _)
  by_cases inside : a < n ∧ b < n
  · simp only [dot, firstRows, inside, and_self, if_true]
    split
    · rw [get_identity, sum_unit inside.1]; rfl
    · rw [get_identity, ← dot, dot_comm, dot, sum_unit inside.2]; rfl
    · exact cast_dotModulo ..
  · exact (if_neg inside).trans (sum_eq_zero fun _ _ => by simp only [firstRows]; grind).symm

private theorem isPrime_trialPrime : isPrime trialPrime := by decide +kernel

theorem rankGE_modulo [IsCharP K 0] (G H : Square) :
    RankGE (fun a b => dot n (firstRows n (G.get (K := K) n) a) (firstRows n (H.get n) b)) (rank trialPrime n G H) :=
  have ⟨F, _, _, _⟩ := exists_field isPrime_trialPrime
  have same (G : Square) a b : SameInteger (firstRows n (G.get (K := F) n) a b) (firstRows n (G.get (K := K) n) a b) := by
    unfold firstRows; split; exact .cast _; exact .zero
  minor_modulo_prime (hasRank (K := F) G H).1 fun _ _ => .sum (fun _ => (same ..).mul (same ..)) _

/-! ## A short basis -/

private def vector (row : Array Int) (j : Nat) : K := (row.getD j 0 : Int)

/-- The row over the greatest common divisor of its entries. -/
private def primitive (row : Array Int) : Array Int :=
  let divisor : Nat := row.toList.foldr (fun x divisor => Int.gcd x divisor) 0
  if divisor ≤ 1 then row else row.map (· / (divisor : Int))

/-- The row, with entry `j` cleared by `top`. -/
private def clear (n j : Nat) (top row : Array Int) : Array Int :=
  let (a, b) := (top.getD j 0, row.getD j 0)
  if a = 0 ∨ b = 0 then row else primitive (tabulate n fun k => a * row.getD k 0 - b * top.getD k 0)

/-- Gauss-Jordan elimination in the first `j` columns. The rows in `done` have had their pivots. -/
private def basis (n : Nat) : (j : Nat) → (done rest : List (Array Int)) → List (Array Int)
  | 0, done, rest => done ++ rest
  | j + 1, done, rest =>
    match rest.partition (·.getD j 0 != 0) with
    | ([], _) => basis n j done rest
    | (top :: others, zeros) => basis n j (top :: done.map (clear n j top)) (others.map (clear n j top) ++ zeros)

variable [IsCharP K 0]

private theorem scaled_eq_zero {d : Int} {x : K} (ne : d ≠ 0) : d * x = 0 ↔ x = 0 :=
  ⟨fun h => (Field.of_mul_eq_zero h).resolve_left fun h => ne (by simpa using (IsCharP.intCast_eq_zero_iff 0 d).1 h),
    fun h => by rw [h, Semiring.mul_zero]⟩

private theorem dot_primitive (row : Array Int) : dot n (vector (primitive row)) y = 0 ↔ dot n (vector row) y = 0 := by
  have divides : ∀ x ∈ row.toList,
      ((row.toList.foldr (fun x (divisor : Nat) => Int.gcd x divisor) 0 : Nat) : Int) ∣ x := by
    induction row.toList with
    | nil => nofun
    | cons x l ih =>
      exact List.forall_mem_cons.2 ⟨Int.gcd_dvd_left .., fun z mem => Int.dvd_trans (Int.gcd_dvd_right ..) (ih z mem)⟩
  simp only [primitive]
  generalize List.foldr _ _ _ = d at divides
  split; rfl
  rw [← scaled_eq_zero (d := d) (by omega), dot, mul_sum]
  refine iff_of_eq (congrArg (· = _) (sum_congr fun j _ => ?_))
  rw [← Semiring.mul_assoc, vector, ← Ring.intCast_mul, vector]; congr 2
  by_cases lt : j < row.size <;> simp [lt]
  exact Int.mul_ediv_cancel' (divides _ (by simp))

private theorem dot_clear {j : Nat} {top : Array Int} (zero : dot n (vector top) y = 0) (row : Array Int) :
    dot n (vector (clear n j top row)) y = 0 ↔ dot n (vector row) y = 0 := by
  simp only [clear]; split; rfl
  rw [dot_primitive, ← scaled_eq_zero (x := dot n (vector row) y) (d := top.getD j 0) (by omega)]
  refine iff_of_eq (congrArg (· = _) (.trans (sum_congr fun k hk => ?_)
    ((sum_linear (n := n) (top.getD j 0 : K) (-(row.getD j 0 : K)) (fun k => vector row k * y k)
      fun k => vector top k * y k).trans ?_)))
  · simp only [vector, getD_tabulate _ hk, Ring.intCast_sub, Ring.intCast_mul]; clear zero; grind
  · rw [← dot, ← dot, zero, Semiring.mul_zero, Semiring.add_zero]

private theorem dot_basis (j : Nat) (done rest : List (Array Int)) :
    (∀ row ∈ basis n j done rest, dot n (vector row) y = 0) ↔ ∀ row ∈ done ++ rest, dot n (vector row) y = 0 := by
  fun_induction basis n j done rest with
  | case1 => rfl
  | case2 _ _ _ _ _ ih => exact ih
  | case3 j done rest top others zeros parted ih =>
    have mem row : row ∈ rest ↔ row ∈ top :: others ++ zeros := by
      rw [List.mem_partition (p := (·.getD j 0 != 0)), parted, List.mem_append]
    rw [ih, List.forall_mem_append (l₂ := rest)]
    simp only [mem, List.forall_mem_append, List.forall_mem_cons, List.forall_mem_map]
    by_cases zero : dot n (vector top) y = 0 <;> simp only [zero, dot_clear, true_and, false_and, and_false]

private def longest (entries : Array Int) : Nat := entries.foldl (fun most x => max most x.natAbs.log2) 0

/-- A Gram matrix of the same channels, with shorter entries if its own are long and there is one. -/
def shortened (n : Nat) : Square → Square
  | identity => identity
  | G@(rows entries) =>
    -- The first test is the quick one where the matrix is singular.
    if rank trialPrime n G identity = n ∧ independent n n fun a b => G.entry n b a then identity else
    if longest entries < 160 then G else
    let short :=
      (basis n n [] ((List.range n).map fun a => primitive (tabulate n (G.entry n a)))).filter (·.any (· != 0))
    if short.any (longest entries ≤ 2 * longest ·) then G
    else ofFn n fun a b => short.foldl (fun s row => s + row.getD a 0 * row.getD b 0) 0

theorem isGram_shortened (h : IsGram n (G.get n) φ) : IsGram n ((G.shortened n).get n) φ := by
  unfold shortened; split; exact h
  next entries =>
  split
  next regular =>
    refine get_identity (K := K) ▸ .identity fun y zero a ha => ?_
    have ⟨x, solves⟩ := (independent_sound (K := K) regular.2).solve (A := fun a b => (rows entries).get n b a) a ha
    rw [← sum_pick ha y, sum_congr fun b hb => by rw [← solves b hb, ← dot, dot_comm, dot], ← sum_assoc]
    exact sum_eq_zero fun b hb => by rw [← dot, orthogonal_firstRows.1 (h.rows_inside y zero) b hb, Semiring.mul_zero]
  split; exact h
  extract_lets short
  split; exact h
  refine ⟨short.map fun row j => row.getD j 0, fun a ha b hb => ?_, fun y => .trans ?_ ⟨h.rows_fill y, h.rows_inside y⟩⟩
  · simp only [get_ofFn _ ha hb, Sparse.cast_foldl, total_map, Ring.intCast_mul, Ring.intCast_zero,
      Lean.Grind.AddCommMonoid.zero_add]
  have nonzero : (∀ row ∈ short, dot n (vector row) y = 0) ↔ _ := .trans (forall_congr' fun row => by
    by_cases some : row.any (· != 0)
    · simp only [short, List.mem_filter, some, and_true]
    · refine iff_of_true ?_ ?_ <;> refine fun _ => sum_eq_zero fun j _ => ?_ <;>
        rw [vector, show row.getD j 0 = 0 by by_cases lt : j < row.size <;> simp_all,
          Ring.intCast_zero, Semiring.zero_mul])
    (dot_basis (n := n) (y := y) n [] ((List.range n).map fun a => primitive (tabulate n ((rows entries).entry n a))))
  refine List.forall_mem_map.trans (nonzero.trans ?_)
  simp only [List.nil_append, List.forall_mem_map, List.mem_range, dot_primitive, orthogonal_firstRows]
  exact forall_congr' fun a => imp_congr_right fun _ => iff_of_eq <| congrArg (· = _) <|
    sum_congr fun b hb => by rw [vector, getD_tabulate _ hb]; rfl

end Square
end Cac.Edges
