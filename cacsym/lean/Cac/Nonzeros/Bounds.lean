import Cac.Nonzeros.Network
import Cac.Sparse.Rank
import Cac.Tensors.Terms
/-!
# `live_cut_bound`, and terms of live values

Terms with a value that is not live are zero, so an index costs only the number of its live values. A matrix of
rank `r` is a sum of `r` products of a function of its row and one of its column, which may go to different sides.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {K α β : Type} [Field K] {size : Nat → Nat} {row column : Nat → Bool} {n Z Z' : Nat}

namespace Live

def count (live : Live) (size : Nat → Nat) (i : Nat) : Nat := (live.values size i).length

/-- Each of the first `n` indices takes the live value with its number. -/
private def decode (live : Live) (size : Nat → Nat) (n : Nat) (σ : Assignment) : Assignment :=
  fun i => if i < n then (live.values size i).getD (σ i) 0 else σ i

private theorem sumOver_live {live : Live} {f : Assignment → K} (zero : ∀ σ, ∀ i < n, ¬ live.allows i (σ i) → f σ = 0) :
    sumOver size n f = sumOver (live.count size) n fun σ => f (live.decode size n σ) := by
  induction n generalizing f with
  | zero => rfl
  | succ n ih =>
    refine (ih fun σ i hi dead => sum_eq_zero fun v _ =>
      zero _ i (by omega) (by rwa [Assignment.set, if_neg (by omega)])).trans
        (sumOver_congr (fun _ _ => rfl) fun σ _ => ?_)
    have : (sum (size n) fun v => f ((live.decode size n σ).set n v)) =
        total (live.values size n) fun v => f ((live.decode size n σ).set n v) := by
      rw [values, total_filter, total_range]
      exact sum_congr fun v _ => (ite_eq_left_iff.2 fun dead =>
        (zero _ n n.lt_succ_self (by rwa [Assignment.set, if_pos rfl])).symm).symm
    rw [this, total_eq_sum 0]
    refine sum_congr fun k _ => congrArg f (funext fun i => ?_)
    simp only [decode, Assignment.set]; clear ih zero this; grind

omit [Field K] in
private theorem reads_decode (live : Live) (size : Nat → Nat) (n : Nat) {γ : Type} {f : Assignment → γ}
    (h : Reads row f) : Reads row fun σ => f (live.decode size n σ) :=
  fun σ τ same => h _ _ fun i hi => by simp only [decode, same i hi]

end Live

theorem Separated.mul {F G : Assignment → α → β → K} :
    Separated row column Z F → Separated row column Z' G → Separated row column (Z * Z') fun σ a b => F σ a b * G σ a b
  | ⟨f, g, hf, hg, e⟩, ⟨f', g', hf', hg', e'⟩ =>
    ⟨fun z σ a => f (z / Z') σ a * f' (z % Z') σ a, fun z σ b => g (z / Z') σ b * g' (z % Z') σ b,
      fun z σ τ same => by simp only [hf _ σ τ same, hf' _ σ τ same],
      fun z σ τ same => by simp only [hg _ σ τ same, hg' _ σ τ same],
      fun σ a b => by simp only [e, e', sum_mul_sum]; exact sum_congr fun _ _ => by ac_rfl⟩

private theorem Separated.of_row {f : Assignment → α → K} (h : Reads row f) :
    Separated row column 1 fun σ a (_ : β) => f σ a :=
  ⟨fun _ => f, fun _ _ _ => 1, fun _ => h, fun _ _ _ _ => rfl, fun _ _ _ => by simp only [sum]; grind⟩

private def Nonzeros.matrix (T : Nonzeros Int) : Sparse :=
  T.entries.filterMap fun | ([i, j], x) => some ⟨i, j, x⟩ | _ => none

private theorem Nonzeros.get_matrix {T : Nonzeros Int} {i j : Nat} (h : T.indices = [i, j]) (σ : Assignment) :
    T.get (fun z => (z : K)) σ = T.matrix.get (σ i) (σ j) := by
  simp only [get, Sparse.get, Sparse.pair, matrix, total_filterMap, h, List.map]
  refine total_congr fun e _ => .symm ?_
  split
  · simp only [Option.elim, unit, List.cons.injEq, and_true]; grind
  next other => exact (if_neg fun same => other _ _ e.2 (Prod.ext same rfl)).symm

/-- What a tensor on one `side` costs. If the cut goes `through` it, that is its rank. -/
private def Nonzeros.cost (touched : Bool → Nat → Bool) (side through : Bool) (T : Unit → Nonzeros Int)
    (indices : List Nat) : Check Nat :=
  match through, indices with
  | false, _ => do require (indices.all (touched side)) "the checker has lost an index"; pure 1
  | true, [i, j] => do
    require (touched side i ∧ touched (!side) j) "the checker has lost an index"
    (T ()).matrix.rank 0
  | true, _ => refuse "matrices: a tensor does not have two axes"

private theorem Nonzeros.cost_sound [IsCharP K 0] {touched : Bool → Nat → Bool} {side through : Bool} {T : Nonzeros Int}
    (h : cost touched side through (fun _ => T) T.indices = .ok Z) :
    Separated (touched true) (touched false) Z fun σ (_ _ : α) => T.get (fun z => (z : K)) σ := by
  suffices own : Separated (touched side) (touched !side) Z fun σ (_ _ : α) => T.get (fun z => (z : K)) σ by
    cases side; exact own.transpose; exact own
  unfold cost at h; split at h <;> accepted h
  · obtain ⟨inside, rfl⟩ := h
    exact .of_row fun σ τ same => funext fun _ => reads_get σ τ fun i hi => same i (List.all_eq_true.1 inside i hi)
  next i j two =>
    have ⟨f, g, e⟩ := (Sparse.rank_sound (F := K) h.2).2
    exact ⟨fun z σ _ => f z (σ i), fun z σ _ => g z (σ j), fun _ _ _ same => by simp only [same i h.1.1],
      fun _ _ _ same => by simp only [same j h.1.2], fun σ _ _ => (get_matrix two σ).trans (e ..)⟩

namespace SparseNetwork
variable (net : SparseNetwork)

/-- Its indices, tensors and variables, without the weights. -/
def graph : TensorNetwork := { net with tensors := net.indices }

/-- The output, summed over the live values alone. -/
private theorem output_live (x : Inputs K) : net.output x =
    let live := net.liveAt fun _ => none
    sumOver (live.count net.size) net.sizes.size fun σ =>
      let σ := live.decode net.size net.sizes.size σ
      net.weight σ * product net.variables.size fun v => x v (σ (net.index v)) :=
  Live.sumOver_live fun σ i _ dead => by rw [net.weight_eq_zero fun has => dead (has i), Semiring.zero_mul]

/-- The product of the costs of the first `n` tensors, times `cost`. -/
private def ranks (live : Live) (touched : Bool → Nat → Bool) (sides matrices : Nat → Bool) :
    (n : Nat) → (cost : Powers) → Check Powers
  | 0, cost => pure cost
  | t + 1, cost => do
    let rank ← Nonzeros.cost touched (sides t) (matrices t) (fun _ => (net.tensor t).filter live.allows)
      (net.graph.indices t)
    ranks live touched sides matrices t (cost.times rank 1)

private theorem ranks_sound [IsCharP K 0] {live : Live} {touched : Bool → Nat → Bool} {sides matrices : Nat → Bool}
    {cost cost' : Powers} {F : Assignment → α → α → K} (h : net.ranks live touched sides matrices n cost = .ok cost')
    (rest : Separated (touched true) (touched false) cost.value F) :
    Separated (touched true) (touched false) cost'.value fun σ a b =>
      (product n fun t => ((net.tensor t).filter live.allows).get (fun z => (z : K)) σ) * F σ a b := by
  induction n generalizing cost F with
  | zero => cases h; simpa only [product, Semiring.one_mul] using rest
  | succ n ih =>
    obtain ⟨rank, found, later⟩ := bind_ok.1 h
    have := (Nonzeros.cost_sound (T := (net.tensor n).filter live.allows) found).mul rest
    simpa only [product, Semiring.mul_assoc] using ih later (by simpa using this)

/-- The cost of the cut that puts the `rowTensors` with the variables `rows`, and goes through the `matrices`. -/
def liveCut (rows : Nat → Bool) (rowTensors matrices : Array Nat) : Check Powers := do
  require ((rowTensors ++ matrices).all (· < net.indices.size)) "there is no such tensor"
  let (sides, matrices) := ((Std.HashSet.ofArray rowTensors).contains, (Std.HashSet.ofArray matrices).contains)
  let touches := (List.range net.variables.size).map (fun v => (rows v, net.index v)) ++
    (List.range net.indices.size).flatMap fun t =>
      (net.graph.indices t).mapIdx fun axis i => (sides t ^^ (matrices t && axis = 1), i)
  let set := Std.HashSet.ofList touches
  let (touched, live) := (fun side i => set.contains (side, i), net.liveAt fun _ => none)
  let cost ← net.ranks live touched sides matrices net.indices.size []
  pure (cutCost (live.count net.size) (touched true) (touched false) net.sizes.size cost)

theorem live_cut_bound [IsCharP K 0] {rows : Nat → Bool} {rowTensors matrices : Array Nat} {cost : Powers}
    (h : net.liveCut rows rowTensors matrices = .ok cost) : RankLE (split rows (net.output (F := K))) cost.value := by
  unfold liveCut at h; accepted h
  obtain ⟨-, _, ranks, rfl⟩ := h
  generalize hs : (Std.HashSet.ofList _ : Std.HashSet (Bool × Nat)) = set at ranks ⊢
  let inputs side (σ : Assignment) (x : Inputs K) := productOn side rows net.variables.size fun v =>
    x v (σ (net.index v))
  have reads side : Reads (fun i => set.contains (side, i)) (inputs side) := fun σ τ same =>
    funext fun x => product_congr fun v lt => ite_congr rfl (fun on => congrArg _ (same _ (by
      rw [← hs]; simp only [Std.HashSet.contains_ofList, List.contains_iff_mem]
      exact List.mem_append_left _ (List.mem_map.2 ⟨v, List.mem_range.2 lt, by rw [on]⟩)))) fun _ => rfl
  have ⟨f, g, hf, hg, e⟩ := net.ranks_sound ranks ((Separated.of_row (reads true)).mul
    (Separated.of_row (reads false)).transpose)
  let live := net.liveAt fun _ => none
  refine (Separated.rankLE ⟨_, _, fun z => live.reads_decode net.size net.sizes.size (hf z),
    fun z => live.reads_decode net.size net.sizes.size (hg z), fun _ => e _⟩).congr
    fun a b => (net.output_live _).trans (sumOver_congr (fun _ _ => rfl) fun σ _ => ?_)
  dsimp only
  rw [net.live_values fun _ _ => rfl]
  exact congrArg _ (product_split ..)

/-- The number of ways to give these indices live values. They must leave no two variables joined. -/
def liveTerms (inputs : Nat) (indices : Array Nat) : Check Powers := do
  require (net.variables.size = inputs ∧ indices.all (· < net.sizes.size)) "there is no such index"
  let fixed := (Std.HashSet.ofArray indices).contains
  let parts := net.graph.parts fixed
  require (net.graph.FallsApart fixed (parts.1.getD · 0) (parts.2.getD · 0)) "these indices leave two variables joined"
  pure (cutCost ((net.liveAt fun _ => none).count net.size) fixed fixed net.sizes.size [])

theorem liveTerms_sound {indices : Array Nat} {count : Powers} (h : net.liveTerms n indices = .ok count) :
    Terms (List.range n) count.value (net.output (F := K)) := by
  unfold liveTerms at h; accepted h
  obtain ⟨⟨rfl, -⟩, apart, rfl⟩ := h
  have ⟨g, linear, reads, e⟩ := net.graph.parted apart (fun t => (net.tensor t).get fun z => (z : K))
    fun t => (net.tensor t).reads_get
  let live := net.liveAt fun _ => none
  exact (Parted.terms (count := []) (fun i lt => apart.1 i (List.mem_range.2 lt))
    ⟨fun z v σ => g z v (live.decode net.size net.sizes.size σ), fun _ _ _ => linear ..,
      fun z v => live.reads_decode _ _ (reads z v), fun _ => e _⟩).congr net.output_live

end SparseNetwork
end Cac
