import Cac.Edges.Cuts
import Cac.Edges.Evidence
import Cac.Edges.Layout
import Cac.Edges.Ranks
import Cac.Rivals.EdgeRank
import Cac.Stated
/-!
# The checker for exact claims of the kind `edges`, and its theorem

One sweep carries Gram matrices and dimensions. Over the integers, the first give each rank. Modulo a prime they bound
it from below, and the dimensions from above.
-/
namespace Cac
open Lean.Grind (Field IsCharP)
open Edges
variable {K : Type} [Field K] {p : Nat} {c : Contraction} {whole : Branch}

private def both (p : Nat) (c : Contraction) : Messages (Square × Nat) :=
  let (G, d) := (grams p c, dimensions c)
  { input i := (G.input i, d.input i)
    times i a b := (G.times i a.1 b.1, d.times i a.2 b.2)
    through t i others sent := (G.through t i others (sent · |>.1), d.through t i others (sent · |>.2)) }

structure EdgeRanks where
  rows : Array Nat
  (least most : Nat)
  deriving Inhabited

/-- The edges, by their last row and then by their number of rows. The format asks for the bound 0 if the squared norm
is 0 modulo `p`. -/
private def edgeRanks (p : Nat) (c : Contraction) (whole : Branch) : List EdgeRanks :=
  let swept := (both p c).run c whole
  let found := swept.2.map fun s =>
    let bounds := rankBounds p (c.size s.index) (min s.inner.2 s.outer.2) s.inner.1 s.outer.1
    (⟨s.rows.mergeSort.toArray, if swept.1.1.entry 1 0 0 = 0 ∧ p ≠ 0 then 0 else bounds.1, bounds.2⟩ : EdgeRanks)
  found.mergeSort fun a b => a.rows.back! < b.rows.back! ∨ a.rows.back! = b.rows.back! ∧ a.rows.size ≤ b.rows.size

private theorem cut_ranks {f : Inputs K → K} (shape : c.SameShape f) (all : whole.IsWhole c) {s : AtEdge (Square × Nat)}
    (swept : s ∈ ((both p c).run c whole).2) : RankLE (split (· ∈ s.rows) f) (min s.inner.2 s.outer.2) := by
  obtain ⟨T, reads, same⟩ := shape
  have sound := dimensions_sound (c := c) fun t => t.elim (fun _ => 1) T
  have ⟨φ, ψ, first, second, e⟩ :=
    Messages.Sound.run (m := both p c) (Says := fun i d => SpansAtMost (c.size i) d.2)
      ⟨sound.input, sound.times, sound.through⟩ all
      (fun | none => fun _ _ _ => rfl | some t => reads t) (fun _ => rfl) s swept
  exact funext same ▸ e ▸ edge_cuts first second

/-- In characteristic `p`, the integer network's ranks lie between the bounds. -/
private theorem gram_ranks [IsCharP K p] (positive : ∀ i, 0 < c.size i) (all : whole.IsWhole c) {e : EdgeRanks}
    (mem : e ∈ edgeRanks p c whole) : RankGE (split (· ∈ e.rows) (c.output (F := K))) e.least ∧
      RankLE (split (· ∈ e.rows) (c.output (F := K))) e.most := by
  obtain ⟨s, swept, rfl⟩ := List.mem_map.1 (List.mem_mergeSort.1 mem)
  have sound := grams_sound (K := K) (p := p) positive
  have reads t : DependsOn ((tensorAt c t).get (F := K)) (indicesAt c t) := fun σ τ same => by
    rw [Dense.get, Axes.offset_congr fun _ mem => same _ (List.mem_map_of_mem mem), Dense.get]
  have ⟨φ, ψ, first, second, (e : split _ c.output = _)⟩ :=
    Messages.Sound.run (m := both p c) (Says := fun i G => IsGram (c.size i) (G.1.get (c.size i)))
      ⟨sound.input, sound.times, sound.through⟩ all reads (fun _ => Lean.Grind.Ring.intCast_one) s swept
  have ⟨least, most⟩ := edge_grams (p := p) first second (min s.inner.2 s.outer.2)
  rw [← e] at least most
  simp only [List.mem_toArray, List.mem_mergeSort]
  refine ⟨by split; exact rankGE_zero; exact least, most.elim (fun cut => ?_) id⟩
  rw [cut]; exact cut_ranks ⟨_, fun t => reads (some t), fun _ => rfl⟩ all swept

