import Cac.Algebra.HasRank
/-!
# Combinations of the rows and the columns of many matrices at once

`M a b c` has a matrix for each `c`. Combining its lines commutes with products, and with sums over `c`. So what a
part of a network yields, it yields within any larger part.
-/
namespace Cac
open Lean.Grind (Field Semiring)
variable {K α β γ δ α₁ β₁ α₂ β₂ α₃ β₃ : Type} [Field K] {r s : Nat}

/-- The sum of `f` at some points, each with a coefficient. -/
def weigh (points : List (K × α)) (f : α → K) : K := total points fun e => e.1 * f e.2

theorem weigh_point (a : α) (f : α → K) : weigh [(1, a)] f = f a := by simp only [weigh, total]; grind

theorem mul_weigh (t : K) (l : List (K × α)) (f : α → K) : t * weigh l f = weigh l fun a => t * f a :=
  (mul_total t).trans (total_congr (by grind))

theorem weigh_mul (t : K) (l : List (K × α)) (f : α → K) : weigh l f * t = weigh l fun a => f a * t :=
  (total_mul t).trans (total_congr (by grind))

theorem weigh_comm (l : List (K × α)) (l' : List (K × β)) (f : α → β → K) :
    (weigh l fun a => weigh l' (f a)) = weigh l' fun b => weigh l (f · b) := by
  simp only [weigh, mul_total]
  exact (total_comm _).trans (total_congr fun _ _ => total_congr fun _ _ => by ac_rfl)

theorem sum_weigh (n : Nat) (l : List (K × α)) (f : Nat → α → K) :
    (sum n fun i => weigh l (f i)) = weigh l fun a => sum n (f · a) := by
  simp only [weigh, sum_total, mul_sum]

private def nested (l : List (K × α)) (inner : α → List (K × β)) : List (K × β) :=
  l.flatMap fun e => (inner e.2).map fun e' => (e.1 * e'.1, e'.2)

private theorem weigh_nested (l : List (K × α)) (inner : α → List (K × β)) (f : β → K) :
    weigh (nested l inner) f = weigh l fun a => weigh (inner a) f := by
  simp only [weigh, nested, total_flatMap, total_map, mul_total, Semiring.mul_assoc]

/-- The rows of `N` are combinations of those of `M`, and so are the columns, in the same way for each `c`. -/
def Reaches (M : α → β → γ → K) (N : α₁ → β₁ → γ → K) : Prop :=
  ∃ (P : α₁ → List (K × α)) (Q : β₁ → List (K × β)), ∀ x y c, N x y c = weigh (P x) fun a => weigh (Q y) (M a · c)

/-- The Kronecker product, for each `c`. -/
def beside (M : α → β → γ → K) (N : α₁ → β₁ → γ → K) (x : α × α₁) (y : β × β₁) (c : γ) : K :=
  M x.1 y.1 c * N x.2 y.2 c

variable {M : α → β → γ → K} {N : α₁ → β₁ → γ → K} {M' : α₂ → β₂ → γ → K} {N' : α₃ → β₃ → γ → K}

namespace Reaches

theorem of_comp (u : α₁ → α) (v : β₁ → β) (e : ∀ x y c, N x y c = M (u x) (v y) c) : Reaches M N :=
  ⟨fun x => [(1, u x)], fun y => [(1, v y)], by simpa only [weigh_point] using e⟩

theorem of_rows {M : Nat → β → γ → K} (n : Nat) (P : α₁ → Nat → K) (v : β₁ → β)
    (e : ∀ x y c, N x y c = sum n fun i => P x i * M i (v y) c) : Reaches M N :=
  ⟨fun x => (List.range n).map fun i => (P x i, i), fun y => [(1, v y)], fun x y c => by
    simp only [weigh_point]; simp only [e, weigh, total_map, total_range]⟩

theorem trans : Reaches M N → Reaches N M' → Reaches M M'
  | ⟨P, Q, e⟩, ⟨P', Q', e'⟩ => ⟨fun x => nested (P' x) P, fun y => nested (Q' y) Q, fun x y c => by
    simp only [e', e, weigh_nested]
    exact congrArg _ (funext fun _ => weigh_comm ..)⟩

theorem transpose : Reaches M N → Reaches (fun b a => M a b) fun y x => N x y
  | ⟨P, Q, e⟩ => ⟨Q, P, fun y x c => (e x y c).trans (weigh_comm ..)⟩

theorem beside : Reaches M N → Reaches M' N' → Reaches (beside M M') (beside N N')
  | ⟨P, Q, e⟩, ⟨P', Q', e'⟩ =>
    ⟨fun x => nested (P x.1) fun a => nested (P' x.2) fun a' => [(1, a, a')],
      fun y => nested (Q y.1) fun b => nested (Q' y.2) fun b' => [(1, b, b')], fun x y c => by
      simp only [Cac.beside, weigh_nested, weigh_point, ← mul_weigh, ← weigh_mul, e, e']⟩

/-- A sum over some of the matrices. -/
theorem sum (n : Nat) (u : δ → Nat → γ) : Reaches M N →
    Reaches (fun a b d => sum n fun i => M a b (u d i)) fun x y d => sum n fun i => N x y (u d i)
  | ⟨P, Q, e⟩ => ⟨P, Q, fun x y d => by simp only [e, sum_weigh]⟩

theorem rankBelow (c : γ) : Reaches M N → RankBelow (N · · c) (M · · c)
  | ⟨P, Q, e⟩, Z, ⟨f, g, h⟩ => ⟨fun i x => weigh (P x) (f i), fun i y => weigh (Q y) (g i), fun x y => by
    simp only [e, h, ← sum_weigh, ← mul_weigh, ← weigh_mul]⟩

end Reaches

/-- `M` reaches the Kronecker product of `N` and a matrix of rank at least `r`. -/
def Yields (M : α → β → γ → K) (r : Nat) (N : α₁ → β₁ → γ → K) : Prop :=
  ∃ (ι κ : Type) (D : ι → κ → K), RankGE D r ∧ Reaches M (beside (fun i j _ => D i j) N)

theorem Reaches.yields (h : Reaches M N) : Yields M 1 N :=
  ⟨Unit, Unit, fun _ _ => 1, rankGE_succ.2 ⟨(), (), Field.zero_ne_one.symm, rankGE_zero⟩,
    h.trans (.of_comp (·.2) (·.2) fun _ _ _ => Semiring.one_mul _)⟩

namespace Yields

theorem trans : Yields M r N → Yields N s M' → Yields M (r * s) M'
  | ⟨_, _, D, rank, first⟩, ⟨_, _, D', rank', second⟩ => ⟨_, _, kronecker D D', rank.kronecker rank',
    first.trans <| ((Reaches.of_comp id id fun _ _ _ => rfl).beside second).trans <|
      .of_comp (fun x => (x.1.1, x.1.2, x.2)) (fun y => (y.1.1, y.1.2, y.2)) fun _ _ _ => Semiring.mul_assoc ..⟩

theorem before (h : Yields N r M') (first : Reaches M N) : Yields M r M' := Nat.one_mul r ▸ first.yields.trans h

theorem after (h : Yields M r N) (last : Reaches N M') : Yields M r M' := Nat.mul_one r ▸ h.trans last.yields

theorem transpose : Yields M r N → Yields (fun b a => M a b) r fun y x => N x y
  | ⟨_, _, D, rank, h⟩ => ⟨_, _, fun j i => D i j, fun Z low => rank Z low.transpose, h.transpose⟩

theorem beside : Yields M r N → Yields M' s N' → Yields (beside M M') (r * s) (beside N N')
  | ⟨_, _, D, rank, first⟩, ⟨_, _, D', rank', second⟩ => ⟨_, _, kronecker D D', rank.kronecker rank',
    (first.beside second).trans <| .of_comp (fun x => ((x.1.1, x.2.1), x.1.2, x.2.2))
      (fun y => ((y.1.1, y.2.1), y.1.2, y.2.2)) fun _ _ _ => by simp only [Cac.beside, kronecker]; ac_rfl⟩

theorem sum (n : Nat) (u : δ → Nat → γ) : Yields M r N →
    Yields (fun a b d => sum n fun i => M a b (u d i)) r fun x y d => sum n fun i => N x y (u d i)
  | ⟨_, _, D, rank, h⟩ => ⟨_, _, D, rank, (h.sum n u).trans (.of_comp id id fun _ _ _ => mul_sum ..)⟩

theorem rankGE {c : γ} (last : RankGE (N · · c) s) : Yields M r N → RankGE (M · · c) (r * s)
  | ⟨_, _, _, rank, h⟩ => (rank.kronecker last).of_below (h.rankBelow c)

end Yields
end Cac
