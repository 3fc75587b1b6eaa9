import Cac.Edges.Sweep
/-!
# The cheapest cut at each edge

Whatever the tensors hold, a part's channels span at most the product of the dimensions behind it, and at most the
size of its index.
-/
namespace Cac.Edges
open Lean.Grind (Field Semiring)
variable {K α : Type} [Field K] {n d e : Nat} {φ ψ : Vectors K} {c : Contraction}

def dimensions (c : Contraction) : Messages Nat where
  input := c.size
  times i d e := min (d * e) (c.size i)
  through _ i others sent := min (others.map sent).prod (c.size i)

/-- The first `n` channels span at most `d` dimensions. -/
def SpansAtMost (n d : Nat) (φ : Vectors K) : Prop :=
  ∃ (f : Nat → Inputs K → K) (g : Nat → Nat → K), ∀ x, ∀ a < n, φ x a = sum d fun z => f z x * g z a

private theorem spansAtMost_size : SpansAtMost n n φ :=
  ⟨fun z x => φ x z, fun z a => unit a z, fun x _ ha => (sum_unit ha (φ x)).symm.trans (dot_comm ..)⟩

private theorem SpansAtMost.capped (h : SpansAtMost n d φ) : SpansAtMost n (min d n) φ := by
  rw [Nat.min_def]; split; exact h; exact spansAtMost_size

private theorem rankLE_through {size sent : Nat → Nat} {φ : Nat → Vectors K} {L : List Nat} (T : Assignment → K)
    (distinct : L.Nodup) (each : ∀ j ∈ L, SpansAtMost (size j) (sent j) (φ j)) :
    RankLE (fun x => sumOn size L fun σ => T σ * productOf L fun j => φ j x (σ j)) (L.map sent).prod := by
  induction L with
  | nil => exact ⟨fun _ _ => 1, fun _ => T, fun _ _ => by
    simp only [sumOn, productOf, List.map, List.prod_nil, sum]; grind⟩
  | cons i L ih =>
    have ⟨⟨new, distinct⟩, ⟨f, g, first⟩, each⟩ := And.intro (List.nodup_cons.1 distinct) (List.forall_mem_cons.1 each)
    have ⟨f', g', rest⟩ := ih distinct each
    rw [List.map_cons, List.prod_cons]
    generalize (L.map sent).prod = Z at rest
    refine ⟨fun z x => f (z / Z) x * f' (z % Z) x,
      fun z σ => sum (size i) fun a => g (z / Z) a * g' (z % Z) (σ.set i a),
      fun x σ => (sumOn_first T (φ · x) new).trans ?_⟩
    simp only [mul_sum]
    refine .trans (sum_congr fun a ha => ?_) (sum_swap _)
    rw [first x a ha, show sumOn .. = _ from rest x _, sum_mul_sum]
    exact sum_congr fun _ _ => by ac_rfl

theorem dimensions_sound (T : Option Nat → Assignment → K) :
    (dimensions c).Sound c T fun i => SpansAtMost (c.size i) where
  input _ _ := spansAtMost_size
  times {_ _ e _ _} := fun ⟨f, g, first⟩ ⟨f', g', second⟩ _ =>
    .capped ⟨fun z x => f (z / e) x * f' (z % e) x, fun z a => g (z / e) a * g' (z % e) a, fun x a ha => by
      simp only [first x a ha, second x a ha, sum_mul_sum]; exact sum_congr fun _ _ => by ac_rfl⟩
  through joins each _ :=
    have ⟨f, _, e⟩ := rankLE_through (T _) (List.nodup_cons.1 joins.1).2 each
    .capped ⟨f, _, fun x _ _ => e x _⟩

private theorem SpansAtMost.rankLE (ψ : Vectors K) : SpansAtMost n d φ → RankLE (fun a b => dot n (φ a) (ψ b)) d
  | ⟨f, g, e⟩ => ⟨f, fun z b => dot n (g z) (ψ b), fun a b =>
    (sum_congr fun k hk => by rw [e a k hk]).trans (sum_assoc d (f · a) (ψ b) g).symm⟩

theorem edge_cuts (first : SpansAtMost n d φ) (second : SpansAtMost n e ψ) :
    RankLE (fun a b => dot n (φ a) (ψ b)) (min d e) := by
  rw [Nat.min_def]; split
  · exact first.rankLE ψ
  · exact (second.rankLE φ).transpose.congr fun _ _ => dot_comm ..

end Cac.Edges
