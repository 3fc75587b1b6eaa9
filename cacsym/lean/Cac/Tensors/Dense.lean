import Cac.Sparse.Dense
import Cac.Tensors.Sums
/-!
# Dense tensors of integers, multiplied in pairs

A tensor is a function of the values of all indices, read in a field of characteristic `p`. Its entries lie in one
array, at offsets that are linear in those values. So a transpose, a diagonal or a slice copies nothing.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {F : Type} [Field F] {p : Nat} {size : Nat → Nat} {σ τ : Assignment} {L M : List Nat}

/-- Pairs of an index and its stride. -/
abbrev Axes := List (Nat × Nat)

namespace Axes
variable {axes : Axes}

def offset (σ : Assignment) : Axes → Nat
  | [] => 0
  | (i, stride) :: rest => σ i * stride + offset σ rest

/-- The axes of an array with these indices, the first one fastest. -/
def of (size : Nat → Nat) (indices : List Nat) (stride := 1) : Axes :=
  match indices with
  | [] => []
  | i :: rest => (i, stride) :: of size rest (stride * size i)

theorem offset_of (stride : Nat) : (of size L stride).offset σ = stride * position size σ L := by
  induction L generalizing stride <;> simp only [of, offset, position, *] <;> grind

theorem offset_congr (h : ∀ axis ∈ axes, σ axis.1 = τ axis.1) : axes.offset σ = axes.offset τ := by
  induction axes <;> grind [offset]

theorem offset_add : axes.offset (fun i => σ i + τ i) = axes.offset σ + axes.offset τ := by
  induction axes <;> grind [offset]

/-- Each index is among those listed, or has one value. -/
def Within (axes : Axes) (size : Nat → Nat) (indices : List Nat) : Prop :=
  ∀ axis ∈ axes, size axis.1 = 1 ∨ axis.1 ∈ indices
  deriving Decidable

theorem Within.mono (h : axes.Within size L) (sub : ∀ i ∈ L, size i = 1 ∨ i ∈ M) : axes.Within size M :=
  fun axis mem => (h axis mem).elim .inl (sub _)

theorem within_of {stride : Nat} : (of size L stride).Within size M ↔ ∀ i ∈ L, size i = 1 ∨ i ∈ M := by
  unfold Within
  induction L generalizing stride <;> simp only [of, List.forall_mem_cons, *] <;> simp

theorem Within.offset_eq (h : axes.Within size L) (hσ : InRange size σ) (hτ : InRange size τ)
    (same : ∀ i ∈ L, σ i = τ i) : axes.offset σ = axes.offset τ :=
  offset_congr fun axis mem => (h axis mem).elim (fun _ => by have := hσ axis.1; have := hτ axis.1; omega) (same _)

/-- The offset for each position of the listed indices, while all others are 0. -/
def offsets (axes : Axes) (size : Nat → Nat) : List Nat → Array Nat
  | [] => #[0]
  | i :: rest =>
    let (slower, n, stride) := (offsets axes size rest, size i, axes.offset fun j => if j = i then 1 else 0)
    tabulate (countValues size (i :: rest)) fun k => k % n * stride + slower.getD (k / n) 0

theorem offsets_position (distinct : L.Nodup) (hσ : InRange size σ) :
    (axes.offsets size L).getD (position size σ L) 0 = axes.offset fun i => if i ∈ L then σ i else 0 := by
  have scale (i v : Nat) : v * axes.offset (fun j => if j = i then 1 else 0) =
      axes.offset fun j => if j = i then v else 0 := by induction axes <;> grind [offset]
  induction L with
  | nil => simpa [offsets, position] using scale 0 0
  | cons i rest ih =>
    have ⟨new, distinct⟩ := List.nodup_cons.1 distinct
    have ⟨first, others⟩ := first_digit (hσ i) (position size σ rest)
    rw [offsets, Array.getD_eq_getD_getElem?, getElem?_tabulate _ (position_lt hσ (i :: rest))]
    simp only [Option.getD_some, position, first, others, ih distinct, scale, ← offset_add]
    clear ih scale; exact offset_congr (by grind)

theorem Within.offset_split (h : axes.Within size (L ++ M)) (distinct : (L ++ M).Nodup) (hσ : InRange size σ) :
    axes.offset σ =
      (axes.offsets size L).getD (position size σ L) 0 + (axes.offsets size M).getD (position size σ M) 0 := by
  have ⟨left, right, apart⟩ := List.nodup_append.1 distinct
  rw [offsets_position left hσ, offsets_position right hσ, ← offset_add]
  refine offset_congr fun axis mem => ?_
  have := h axis mem; have := hσ axis.1; have := fun h => apart axis.1 h axis.1
  clear h apart left right distinct; grind

theorem Within.offset_lookup (h : axes.Within size L) (distinct : L.Nodup) (hσ : InRange size σ) :
    axes.offset σ = (axes.offsets size L).getD (position size σ L) 0 :=
  offset_split (M := []) (by simpa) (by simpa) hσ

