import Cac.Algebra.Powers
import Cac.Tensors.Sums
/-!
# Choices along paths, and their codes

A *choice* gives each path a number below its dimension: these are the digits of one number. The *code* of a
choice at an index packs the digits of the paths that visit that index, so equal codes mean equal digits.
-/
namespace Cac

/-- A path's dimension, and the indices that it visits. -/
abbrev Strand := Nat × List Nat

def choices : List Strand → Nat
  | [] => 1
  | (d, _) :: rest => d * choices rest

/-- The number of codes at index `i`. -/
def load (i : Nat) : List Strand → Nat
  | [] => 1
  | (d, visited) :: rest => (if i ∈ visited then d else 1) * load i rest

def code (choice i : Nat) : List Strand → Nat
  | [] => 0
  | (d, visited) :: rest =>
    if i ∈ visited then choice % d + d * code (choice / d) i rest else code (choice / d) i rest

/-- The digit of strand `k`. -/
def digit (choice : Nat) : List Strand → Nat → Nat
  | [], _ => 0
  | (d, _) :: _, 0 => choice % d
  | (d, _) :: rest, k + 1 => digit (choice / d) rest k

variable {strands : List Strand} {s s' i : Nat}

theorem code_lt (positive : ∀ p ∈ strands, 0 < p.1) : code s i strands < load i strands := by
  induction strands generalizing s with
  | nil => exact Nat.one_pos
  | cons p rest ih =>
    have ⟨hd, positive⟩ := List.forall_mem_cons.1 positive
    have ih := ih (s := s / p.1) positive
    rw [code, load]; split
    · have := Nat.mod_lt s hd
      have := Nat.mul_le_mul_left p.1 (Nat.succ_le_of_lt ih)
      rw [Nat.mul_succ] at this; omega
    · omega

theorem digit_of_code (positive : ∀ p ∈ strands, 0 < p.1) (h : code s i strands = code s' i strands) {k : Nat}
    (hk : k < strands.length) (visits : i ∈ strands[k].2) : digit s strands k = digit s' strands k := by
  induction strands generalizing s s' k with
  | nil => cases hk
  | cons p rest ih =>
    have ⟨hd, positive⟩ := List.forall_mem_cons.1 positive
    have both := fun h => digits_inj (x := code (s / p.1) i rest) (y := code (s' / p.1) i rest)
      (Nat.mod_lt s hd) (Nat.mod_lt s' hd) h
    rw [code, code] at h
    match k with
    | 0 => rw [if_pos (show i ∈ p.2 from visits), if_pos (show i ∈ p.2 from visits)] at h; exact (both h).1
    | k + 1 => exact ih positive (by split at h; exact (both h).2; exact h) (Nat.lt_of_succ_lt_succ hk) visits

theorem eq_of_digits (hs : s < choices strands) (hs' : s' < choices strands)
    (h : ∀ k < strands.length, digit s strands k = digit s' strands k) : s = s' := by
  induction strands generalizing s s' with
  | nil => rw [choices] at hs hs'; omega
  | cons p rest ih =>
    exact Nat.ext_div_mod (ih (Nat.div_lt_of_lt_mul hs) (Nat.div_lt_of_lt_mul hs') fun k hk =>
      h (k + 1) (Nat.succ_lt_succ hk)) (h 0 (Nat.succ_pos _))

/-! ## Counting in linear time -/

def countChoices (strands : List Strand) : Powers := strands.foldr (fun p count => count.times p.1 1) []

theorem value_countChoices : (countChoices strands).value = choices strands := by
  unfold countChoices
  induction strands <;> simp [choices, *]

/-- Divide the room at each index by `d`, as often as it is visited. -/
def useRoom (d : Nat) (visited : List Nat) (room : Array Nat) : Array Nat :=
  visited.foldr (fun i room => room.modify i (· / d)) room

/-- What is left of the indices' sizes, in quotients. No index is overloaded if none is left with 0. -/
def roomLeft (sizes : Array Nat) (strands : List Strand) : Array Nat :=
  strands.foldr (fun p => useRoom p.1 p.2) sizes

private theorem useRoom_le (d : Nat) (visited : List Nat) (room : Array Nat) :
    (useRoom d visited room).getD i 0 * (if i ∈ visited then d else 1) ≤ room.getD i 0 := by
  induction visited with
  | nil => simp [useRoom]
  | cons j rest ih =>
    have step : (useRoom d (j :: rest) room).getD i 0 =
        if j = i then (useRoom d rest room).getD i 0 / d else (useRoom d rest room).getD i 0 := by
      simp only [useRoom, List.foldr_cons, Array.getD_eq_getD_getElem?, Array.getElem?_modify]
      split <;> cases (List.foldr _ room rest)[i]? <;> simp
    rw [step]
    generalize (useRoom d rest room).getD i 0 = left at ih
    by_cases e : j = i
    · simp only [e, List.mem_cons_self, if_true]
      by_cases zero : d = 0
      · simp [zero]
      · exact Nat.le_trans (Nat.div_mul_le_self ..) <| Nat.le_trans (Nat.le_mul_of_pos_right _ (by split <;> omega)) ih
    · simpa only [if_neg e, List.mem_cons, Ne.symm e, false_or] using ih

theorem roomLeft_le (sizes : Array Nat) : (roomLeft sizes strands).getD i 0 * load i strands ≤ sizes.getD i 0 := by
  induction strands with
  | nil => simp [roomLeft, load]
  | cons p rest ih =>
    rw [load, ← Nat.mul_assoc]
    exact Nat.le_trans (Nat.mul_le_mul_right _ (useRoom_le ..)) ih

theorem load_eq_one (h : ∀ p ∈ strands, i ∉ p.2) : load i strands = 1 := by
  induction strands with
  | nil => rfl
  | cons p rest ih => have ⟨here, h⟩ := List.forall_mem_cons.1 h; rw [load, if_neg here, ih h]

end Cac
