import Cac.Refusal
import Cac.Sparse.Dense
/-!
# The rank of a sparse matrix, block by block

The ranks of blocks that share no row and no column add up. The blocks are found, and their rows and
columns numbered, by code that is not proved. Its answers are tested.
-/
namespace Cac.Sparse
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F α : Type} [Field F] {p m n R S : Nat} {A B : Sparse}

/-- Number the keys in the order in which they occur: the number of each key, and the key of each number. -/
@[specialize] def numbering (key : α → Nat) (numbers : Std.HashMap Nat Nat := {}) (keys : Array Nat := #[]) :
    List α → Std.HashMap Nat Nat × Array Nat
  | [] => (numbers, keys)
  | a :: rest =>
    if numbers.contains (key a) then numbering key numbers keys rest
    else numbering key (numbers.insert (key a) keys.size) (keys.push (key a)) rest

/-- The matrix without its empty rows and columns, after its new size. -/
def compact (A : Sparse) : Check (Nat × Nat × Sparse) := do
  let rows := numbering Entry.row {} #[] A
  let columns := numbering Entry.column {} #[] A
  let B := A.move (rows.1[·]?) (columns.1[·]?)
  require (B.move (rows.2[·]?) (columns.2[·]?) = A ∧ B.Within rows.2.size columns.2.size)
    "the checker has misnumbered a matrix"
  pure (rows.2.size, columns.2.size, B)

theorem compact_sound (h : A.compact = .ok (m, n, B)) :
    B.Within m n ∧ ∀ {R}, HasRank (B.get (F := F)) R → HasRank (A.get (F := F)) R := by
  unfold compact at h; accepted h
  obtain ⟨⟨back, within⟩, ⟨⟩⟩ := h
  refine ⟨within, fun h => h.of_below (rankBelow_move _ _) ?_⟩
  conv => lhs; rw [← back]
  exact rankBelow_move _ _

private def root (parents : Array Nat) : (fuel i : Nat) → Nat
  | 0, i => i
  | fuel + 1, i => let parent := parents.getD i i; if parent = i then i else root parents fuel parent

/-- The connected block of each row, and then of each column, by union and find. -/
def blocks (m n : Nat) (A : Sparse) : Array Nat := Id.run do
  let mut parents := Array.range (m + n)
  let mut sizes := Array.replicate (m + n) 1
  for e in A do
    let a := root parents 64 e.row
    let b := root parents 64 (m + e.column)
    if a ≠ b then
      let (small, large) := if sizes[a]! < sizes[b]! then (a, b) else (b, a)
      parents := parents.set! small large
      sizes := sizes.set! large (sizes[a]! + sizes[b]!)
  let roots := (Array.range (m + n)).map (root parents 64)
  let numbers := (numbering id {} #[] roots.toList).1
  return roots.map (numbers.getD · 0)

theorem hasRank_append (row column : Nat → Bool) (hA : HasRank (A.get (F := F)) R) (hB : HasRank (B.get (F := F)) S)
    (inA : ∀ e ∈ A, row e.row ∧ column e.column) (inB : ∀ e ∈ B, row e.row = false ∧ column e.column = false) :
    HasRank ((A ++ B).get (F := F)) (R + S) := by
  refine ⟨?_, (hA.2.plus hB.2).congr fun _ _ => pair_append⟩
  -- Sort the rows and the columns into two copies of the numbers.
  let P (side : Nat → Bool) (a : Bool × Nat) (k : Nat) : F := if side k = a.1 then unit a.2 k else 0
  have sorted s i t j : ((A ++ B).pair fun k l => P row (s, i) k * P column (t, j) l) =
      (if s ∧ t then A.get i j else 0) + if !s ∧ !t then B.get i j else 0 := by
    rw [pair_append]
    congr 1 <;> split
    · exact pair_congr fun e he => by simp_all [P]
    · exact pair_eq_zero fun e he => by simp only [P, inA e he]; clear inA inB; grind
    · exact pair_congr fun e he => by simp_all [P]
    · exact pair_eq_zero fun e he => by simp only [P, inB e he]; clear inA inB; grind
  refine .of_below ?_ (rankBelow (P row) (P column) fun _ _ => rfl)
  rw [Nat.add_comm]
  refine rankGE_triangular hB.1 1 (true, ·) (true, ·) (false, ·) (false, ·)
    (hA.1.of_below (.of_comp id id fun _ _ => ?_)) (fun _ _ => ?_) fun _ _ => ?_ <;>
    simp only [sorted] <;> clear sorted inA inB <;> grind

/-- `found` plus the ranks of blocks `k`, `k + 1` and so on. -/
@[specialize] def rankOfBlocks (p : Nat) (row column : Nat → Nat) (k found : Nat) : List Sparse → Check Nat
  | [] => pure found
  | block :: rest => do
    require (block.all fun e => row e.row = k ∧ column e.column = k) "the checker has missed a block"
    let (m, n, B) ← block.compact
    limit (min m n) 2048 "rows in a dense minor"
    limit (m * n) (2 ^ 27) "entries in a dense minor"
    rankOfBlocks p row column (k + 1) (found + B.denseRank p m n) rest

theorem rankOfBlocks_sound [IsCharP F p] {row column : Nat → Nat} {k found : Nat} {blocks : List Sparse}
    (h : rankOfBlocks p row column k found blocks = .ok R) :
    ∃ S, R = found + S ∧ HasRank (get (F := F) blocks.flatten) S ∧
      ∀ e ∈ blocks.flatten, k ≤ row e.row ∧ k ≤ column e.column := by
  induction blocks generalizing k found with
  | nil => cases h; exact ⟨0, rfl, hasRank_zero fun _ _ => rfl, nofun⟩
  | cons block rest ih =>
    rw [rankOfBlocks] at h; accepted h
    obtain ⟨inside, ⟨m, n, B⟩, compacted, -, -, h⟩ := h
    simp only [List.all_eq_true, decide_eq_true_eq] at inside
    have ⟨within, same⟩ := compact_sound (F := F) compacted
    have ⟨S, count, rank, later⟩ := ih h
    refine ⟨_, count.trans (Nat.add_assoc ..), hasRank_append (row · = k) (column · = k)
      (same (denseRank_sound within)) rank (by simpa using inside) fun e he => ?_, fun e he => ?_⟩
    · have := later e he; simp; omega
    · rcases List.mem_append.1 he with he | he
      · have := inside e he; omega
      · have := later e he; omega

/-- The rank modulo the prime `p`, or the exact one if `p = 0`. -/
def rank (p : Nat) (A : Sparse) : Check Nat := do
  let (m, n, B) ← A.compact
  let block := B.blocks m n
  rankOfBlocks p (block.getD · 0) (fun j => block.getD (m + j) 0) 0 0
    ((gather (fun e : Entry => block.getD e.row 0) B).map (·.2))

theorem rank_sound [IsCharP F p] (h : A.rank p = .ok R) : HasRank (A.get (F := F)) R := by
  unfold rank at h; accepted h
  have ⟨(m, n, B), compacted, h⟩ := h
  obtain ⟨S, rfl, rank, -⟩ := rankOfBlocks_sound (F := F) h
  refine (compact_sound compacted).2 (cast ?_ rank)
  congr 1
  · funext i j
    rw [← List.flatMap_def, get, pair, total_flatMap]
    exact total_gather _ B fun _ e => (e.value : F) * (unit i e.row * unit j e.column)
  · exact (Nat.zero_add S).symm

end Cac.Sparse
