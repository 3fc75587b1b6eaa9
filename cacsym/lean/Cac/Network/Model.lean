import Cac.Algebra.DoubleSum
import Cac.Refusal
/-!
# The table of a model

The table doubles the last pool until it has every input, where `model` adds one block at a time. Pools
are associative, so the two networks are the same function of the same weights.
-/
namespace Cac
open Lean.Grind (Field)

theorem drop_drop {α : Type} (m n : Nat) (x : Nat → α) : drop n (drop m x) = drop (m + n) x :=
  funext fun _ => by simp only [drop, Nat.add_assoc]

theorem drop_zero {α : Type} (x : Nat → α) : drop 0 x = x := funext fun _ => by rw [drop, Nat.zero_add]

/-- Two networks that differ at most in how their pools are nested. -/
structure Net.Same (a b : Net) : Prop where
  width : a.width = b.width
  inputs : a.inputs = b.inputs
  weights : a.weights = b.weights
  eval (K : Type) [Field K] (shared : Bool) (w : Nat → K) (c : Nat) (x : Inputs K) :
    a.eval shared w c x = b.eval shared w c x

namespace Net.Same
variable {a a' b b' c : Net}

theorem refl (a : Net) : a.Same a := ⟨rfl, rfl, rfl, fun _ _ _ _ _ _ => rfl⟩

theorem trans (h : a.Same b) (h' : b.Same c) : a.Same c :=
  ⟨h.1.trans h'.1, h.2.trans h'.2, h.3.trans h'.3, fun _ _ _ _ _ _ => (h.eval ..).trans (h'.eval ..)⟩

theorem conv (h : a.Same b) (rows : Nat) : (conv rows a).Same (conv rows b) :=
  ⟨rfl, h.inputs, by simp only [Net.weights, h.1, h.3], fun K _ _ _ _ _ => by simp only [Net.eval, h.1, h.eval K]⟩

theorem pool (h : a.Same a') (h' : b.Same b') : (pool a b).Same (pool a' b') :=
  ⟨by simp only [Net.width, h.1, h'.1], by simp only [Net.inputs, h.2, h'.2], by simp only [Net.weights, h.3, h'.3],
    fun K _ _ _ _ _ => by simp only [Net.eval, h.2, h.3, h.eval K, h'.eval K]⟩

theorem assoc (a b c : Net) : (Net.pool (.pool a b) c).Same (.pool a (.pool b c)) :=
  ⟨Nat.min_assoc .., Nat.add_assoc .., Nat.add_assoc .., fun _ _ shared _ _ _ => by
    cases shared <;> simp [Net.eval, Net.inputs, Net.weights, drop_drop, Lean.Grind.Semiring.mul_assoc]⟩

theorem copies (a : Net) (m n : Nat) : (Net.pool (copies a m) (copies a n)).Same (copies a (n + 1 + m)) := by
  induction m with
  | zero => exact refl _
  | succ m ih => exact (assoc ..).trans ((refl a).pool ih)

end Net.Same

def modelRow (r : Nat → Nat) (l k i : Nat) : Node :=
  if i = 0 then .input (r 0)
  else if i = 2 * l + k + 2 then .conv (r (l + 2)) (i - 1)
  else if i % 2 = 1 ∧ i ≤ 2 * l + 1 then .conv (r (i / 2 + 1)) (i - 1)
  else .pool (i - 1) (i - 1)

/-- The model of depth `l + 1` whose last pool has `2 ^ k` blocks. -/
def modelTable (r : Nat → Nat) (l k : Nat) : Array Node := .ofFn fun i : Fin (2 * l + k + 3) => modelRow r l k i

theorem unfold_modelTable (r : Nat → Nat) (l k : Nat) :
    (unfold (modelTable r l k) (2 * l + k + 2)).Same (.conv (r (l + 2)) (copies (block r l) (2 ^ k - 1))) := by
  have row i (h : i < 2 * l + k + 3) : (modelTable r l k)[i]? = some (modelRow r l k i) :=
    Array.getElem?_ofFn.trans (dif_pos h)
  generalize modelTable r l k = table at *
  simp only [modelRow] at row
  have pool i (odd : i % 2 = 1 ∨ 2 * l < i) (lt : i ≤ 2 * l + k) :
      unfold table (i + 1) = .pool (unfold table i) (unfold table i) := by
    rw [unfold, row _ (by omega), if_neg (by omega), if_neg (by omega), if_neg (by omega)]; simp
  have conv j (le : j ≤ l) : unfold table (2 * j + 1) = .conv (r (j + 1)) (unfold table (2 * j)) := by
    rw [unfold, row _ (by omega), if_neg (by omega), if_neg (by omega), if_pos (by omega),
      show (2 * j + 1) / 2 = j by omega]
    simp
  have blocks j (le : j ≤ l) : unfold table (2 * j + 1) = block r j := by
    induction j with
    | zero => rw [conv 0 le, unfold, row _ (by omega)]; rfl
    | succ j ih => rw [conv _ le, Nat.mul_succ, pool _ (by omega) (by omega), ih (by omega)]; rfl
  have doubled j (le : j ≤ k) : (unfold table (2 * l + 1 + j)).Same (copies (block r l) (2 ^ j - 1)) := by
    induction j with
    | zero => exact blocks l (Nat.le_refl l) ▸ .refl _
    | succ j ih =>
      have := Nat.two_pow_pos j
      rw [← Nat.add_assoc, pool _ (by omega) (by omega), show 2 ^ (j + 1) - 1 = 2 ^ j - 1 + 1 + (2 ^ j - 1) by omega]
      exact ((ih (by omega)).pool (ih (by omega))).trans (.copies ..)
  rw [unfold, row _ (by omega), if_neg (by omega), if_pos rfl]
  simpa [Nat.add_right_comm _ 1 k] using (doubled k (Nat.le_refl k)).conv (r (l + 2))

def Network.nodes : Network → Check (Array Node)
  | .table nodes => pure nodes
  | .model rs N => do
    let l := rs.length - 3
    require (3 ≤ rs.length ∧ N = 2 ^ N.log2 ∧ l < N.log2) "the inputs do not fit the model's depth"
    pure (modelTable (widths rs) l (N.log2 - l))

theorem Network.nodes_sound {network : Network} {nodes : Array Node} (h : network.nodes = .ok nodes) :
    (unfold nodes (nodes.size - 1)).Same network.net := by
  cases network with
  | table => cases h; exact .refl _
  | model rs N =>
    simp only [Network.nodes] at h; accepted h
    obtain ⟨⟨three, power, lt⟩, rfl⟩ := h
    rw [net, show rs.length - 2 = rs.length - 3 + 1 by omega, Cac.model, Nat.add_sub_cancel]
    generalize N.log2 = n at *
    rw [power, Nat.pow_div (Nat.le_of_lt lt) Nat.two_pos, show (modelTable ..).size = _ from Array.size_ofFn]
    exact unfold_modelTable ..

end Cac
