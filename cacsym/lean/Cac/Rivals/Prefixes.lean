import Cac.Rules.CutBound
import Cac.Tables.Circuit
/-!
# The rule `prefixes`: a cut for every edge of a chain, in one pass over a circuit's distinct nodes

Under a prefix of the variables, a node's inputs are all rows, all columns, or first rows and then columns. For the last
case a node keeps a list of costs, and each prefix is within one of them. A cost that is below another is dropped.
-/
namespace Cac
open Lean.Grind (Field Semiring)
variable {K α β : Type} [Field K] {n k Z Z' : Nat} {row column : Bool} {T T' : Nat → α → β → K}

/-- The first `n` channels are `Factored`, with at most `Z` products. -/
private def Within (n Z : Nat) (row column : Bool) (T : Nat → α → β → K) : Prop :=
  ∃ Z' ≤ Z, ∃ T', Factored Z' row column T' ∧ ∀ c < n, T c = T' c

namespace Within

private theorem mono (h : Within n Z row column T) (le : Z ≤ Z') : Within n Z' row column T :=
  h.imp fun _ h => ⟨Nat.le_trans h.1 le, h.2⟩

private theorem min (h : Within n Z row column T) (h' : Within n Z' row column T) :
    Within n (min Z Z') row column T := by
  rw [Nat.min_def]; split <;> assumption

private theorem transpose : Within n Z row column T → Within n Z column row fun c b a => T c a b
  | ⟨_, le, _, h, e⟩ => ⟨_, le, _, h.transpose, fun c lt => by simp only [e c lt]⟩

private theorem free : Within n Z row column T → Within n Z true true T
  | ⟨_, le, _, ⟨f, g, h, _⟩, e⟩ => ⟨_, le, _, ⟨f, g, h, nofun, nofun⟩, e⟩

private theorem conv (A : Nat → Nat → K) : Within k Z row column T →
    Within n (if column then k * Z else Z) true false fun c a b => sum k fun j => A c j * T j a b
  | ⟨_, le, _, h, e⟩ => ⟨_, by split; exact Nat.mul_le_mul_left k le; exact le, _, h.conv k A, fun _ _ =>
    funext fun _ => funext fun _ => sum_congr fun j lt => by rw [e j lt]⟩

/-- A vector that is cut may be read from either side. -/
private theorem cut (h : Within n Z true true T) : Within n (n * Z) true false T :=
  have ⟨_, le, _, h, e⟩ := h.conv (n := n) unit
  ⟨_, le, _, h, fun c lt => (funext fun a => funext fun b => (sum_unit lt (T · a b)).symm).trans (e c lt)⟩

private theorem pool (u : α → α) (v : β → β) : Within n Z row column T → Within n Z' row column T' →
    Within n (Z * Z') row column fun c a b => T c a b * T' c (u a) (v b)
  | ⟨_, le, _, h, e⟩, ⟨_, le', _, h', e'⟩ =>
    ⟨_, Nat.mul_le_mul le le', _, by simpa only [Bool.or_self] using h.pool u v h',
      fun c lt => by simp only [e c lt, e' c lt]⟩

end Within

/-- Of three cuts of a subnetwork. The first does not count the vector on top. The second counts it as if a convolution
on the row side read it, and the third as if one on the column side did. -/
private structure Costs where
  (free row column : Nat)

namespace Costs

private def capped (width : Nat) (x : Costs) : Costs :=
  ⟨x.free, min x.row (width * x.free), min x.column (width * x.free)⟩

private def conv (width : Nat) (x : Costs) : Costs := capped width { x with free := min x.row x.column }

private def pool (width : Nat) (x y : Costs) : Costs :=
  capped width ⟨x.free * y.free, x.row * y.row, x.column * y.column⟩

private def Below (x y : Costs) : Prop := x.free ≤ y.free ∧ x.row ≤ y.row ∧ x.column ≤ y.column
  deriving Decidable

private def dearest : List Costs → List Costs
  | [] => []
  | x :: rest => let kept := dearest rest; if kept.any (x.Below ·) then kept else x :: kept.filter (¬ ·.Below x)

private def Bound (x : Costs) (n : Nat) (T : Nat → α → β → K) : Prop :=
  Within n x.free true true T ∧ Within n x.row true false T ∧ Within n x.column false true T

variable {x y : Costs}

private theorem Bound.capped (h : x.Bound n T) : (x.capped n).Bound n T :=
  ⟨h.1, h.2.1.min h.1.cut, h.2.2.min h.1.transpose.cut.transpose⟩

private theorem Bound.conv (A : Nat → Nat → K) (h : x.Bound k T) :
    (x.conv n).Bound n fun c a b => sum k fun j => A c j * T j a b :=
  have row := h.2.1.conv (n := n) A
  have column := (h.2.2.transpose.conv (n := n) A).transpose
  .capped ⟨row.free.min column.free, row, column⟩

private theorem Bound.pool (u : α → α) (v : β → β) (h : x.Bound n T) (h' : y.Bound n T') :
    (x.pool n y).Bound n fun c a b => T c a b * T' c (u a) (v b) :=
  .capped ⟨h.1.pool u v h'.1, h.2.1.pool u v h'.2.1, h.2.2.pool u v h'.2.2⟩

private theorem Bound.dearest {l : List Costs} (h : x.Bound n T) (mem : x ∈ l) : ∃ y ∈ dearest l, y.Bound n T := by
  have above {x y : Costs} (h : x.Bound n T) (le : x.Below y) : y.Bound n T :=
    ⟨h.1.mono le.1, h.2.1.mono le.2.1, h.2.2.mono le.2.2⟩
  induction l with
  | nil => cases mem
  | cons first rest ih =>
    simp only [Costs.dearest]
    split <;> simp only [List.any_eq_true, decide_eq_true_eq, List.mem_cons, List.mem_filter] at * <;> grind

end Costs

/-- A node's costs if its inputs are all rows, all columns, or first rows and then columns. -/
private structure Cuts where
  width : Nat
  (rows columns : Costs)
  split : List Costs

private def cuts : Layer Cuts → Cuts
  | .input size _ => ⟨size, ⟨1, 1, size⟩, ⟨1, size, 1⟩, []⟩
  | .conv n _ a => ⟨n, a.rows.conv n, a.columns.conv n, Costs.dearest (a.split.map (·.conv n))⟩
  | .pool _ a b =>
    let n := min a.width b.width
    ⟨n, a.rows.pool n b.rows, a.columns.pool n b.columns,
      Costs.dearest ((a.rows :: a.split).map (·.pool n b.columns) ++ b.split.map (a.rows.pool n))⟩

private def Cuts.Describe (K : Type) [Field K] (t : Tree) (x : Cuts) : Prop :=
  x.width = t.net.width ∧ ∀ shared (w : Nat → K) m,
    let T c := Cac.split (· < m) (t.net.eval shared w c)
    (t.net.inputs ≤ m → x.rows.Bound t.net.width T) ∧ (m = 0 → x.columns.Bound t.net.width T) ∧
      (0 < m → m < t.net.inputs → ∃ y ∈ x.split, y.Bound t.net.width T)

private theorem cuts_describe {top : Layer Cuts} {t : Tree} (over : top.Over (Cuts.Describe K) t) :
    (cuts top).Describe K t := by
  cases over with
  | @input size _ =>
    have read : Within size 1 true false fun c (a _ : Inputs K) => a 0 c :=
      ⟨_, Nat.le_refl _, _, .of_rows _, fun _ _ => rfl⟩
    have cut := Nat.mul_one size ▸ read.free.transpose.cut
    refine ⟨rfl, fun shared w m => ⟨fun (h : 0 < m) => ?_, fun h => ?_, fun _ (_ : m < 1) => by omega⟩⟩ <;>
      unfold Cac.split <;> simp only [Tree.net, Net.eval, h, Nat.lt_irrefl, decide_true, decide_false, if_true]
    · exact ⟨read.free, read, cut.transpose⟩
    · exact ⟨read.free.transpose, cut, read.transpose⟩
  | @conv n _ a x ih =>
    refine ⟨rfl, fun shared w m => ?_⟩
    have ⟨rows, columns, split⟩ := ih.2 shared (drop (n * a.net.width) w) m
    let A c j := w (c * a.net.width + j)
    exact ⟨fun h => (rows h).conv A, fun h => (columns h).conv A, fun h h' =>
      have ⟨_, mem, bound⟩ := split h h'
      (bound.conv A).dearest (List.mem_map_of_mem mem)⟩
  | @pool _ a b x y left right =>
    have width : min x.width y.width = min a.net.width b.net.width := by rw [left.1, right.1]
    refine ⟨width, fun shared w m => ?_⟩
    let w' := if shared then w else drop a.net.weights w
    have ⟨rows, columns, split⟩ := left.2 shared w m
    have ⟨rows', columns', split'⟩ := right.2 shared w' (m - a.net.inputs)
    have both {u v : Costs} (first : u.Bound a.net.width fun c => Cac.split (· < m) (a.net.eval shared w c))
        (second : v.Bound b.net.width fun c => Cac.split (· < m - a.net.inputs) (b.net.eval shared w' c)) :
        (u.pool (min a.net.width b.net.width) v).Bound (min a.net.width b.net.width)
          fun c => Cac.split (· < m) ((a.net.pool b.net).eval shared w c) := by
      have fewer {x : Costs} {n k} {T : Nat → Inputs K → Inputs K → K} (le : k ≤ n) (h : x.Bound n T) :
          x.Bound k T := by
        refine h.imp ?_ (.imp ?_ ?_) <;> exact fun ⟨_, fewer, _, h, e⟩ => ⟨_, fewer, _, h, fun c _ => e c (by omega)⟩
      have := (fewer (Nat.min_le_left ..) first).pool (drop a.net.inputs) (drop a.net.inputs)
        (fewer (Nat.min_le_right ..) second)
      unfold Cac.split at this ⊢
      simpa only [Nat.lt_sub_iff_add_lt'] using! this
    simp only [cuts, width, Tree.net, Net.inputs]
    refine ⟨fun _ => both (rows (by omega)) (rows' (by omega)), fun h => both (columns h) (columns' (by omega)),
      fun _ _ => ?_⟩
    obtain lt | same | gt := Nat.lt_trichotomy m a.net.inputs
    · have ⟨_, mem, bound⟩ := split ‹_› lt
      exact (both bound (columns' (by omega))).dearest (List.mem_append_left _ (List.mem_map.2 ⟨_, .tail _ mem, rfl⟩))
    · exact (both (rows (by omega)) (columns' (by omega))).dearest List.mem_cons_self
    · have ⟨_, mem, bound⟩ := split' (by omega) (by omega)
      exact (both (rows (by omega)) bound).dearest (List.mem_append_right _ (List.mem_map_of_mem mem))

/-- The most that the cheapest cut of a prefix costs. -/
def Circuit.prefixes (c : Circuit) : Check Nat := do
  require (c.variables.size = 0) "this needs a circuit whose inputs read the variables in order"
  let root ← (← c.table (plainSteps (← c.network.nodes))).1.fold fun top => do
    let found := cuts top
    limit (found.split.foldl (max · ·.free.log2) 0) (2 ^ 13) "bits in the cost of a cut"
    pure found
  pure ((root.split.map (·.free)).max?.getD 0)

/-- At all weights, each prefix of the variables has at most that rank. -/
theorem Circuit.prefix_cuts {c : Circuit} {m : Nat} (h : c.prefixes = .ok Z) (w : Nat → K) (some : 0 < m)
    (proper : m < c.network.net.inputs) : RankLE (split (· < m) (c.output w)) Z := by
  unfold prefixes at h; accepted h
  obtain ⟨ordered, _, -, ⟨table, _⟩, built, root, folded, rfl⟩ := h
  have spells := (table_sound built).1
  have described := table.fold_induction (Cuts.Describe K) folded fun over h => by
    accepted h; exact h.2 ▸ cuts_describe over
  have ⟨x, mem, ⟨_, le, _, ⟨f, g, e, _⟩, same⟩, _⟩ := (described.2 c.shared w m).2.2 some (spells.same.inputs ▸ proper)
  refine .mono ⟨f c.y, g c.y, fun a b => .trans ?_ (e c.y a b)⟩
    (Nat.le_trans le (List.le_max?_getD_of_mem (List.mem_map_of_mem mem)))
  simp only [← same c.y spells.channel, spells.output, Circuit.variable, Array.eq_empty_of_size_eq_zero ordered]
  rfl

end Cac
