import Cac.Grid.Check
import Cac.Rivals.Check
/-!
# The lemmas that certificates cite

Each lemma with the status `lean` in cacsym/check/ names one of these theorems, so that its wording can be
held against a statement in one place. The proofs are in the files of the rules. `K` is any field of
characteristic 0.
-/
namespace Cac.Lemmas
open Lean.Grind (Field IsCharP)
attribute [local instance] Lean.Grind.Ring.intCast
variable {F K α β : Type} [Field F] [Field K] {rows : Nat → Bool} {f : Inputs K → K} {shared : Bool}
  {N R S Z l y : Nat}

/-! ## Lower bounds on a rank -/

/-- An evaluation of `T` has closed factors of rank `R` in all, and left `last`. The field may be finite. -/
theorem structural_evaluation {goal : Goal} {T : Nat → Inputs F → F} {last : Sparse}
    (evaluation : Derives rows goal (List.range N) T #[last] R) (rank : HasRank (last.get (F := F)) S) :
    RankGE (split rows (T 0)) (S * R) ∧ (goal ≠ .rankFromBelow → RankLE (split rows (T 0)) (S * R)) :=
  ⟨Cac.structural_evaluation evaluation List.nodup_range rank.1,
    fun lossless => evaluation_is_lossless evaluation List.nodup_range lossless rank.2⟩

/-- `F` is any field, such as the integers modulo a prime. -/
theorem minor_modulo_prime [IsCharP K 0] (M : α → β → Int) (h : RankGE (fun a b => (M a b : F)) R) :
    RankGE (fun a b => (M a b : K)) R :=
  Cac.minor_modulo_prime h fun _ _ => .cast _

theorem generic_rank [IsCharP K 0] {M : (Nat → K) → α → β → K} (polynomials : ∀ a b, IsPoly (M · a b))
    (h : ∃ w, RankGE (M w) R) : AlmostAll fun w => RankGE (M w) R :=
  have ⟨w, h⟩ := h
  have ⟨p, nonzero, h⟩ := Cac.generic_rank polynomials h
  ⟨p, ⟨w, nonzero⟩, h⟩

/-- `positivity` tests the signs and the independent rows, and multiplies the widths of the counted pools. -/
theorem positive_diagonal [IsCharP K 0] {weights : Array Given} {table : Table} {bound : Powers}
    (h : positivity weights table = .ok bound) (valid : table.tree.net.Valid) (sided : table.tree.Sided rows)
    (hy : y < table.tree.net.width) :
    RankGE (split rows (table.tree.eval (K := K) (numerator weights) y)) bound.value :=
  Cac.positive_diagonal h valid sided hy

/-- The matrix `A` over the matrix `B`. `positive_diagonal` allows any number of them in a leaf. -/
theorem leaves_compose (A B : Nat → Nat → K) (x : Nat → K) (k n c : Nat) :
    (sum k fun j => A c j * sum n fun i => B j i * x i) = sum n fun i => (sum k fun j => A c j * B j i) * x i :=
  sum_assoc ..

/-- `flow` tests that the paths fit, and multiplies their dimensions. -/
theorem flow_bound [IsCharP K 0] {net : TensorNetwork} {paths : List Path} {bound : Powers}
    (h : net.flow rows paths = .ok bound) : ∃ A : Nat → Nat → K, RankGE (split rows (net.output A)) bound.value :=
  have ⟨_, rank⟩ := (net.flow_bound (K := K) h).exists
  ⟨_, rank⟩

/-- `rank` contracts in pairs, in any order. `minor` first fixes or probes variables, or shrinks a witness. -/
theorem contraction_minor [IsCharP K 0] :
    (∀ (c : Contraction) p order [IsCharP F p], c.rank p rows order = .ok R →
      HasRank (split rows (c.output (F := F))) R) ∧
    ∀ (net : TensorNetwork) evidence weights, net.minor rows evidence weights = .ok R →
      net.Has weights fun f : Inputs K → K => RankGE (split rows f) R :=
  ⟨fun _ _ _ _ => Contraction.rank_sound, fun net _ _ h => (net.contraction_minor h).mono fun _ => And.left⟩

/-- `blocks` fixes variables, multiplies parts, keeps some lines, tests each closing, and multiplies the factors.
`Circuit.sparse_sound` and `TensorNetwork.sparse_sound` put networks with given weights in this form. -/
theorem blocks {net : SparseNetwork} {evidence : Blocks} [IsCharP F evidence.modulus] {bound : Powers}
    (h : net.blocks rows evidence = .ok bound) : RankGE (split rows (net.output (F := F))) bound.value :=
  net.blocks_modulo h

/-- No term of the sum changes when the tensors keep only their entries at live values. -/
theorem live_values (net : SparseNetwork) (σ : Assignment) : (net.weight σ : F) =
    product net.indices.size fun t => ((net.tensor t).filter (net.liveAt fun _ => none).allows).get
      (fun z => (z : F)) σ :=
  (net.live_values fun _ _ => rfl).symm

/-! ## Upper bounds on a rank -/

/-- On a circuit, and on a tensor network, shared or not. -/
theorem cut_bound (w : Nat → K) (A : Nat → Nat → K) :
    (∀ table cost, cut table = .ok cost → table.tree.net.Valid → table.tree.Sided rows → y < table.tree.net.width →
      RankLE (split rows (table.tree.net.eval shared w y)) cost.value) ∧
    ∀ (net : TensorNetwork) sides, RankLE (split rows (net.output A)) (net.cut sides rows).value :=
  ⟨fun _ _ h valid sided hy => Cac.cut_bound h valid sided hy shared w, fun net sides => net.cut_bound sides rows A⟩

/-- `liveCut` multiplies the numbers of live values of the indices that both sides touch, and the matrices' ranks. -/
theorem live_cut_bound [IsCharP K 0] {net : SparseNetwork} {rowTensors matrices : Array Nat} {cost : Powers}
    (h : net.liveCut rows rowTensors matrices = .ok cost) : RankLE (split rows (net.output (F := K))) cost.value :=
  net.live_cut_bound h

/-! ## From rank to width

The depth is `l + 1`, and `side k` says whether block `k` of `2 ^ l` variables belongs to the rows. -/

theorem rank_le_width (side : Nat → Bool) (h : Expressible shared (l + 1) N Z f) :
    RankLE (split (fun i => side (i / 2 ^ l)) f) Z :=
  Cac.rank_le_width h side

theorem width_lower_bound (side : Nat → Bool) (rank : RankGE (split (fun i => side (i / 2 ^ l)) f) R)
    (h : Expressible shared (l + 1) N Z f) : R ≤ Z :=
  rank Z (rank_le_width side h)

theorem width_from_rank (rank : RankGE (split rows f) R) (h : Expressible shared 1 N Z f) : R ≤ Z :=
  width_lower_bound (l := 0) rows (by simpa using rank) h

theorem width_from_cp_rank (hN : 0 < N) (cpRank : ∀ Z, Terms (List.range N) Z f → R ≤ Z)
    (h : Expressible shared 1 N Z f) : R ≤ Z :=
  cpRank Z (h.terms hN)

/-- Theorem 4: a model of depth `d` with `2 ^ n` inputs and widths `r`, against the depth `D`. -/
theorem generalized_theorem_network_capacity [IsCharP K 0] (r : Nat → Nat) {D d n m : Nat} (hD : 1 ≤ D) (hd : D < d)
    (hn : d ≤ n) (hr : ∀ k ≤ d, 0 < r k) (hy : y < r (d + 1)) (h0 : 0 < m) (hm : ∀ k ≤ D, m ≤ r k) :
    AlmostAll fun w : Nat → K => ∀ shared' Z,
      Expressible shared' D (2 ^ n) Z ((model r d (2 ^ n)).eval shared w y) → m ^ (2 ^ n / 2 ^ D) ≤ Z :=
  Cac.generalized_theorem_network_capacity r shared hD hd hn hr hy h0 hm

/-! ## Widths that suffice -/

theorem shallow_from_terms (net : Net) (w : Nat → K) (hN : 0 < net.inputs) (hy : y < net.width) :
    Expressible false 1 net.inputs net.terms (net.eval shared w y) :=
  ((net.terms_suffice shared w).1 y hy).expressible hN

theorem shallow_from_entries (net : Net) (w : Nat → K) (hN : 0 < net.inputs) (hy : y < net.width) :
    Expressible false 1 net.inputs net.fibres (net.eval shared w y) :=
  ((net.fibres_suffice shared w _ (Nat.le_refl _)).congr fun x =>
    (sum_pick hy (net.eval shared w · x)).symm).expressible hN

theorem shallow_from_evaluation {T : Nat → Inputs K → K} {last : Sparse} (hN : 0 < N)
    (evaluation : Derives rows .width (List.range N) T #[last] R) : Expressible false 1 N last.length (T 0) :=
  (Cac.shallow_from_evaluation evaluation).expressible hN

/-- The count is the product of the sizes of the fixed indices. -/
theorem shallow_from_indices {net : TensorNetwork} {fixed : Nat → Bool} {part tensorPart : Nat → Nat}
    (apart : net.FallsApart fixed part tensorPart) (A : Nat → Nat → K) :
    Terms (List.range net.variables.size) (cutCost net.size fixed fixed net.sizes.size []).value (net.output A) :=
  net.shallow_from_indices apart A

/-! ## The CP-rank -/

/-- `probed` is the tensor that the probes make of `f`, and `shape.of` its flattening with `2 q + 1` slices. -/
theorem koszul_bound (shape : Flattening) (group : Nat → Nat) (probes : Nat → Inputs K) (hN : 0 < N)
    (rank : RankGE (shape.of (probed group probes f)) R) (h : Expressible shared 1 N Z f) :
    R ≤ choose (2 * shape.q) shape.q * Z :=
  rank _ (koszul_flattening shape (h.terms hN))

/-- `requireMultiple` contracts the three inner products of the numerators in these orders, and tests their sum. -/
theorem equal_by_inner_products {A B : Contraction} {a b : Int} {AA AB BB : Array (Nat × Nat)}
    (h : A.requireMultiple B a b AA AB BB = .ok ()) (count : B.variables.size = A.variables.size) (x : Inputs K) :
    a * A.output x = b * B.output x :=
  Contraction.requireMultiple_sound h count x

theorem width_of_matrix (tensor : Terms (List.range 2) Z f) (apart : rows 0 ≠ rows 1) (rank : RankLE (split rows f) R) :
    Expressible false 1 2 R f :=
  (Cac.width_of_matrix tensor apart rank).expressible (by decide)

/-! ## Grids, with `g` values for each of the `n` weights -/

/-- The rank is `R` at some weights. At each `w` it falls short of `R` by `corank w` or more. -/
theorem mean_corank [IsCharP K 0] (net : Net) {values : Nat → List K} {g : Nat} {corank : (Nat → K) → Nat}
    (sizes : ∀ i, (values i).Nodup ∧ (values i).length = g) (hy : y < net.width)
    (witness : ∃ w : Nat → K, RankGE (split rows (net.eval shared w y)) R)
    (short : ∀ w, 0 < corank w → ∃ Z, RankLE (split rows (net.eval shared w y)) Z ∧ Z + corank w ≤ R) :
    g * ((grid values net.weights).map corank).sum ≤ net.convolutions * R * g ^ net.weights :=
  Cac.mean_corank sizes
    (fun _ _ _ => by simpa only [drop_zero] using! net.degree shared 0 (by omega) hy _) witness short

open Classical in
/-- Few points are `bad`, if at each of them a rival is narrower than `(1 - lost / whole) R`. -/
theorem grid_width [IsCharP K 0] (net : Net) (side : Nat → Bool) {values : Nat → List K} {g lost whole : Nat}
    {bad : (Nat → K) → Prop} (sizes : ∀ i, (values i).Nodup ∧ (values i).length = g) (hy : y < net.width)
    (positive : 0 < whole) (witness : ∃ w : Nat → K, RankGE (split (fun i => side (i / 2 ^ l)) (net.eval shared w y)) R)
    (narrow : ∀ w, bad w →
      ∃ shared' Z, Expressible shared' (l + 1) N Z (net.eval shared w y) ∧ whole * Z + lost * R < whole * R) :
    (grid values net.weights).countP (bad ·) * (lost * g) ≤ net.convolutions * whole * g ^ net.weights :=
  Cac.grid_width sizes positive
    (fun _ _ _ => by simpa only [drop_zero] using! net.degree shared 0 (by omega) hy _) witness
    fun w h => have ⟨_, Z, computes, lt⟩ := narrow w h; ⟨Z, rank_le_width side computes, lt⟩

/-! ## Other trees. Edge `k` has the width `W k` -/

theorem edge_needs_rank {tree : Rival} {W : Nat → Nat} {k : Nat} (valid : tree.Valid) (edge : k < tree.root)
    (below : ∀ v, rows v ↔ tree.Below k v) (h : tree.Computes W f) : RankLE (split rows f) (W k) :=
  Rival.edge_needs_rank valid edge below h

/-- Each edge is a pair of its rows and a rank that it has at some weights. -/
theorem edge_ranks_are_generic [IsCharP K 0] {s : Source} {edges : List ((Nat → Bool) × Nat)}
    (generic : s.weights = none)
    (each : ∀ edge ∈ edges, ∃ w : Nat → K, RankGE (split edge.1 (s.output w)) edge.2) :
    AlmostAll fun w : Nat → K => ∀ edge ∈ edges, RankGE (split edge.1 (s.output w)) edge.2 :=
  (Source.has_iff generic).1 <| Source.Has.all (P := fun (edge : _ × _) f => RankGE (split edge.1 f) edge.2)
    fun edge mem =>
    (Source.has_iff generic).2 (generic_rank (fun _ _ => s.isPoly _) (each edge mem))

open Classical in
theorem tree_from_ranks {tree : Rival} {W : Nat → Nat} (valid : tree.Valid)
    (tensor : Terms (List.range tree.readers.size) Z f)
    (ranks : ∀ k < tree.root, RankLE (split (tree.Below k ·) f) (W k)) : tree.Computes W f :=
  Rival.tree_from_ranks valid tensor ranks

end Cac.Lemmas