/-- Bounds on the rank at each edge: modulo a prime, or else exact. -/
def Source.edgeRanks (s : Source) (modulus : Option Nat) (seeded : Nat → Nat → Array Int) : Check (List EdgeRanks) := do
  require (modulus.all isPrime) "modulus: expected a prime below 2^24"
  require (modulus.isSome ∨ s.weights.isSome) "the integers serve only given weights"
  let c := (← s.integral seeded).network
  let whole ← layOut c
  require (c.sizes.all (0 < ·) ∧ whole.IsWhole c) "the checker has lost a branch"
  pure (Cac.edgeRanks (modulus.getD 0) c whole)

theorem Source.edgeRanks_sound [IsCharP K 0] {s : Source} {modulus : Option Nat} {seeded : Nat → Nat → Array Int}
    {found : List EdgeRanks} (h : s.edgeRanks modulus seeded = .ok found) : s.Has fun f : Inputs K → K =>
      ∀ e ∈ found, RankGE (split (· ∈ e.rows) f) e.least ∧ RankLE (split (· ∈ e.rows) f) e.most := by
  unfold Source.edgeRanks at h; accepted h
  obtain ⟨prime, serves, ⟨c, _⟩, integral, whole, -, ⟨positive, all⟩, rfl⟩ := h
  have positive i : 0 < c.size i := by
    clear prime serves integral all; by_cases lt : i < c.sizes.size <;> simp_all [Contraction.size]
  have ⟨_, given, generic⟩ := integral_sound (K := K) integral
  refine .all fun e mem => .and ?_ ?_
  · have rank : RankGE (split (· ∈ e.rows) (c.output (F := K))) e.least :=
      rankGE_of_modulo (p := modulus.getD 0) (fun _ _ => c.output) (by revert prime; cases modulus <;> simp +contextual)
        (fun _ _ _ => (gram_ranks positive all mem).1) fun _ _ _ _ => c.sameInteger
    cases weights : s.weights with
    | some => exact (given (by rw [weights]; rfl)).mono fun f ⟨_, ne, e⟩ => rank.of_multiple ne e
    | none =>
      have ⟨w, _, ne, same⟩ := generic weights
      have ⟨p, nonzero, almost⟩ := generic_rank (M := fun w => split (· ∈ e.rows) (s.output w)) (fun _ _ => s.isPoly _)
        (rank.of_multiple ne same)
      exact (has_iff weights).2 ⟨p, ⟨w, nonzero⟩, almost⟩
  · cases modulus with
    | none =>
      exact (given (by simpa using serves)).mono fun f ⟨_, _, same⟩ =>
        rankBelow_of_multiple same _ (gram_ranks (p := 0) positive all mem).2
    | some p =>
      have modular : p ≠ 0 := by rintro rfl; simp [isPrime] at prime
      obtain ⟨_, swept, rfl⟩ := List.mem_map.1 (List.mem_mergeSort.1 mem)
      simp only [List.mem_toArray, List.mem_mergeSort, rankBounds, Option.getD_some, modular, false_and, if_false]
      exact (integral_shape integral).mono fun f shape => cut_ranks shape all swept