end Axes

structure Dense where
  entries : Array Int
  axes : Axes
  start : Nat := 0
  deriving Inhabited

namespace Dense

def get (D : Dense) (σ : Assignment) : F := (D.entries.getD (D.start + D.axes.offset σ) 0 : Int)

theorem get_eq {D : Dense} (h : D.axes.Within size L) (hσ : InRange size σ) (hτ : InRange size τ)
    (same : ∀ i ∈ L, σ i = τ i) : (D.get σ : F) = D.get τ := by rw [get, h.offset_eq hσ hτ same, get]

@[specialize] private def dot {α : Type} [Add α] [Mul α] [Zero α] (xs ys : @& Array α) (us vs : @& Array Nat)
    (a b : Nat) (total : α) : Nat → α
  | 0 => total
  | k + 1 => dot xs ys us vs a b (total + xs.getD (a + us.getD k 0) 0 * ys.getD (b + vs.getD k 0) 0) k

private theorem cast_dot {α : Type} [Add α] [Mul α] [Zero α] (cast : α → F)
    (respects : ∀ t x y, cast (t + x * y) = cast t + cast x * cast y) (xs ys : Array α) (us vs : Array Nat)
    (a b : Nat) (total : α) (n : Nat) : cast (dot xs ys us vs a b total n) =
      cast total + sum n fun k => cast (xs.getD (a + us.getD k 0) 0) * cast (ys.getD (b + vs.getD k 0) 0) := by
  induction n generalizing total with
  | zero => exact (Semiring.add_zero _).symm
  | succ n ih => rw [dot, ih, respects, sum]; clear ih respects; grind

/-- The product, summed over the indices `summed`, as an array with the indices `kept`. -/
def multiply (p : Nat) (size : Nat → Nat) (kept summed : List Nat) (A B : Dense) : Dense :=
  let (as, bs) := (A.axes.offsets size kept, B.axes.offsets size kept)
  let (us, vs) := (A.axes.offsets size summed, B.axes.offsets size summed)
  let terms := countValues size summed
  let entries := if p = 0 then tabulate (countValues size kept) fun k =>
      dot A.entries B.entries us vs (A.start + as.getD k 0) (B.start + bs.getD k 0) 0 terms
    else
      let (xs, ys) := (Sparse.residues p A.entries, Sparse.residues p B.entries)
      tabulate (countValues size kept) fun k =>
        (dot xs ys us vs (A.start + as.getD k 0) (B.start + bs.getD k 0) 0 terms % p : Nat)
  { entries, axes := .of size kept }

theorem get_multiply [IsCharP F p] {kept summed : List Nat} {A B : Dense} (distinct : (kept ++ summed).Nodup)
    (hA : A.axes.Within size (kept ++ summed)) (hB : B.axes.Within size (kept ++ summed)) (hσ : InRange size σ) :
    ((multiply p size kept summed A B).get σ : F) = sumOn size summed (fun τ => A.get τ * B.get τ) σ := by
  have ⟨_, right, apart⟩ := List.nodup_append.1 distinct
  let entry (D : Dense) (k : Nat) : F := (D.entries.getD (D.start +
    (D.axes.offsets size kept).getD (position size σ kept) 0 + (D.axes.offsets size summed).getD k 0) 0 : Int)
  refine .trans ?_ ((sumOn_position right hσ fun k => entry A k * entry B k).symm.trans
    (sumOn_congr hσ fun τ hτ same => ?_))
  · simp only [get, multiply, Axes.offset_of, Nat.zero_add, Nat.one_mul]
    rw [Array.getD_eq_getD_getElem?]
    split <;> rw [getElem?_tabulate _ (position_lt hσ kept), Option.getD_some]
    · rw [cast_dot (fun x : Int => (x : F)) fun _ _ _ => by rw [Ring.intCast_add, Ring.intCast_mul]]
      exact (congrArg (· + _) Ring.intCast_zero).trans (Lean.Grind.AddCommMonoid.zero_add _)
    · rw [Int.natCast_emod, IsCharP.intCast_emod, cast_dot (fun x : Nat => ((x : Int) : F)) fun _ _ _ => by
        rw [Int.natCast_add, Int.natCast_mul, Ring.intCast_add, Ring.intCast_mul]]
      simp only [Sparse.cast_residues (Nat.pos_of_ne_zero ‹_›)]
      exact (congrArg (· + _) Ring.intCast_zero).trans (Lean.Grind.AddCommMonoid.zero_add _)
  · have : position size τ kept = position size σ kept :=
      position_congr fun i hi => same i fun hi' => apart i hi i hi' rfl
    simp only [entry, get, hA.offset_split distinct hτ, hB.offset_split distinct hτ, this, Nat.add_assoc]

end Dense
end Cac