def checkEdges (c : EdgesCertificate) : Check Unit := do
  require ((← c.claim.source.validate) = c.claim.inputs) "the checker has miscounted the variables"
  let found := (← c.claim.source.edgeRanks c.modulus c.seeded).toArray
  require (0 < found.size) "the network has no edge"
  require (c.claim.edges.size = found.size) s!"edges: expected a list of {found.size}"
  let wrong := (List.range found.size).find? fun k => !c.claim.edges[k]?.any fun edge =>
    edge.rows = found[k]!.rows ∧ edge.atLeast.equals [(found[k]!.least, 1)] ∧ edge.atMost.equals [(found[k]!.most, 1)]
  require (wrong = none) <| let e := found[wrong.getD 0]!
    s!"edges: item {wrong.getD 0}: the evidence gives {e.least} to {e.most}, " ++
      s!"for {e.rows.size} rows up to {e.rows.back!}"
  let largest (bound : EdgeRanks → Nat) : Powers := [(((List.range found.size).map (bound found[·]!)).max?.getD 0, 1)]
  requireNumber "width_at_least" c.claim.atLeast (largest (·.least))
  requireNumber "width_at_most" c.claim.atMost (largest (·.most))

open Classical in
/-- If the checker accepts a certificate, its claim holds in every field of characteristic 0. -/
theorem checkEdges_sound {c : EdgesCertificate} (h : checkEdges c = .ok ()) (K : Type) [Field K] [IsCharP K 0] :
    c.claim.Holds K := by
  unfold checkEdges at h; accepted h
  obtain ⟨_, validated, rfl, found, ranks, some, count, each, atLeast, atMost⟩ := h
  have single n : Powers.value [(n, 1)] = n := by simp [Powers.value]
  have atLeast := requireNumber_sound atLeast
  have atMost := requireNumber_sound atMost
  rw [single, ← count] at atLeast atMost
  refine ((Source.validate_sound validated).2.and (Source.edgeRanks_sound (K := K) ranks)).mono
    fun f ⟨⟨_, terms⟩, ranks⟩ => ⟨(found.toArray[·]!.least), (found.toArray[·]!.most), ?_⟩
  have edge k (lt : k < c.claim.edges.size) : c.claim.edges[k].rows = found.toArray[k]!.rows ∧
      c.claim.edges[k].atLeast.equals [(found.toArray[k]!.least, 1)] ∧
      c.claim.edges[k].atMost.equals [(found.toArray[k]!.most, 1)] := by
    simpa only [Array.getElem?_eq_getElem lt, Option.any_some, Bool.not_eq_true, Bool.not_eq_false', decide_eq_true_eq]
      using List.find?_eq_none.1 each k (List.mem_range.2 (count ▸ lt))
  have ranks k (lt : k < c.claim.edges.size) := (edge k lt).1 ▸ ranks found.toArray[k]! (by
    rw [getElem!_pos _ k (count ▸ lt)]; simp)
  refine ⟨fun k lt => ⟨?_, (ranks k lt).1, ?_, (ranks k lt).2, ?_⟩, ?_,
    fun tree ⟨valid, inputs, size, below⟩ => ⟨?_, ?_⟩⟩
  · rw [Number.equals_sound (edge k lt).2.1, single]
  · rw [Number.equals_sound (edge k lt).2.2, single]
  · exact atMost ▸ Rat.natCast_le_natCast.2 (List.le_max?_getD_of_mem (List.mem_map.2 ⟨k, List.mem_range.2 lt, rfl⟩))
  · have ⟨_, largest⟩ := Option.isSome_iff_exists.1 <| List.isSome_max?_of_mem <|
      List.mem_map_of_mem (f := (found.toArray[·]!.least)) (List.mem_range.2 (count ▸ some))
    obtain ⟨k, mem, rfl⟩ := List.mem_map.1 (List.max?_mem largest)
    exact ⟨k, List.mem_range.1 mem, by rw [atLeast, largest]; rfl⟩
  · exact Rival.tree_from_ranks valid (inputs ▸ terms) fun k lt => by
      simpa only [below k (size ▸ lt)] using (ranks k (size ▸ lt)).2
  · exact fun W computes k lt => (ranks k lt).1 _ <|
      Rival.edge_needs_rank valid (size ▸ lt) (fun v => decide_eq_true_iff.trans (below k lt v)) computes

end Cac
