import Cac.Algebra.Independent
import Cac.Edges.Branch
/-!
# One sweep that reaches both sides of each edge

A message says something of the channels of a part of the tree. On the way up, each branch sends one. On the way down,
it gets one about the rest of the network, and the output is the sum of the products of the two sides' channels.
-/
namespace Cac.Edges
open Lean.Grind (Field Semiring)
variable {K M : Type} [Field K] {size : Nat → Nat} {c : Contraction} {L : List Nat} {i : Nat}

structure Messages (M : Type) where
  input : (index : Nat) → M
  times : (index : Nat) → M → M → M
  through : (tensor : Option Nat) → (target : Nat) → (others : List Nat) → (Nat → M) → M

/-- The two messages at an edge, of which `inner` is about the side with these variables. -/
structure AtEdge (M : Type) where
  rows : List Nat
  index : Nat
  (inner outer : M)

/-- The branch's message, and the way down: given the message of the rest, it adds the branch's edges to a list. -/
def Messages.sweep (m : Messages M) : Branch → (i : Nat) → M × (Thunk M → List (AtEdge M) → List (AtEdge M))
  | .input _, i => (m.input i, fun _ found => found)
  | .times a b, i =>
    let (A, B) := (m.sweep a i, m.sweep b i)
    (m.times i A.1 B.1, fun rest found =>
      A.2 (.mk fun _ => m.times i B.1 rest.get) (B.2 (.mk fun _ => m.times i A.1 rest.get) found))
  | .edge a, i =>
    let A := m.sweep a i
    (A.1, fun rest found => A.2 rest (⟨a.variables, i, A.1, rest.get⟩ :: found))
  | .tensor t others below, i =>
    let swept := others.map fun j => (j, m.sweep (below j) j)
    let sent j := (swept.lookup j).elim (m.input j) (·.1)
    (m.through t i others sent, fun rest found => swept.foldr (init := found) fun branch =>
      branch.2.2 <| .mk fun _ => m.through t branch.1 ((i :: others).erase branch.1) fun j =>
        if j = i then rest.get else sent j)

/-- The message of a whole network, and those at its edges. -/
def Messages.run (m : Messages M) (c : Contraction) (p : Branch) : M × List (AtEdge M) :=
  let swept := m.sweep p c.sizes.size
  (swept.1, swept.2 (.mk fun _ => m.through none c.sizes.size [] m.input) [])

/-- A vector that depends on the inputs. -/
abbrev Vectors (K : Type) := Inputs K → Nat → K

/-- Any values of the two occur together. -/
def Independent (φ ψ : Vectors K) : Prop := ∀ x y, ∃ z, φ z = φ x ∧ ψ z = ψ y

def AllIndependent (L : List Nat) (φ : Nat → Vectors K) : Prop :=
  ∀ x : Nat → Inputs K, ∃ z, ∀ j ∈ L, φ j z = φ j (x j)

/-- `Says i message φ` is true of the channels `φ` at index `i`, and each operation keeps it so. -/
structure Messages.Sound (m : Messages M) (c : Contraction) (T : Option Nat → Assignment → K)
    (Says : Nat → M → Vectors K → Prop) : Prop where
  input i v : Says i (m.input i) (· v)
  times {i a b φ ψ} : Says i a φ → Says i b ψ → Independent φ ψ → Says i (m.times i a b) fun x k => φ x k * ψ x k
  through {t i L sent} {φ : Nat → Vectors K} : Joins c t (i :: L) → (∀ j ∈ L, Says j (sent j) (φ j)) →
    AllIndependent L φ → Says i (m.through t i L sent) fun x => Edges.through c.size (T t) i L (φ · x)

/-- The matricization of `f` is the matrix of the inner products of the two sides' channels. -/
def AtEdge.Factor (s : AtEdge M) (size : Nat → Nat) (Says : Nat → M → Vectors K → Prop) (f : Inputs K → K) : Prop :=
  ∃ φ ψ, Says s.index s.inner φ ∧ Says s.index s.outer ψ ∧
    split (· ∈ s.rows) f = fun a b => dot (size s.index) (φ a) (ψ b)

private def Reads (S : Nat → Prop) (φ : Vectors K) : Prop := ∀ x y, (∀ v, S v → x v = y v) → φ x = φ y

omit [Field K] in
private theorem Reads.mono {S S' : Nat → Prop} {φ : Vectors K} (h : Reads S φ) (sub : ∀ v, S v → S' v) : Reads S' φ :=
  fun x y same => h x y fun v hv => same v (sub v hv)

private theorem Reads.times {S : Nat → Prop} {φ ψ : Vectors K} (hφ : Reads S φ) (hψ : Reads S ψ) :
    Reads S fun x k => φ x k * ψ x k := fun x y same => by simp only [hφ x y same, hψ x y same]

omit [Field K] in
private theorem Reads.independent {S : List Nat} {φ ψ : Vectors K} (hφ : Reads (· ∈ S) φ) (hψ : Reads (· ∉ S) ψ) :
    Independent φ ψ :=
  fun x y => ⟨fun v => if v ∈ S then x v else y v, hφ _ _ fun _ h => if_pos h, hψ _ _ fun _ h => if_neg h⟩

omit [Field K] in
private theorem allIndependent {S : Nat → Nat → Prop} {φ : Nat → Vectors K} (reads : ∀ j ∈ L, Reads (S j) (φ j))
    (apart : ∀ j ∈ L, ∀ k ∈ L, ∀ v, S j v → S k v → j = k) : AllIndependent L φ := fun x =>
  ⟨fun v => x (Classical.epsilon fun j => j ∈ L ∧ S j v) v, fun j mem => reads j mem _ _ fun v own => by
    have ⟨mem', own'⟩ := Classical.epsilon_spec (p := fun j => j ∈ L ∧ S j v) ⟨j, mem, own⟩
    exact congrArg (x · v) (apart _ mem' j mem v own' own)⟩

private theorem Branch.reads (T : Option Nat → Assignment → K) (p : Branch) (i : Nat) :
    Reads (· ∈ p.variables) (p.channels size T i) := by
  induction p generalizing i with
  | input v => exact fun _ _ same => same v List.mem_cons_self
  | edge a ih => exact ih i
  | times a b left right =>
    rw [Branch.variables_times]
    exact ((left i).mono fun _ => List.mem_append_left _).times ((right i).mono fun _ => List.mem_append_right _)
  | tensor t L below ih =>
    rw [Branch.variables_tensor]
    exact fun x y same => through_congr fun j mem => ih j j x y fun v hv => same v (List.mem_flatMap.2 ⟨j, mem, hv⟩)

/-- The whole contraction of a tensor may be seen from any of its indices. -/
private theorem dot_through (T : Assignment → K) (u : Nat → Nat → K) {j : Nat}
    (distinct : (i :: L).Nodup) (mem : j ∈ L) :
    dot (size i) (u i) (through size T i L u) = dot (size j) (u j) (through size T j ((i :: L).erase j) u) := by
  have perm := List.perm_cons_erase (List.mem_cons_of_mem i mem)
  refine (sumOn_first T u (List.nodup_cons.1 distinct).1).symm.trans
    (.trans ?_ (sumOn_first T u (List.nodup_cons.1 (perm.nodup distinct)).1))
  simp only [sumOn_perm perm, productOf_perm perm]

private theorem nodup_flatMap {S : Nat → List Nat} (h : (L.flatMap S).Nodup) :
    (∀ j ∈ L, (S j).Nodup) ∧ ∀ j ∈ L, ∀ k ∈ L, ∀ v, v ∈ S j → v ∈ S k → j = k := by
  induction L with
  | nil => exact ⟨nofun, nofun⟩
  | cons i L ih =>
    have ⟨first, rest, apart⟩ := List.nodup_append.1 h
    have apart j (mem : j ∈ L) v hi hj := apart v hi v (List.mem_flatMap.2 ⟨j, mem, hj⟩) rfl
    exact ⟨List.forall_mem_cons.2 ⟨first, (ih rest).1⟩, by have := (ih rest).2; clear ih h rest; grind⟩

variable {m : Messages M} {T : Option Nat → Assignment → K} {Says : Nat → M → Vectors K → Prop}

private theorem Messages.Sound.sweep (sound : m.Sound c T Says) (f : Inputs K → K) (p : Branch) (fits : p.fits c i)
    (distinct : p.variables.Nodup) : Says i (m.sweep p i).1 (p.channels c.size T i) ∧
      ∀ (rest : Thunk M) ψ found, Says i rest.get ψ → Reads (· ∉ p.variables) ψ →
        (∀ x, f x = dot (c.size i) (p.channels c.size T i x) (ψ x)) →
        (∀ s ∈ found, s.Factor c.size Says f) → ∀ s ∈ (m.sweep p i).2 rest found, s.Factor c.size Says f := by
  induction p generalizing i with
  | input v => exact ⟨sound.input i v, fun _ _ _ _ _ _ => id⟩
  | edge a ih =>
    have ⟨up, down⟩ := ih fits distinct
    refine ⟨up, fun rest ψ found says outside e good => down rest ψ _ says outside e <|
      List.forall_mem_cons.2 ⟨⟨_, ψ, up, says, funext fun x => funext fun y => (e _).trans ?_⟩, good⟩⟩
    exact congr (congrArg _ (Branch.reads T a i _ _ fun v h => if_pos (decide_eq_true h)))
      (outside _ _ fun v h => if_neg (mt of_decide_eq_true h))
  | times a b left right =>
    rw [Branch.fits, Bool.and_eq_true] at fits
    rw [Branch.variables_times] at distinct ⊢
    have ⟨ours, theirs, apart⟩ := List.nodup_append.1 distinct
    have ⟨⟨A, downA⟩, B, downB⟩ := And.intro (left fits.1 ours) (right fits.2 theirs)
    have ⟨inA, inB⟩ := And.intro (Branch.reads (size := c.size) T a i) (Branch.reads (size := c.size) T b i)
    have notA : Reads (· ∉ a.variables) _ := inB.mono fun v hb ha => apart v ha v hb rfl
    have notB : Reads (· ∉ b.variables) _ := inA.mono fun v ha hb => apart v ha v hb rfl
    refine ⟨sound.times A B (inA.independent notA), fun rest ψ found says outside e good => ?_⟩
    have outA : Reads (· ∉ a.variables) ψ := outside.mono fun _ => mt (List.mem_append_left _)
    have outB : Reads (· ∉ b.variables) ψ := outside.mono fun _ => mt (List.mem_append_right _)
    exact downA _ _ _ (sound.times B says (inB.independent outB)) (notA.times outA)
      (fun x => (e x).trans (sum_congr fun _ _ => Semiring.mul_assoc ..)) <|
      downB _ _ _ (sound.times A says (inA.independent outA)) (notB.times outB)
        (fun x => (e x).trans (sum_congr fun _ _ => by simp only [Branch.channels]; ac_rfl)) good
  | tensor t L below ih =>
    simp only [Branch.fits, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at fits
    rw [Branch.variables_tensor] at distinct ⊢
    have ⟨each, apart⟩ := nodup_flatMap distinct
    have ih j (mem : j ∈ L) := ih j (fits.2 j mem) (each j mem)
    have inside j := Branch.reads (size := c.size) T (below j) j
    have sent j (mem : j ∈ L) : Says j (((L.map fun j => (j, m.sweep (below j) j)).lookup j).elim (m.input j) (·.1))
        ((below j).channels c.size T j) := by
      rw [show List.lookup j _ = some (m.sweep (below j) j) by
        clear fits distinct each apart ih inside; induction L <;> grind]
      exact (ih j mem).1
    refine ⟨sound.through fits.1 sent (allIndependent (fun j _ => inside j) apart),
      fun rest ψ found says outside e good => ?_⟩
    -- The rest of the network is one more branch at the tensor.
    let φ j := if j = i then ψ else (below j).channels c.size T j
    let S j v := if j = i then v ∉ L.flatMap fun j => (below j).variables else v ∈ (below j).variables
    have other {j} (mem : j ∈ L) : j ≠ i := fun same => (List.nodup_cons.1 fits.1.1).1 (same ▸ mem)
    have reads j : Reads (S j) (φ j) := by
      by_cases same : j = i <;> simp only [S, φ, same, if_true, if_false]; exact outside; exact inside j
    have disjoint : ∀ j ∈ i :: L, ∀ k ∈ i :: L, ∀ v, S j v → S k v → j = k := by
      simp only [S, List.mem_flatMap]; clear reads S φ good e outside says sent inside ih each distinct fits; grind
    simp only [Messages.sweep, List.foldr_map]
    refine List.foldrRecOn (motive := fun found : List (AtEdge M) => ∀ s ∈ found, s.Factor c.size Says f) L _ good
      fun found good j mem => ?_
    have perm := List.perm_cons_erase (List.mem_cons_of_mem i mem)
    have others {k} (h : k ∈ (i :: L).erase j) := fits.1.1.mem_erase_iff.1 h
    refine (ih j mem).2 _ _ found
      (sound.through (φ := φ) ⟨perm.nodup fits.1.1, fun k h => perm.mem_iff.1 (fits.1.2 k h)⟩
      (fun k h => ?_) (allIndependent (fun k _ => reads k) fun k h l h' => disjoint k (others h).2 l (others h').2))
      (fun x y same => through_congr fun k h => reads k x y fun v own => same v fun hj =>
        (others h).1 (disjoint k (others h).2 j (.tail _ mem) v own (by simpa only [S, if_neg (other mem)])))
      (fun x => ?_) good
    · by_cases same : k = i <;> simp only [φ, same, if_true, if_false]
      · exact says
      · exact sent k ((List.mem_cons.1 (others h).2).resolve_left same)
    · have turned := dot_through (size := c.size) (T t) (φ · x) fits.1.1 mem
      rw [through_congr (L := L) (u' := fun j => (below j).channels c.size T j x) fun k h => by
        simp only [φ, if_neg (other h)]] at turned
      refine (e x).trans ((dot_comm ..).trans (.trans ?_ (turned.trans ?_))) <;>
        simp only [φ, if_true, if_neg (other mem), Branch.channels]

theorem Messages.Sound.run (sound : m.Sound c T Says) {p : Branch} (whole : p.IsWhole c)
    (reads : ∀ t, DependsOn (T t) (indicesAt c t)) (ones : ∀ σ, T none σ = 1) :
    ∀ s ∈ (m.run c p).2, s.Factor c.size Says fun x => sumOver c.size c.sizes.size fun σ =>
      (product c.tensors.size fun t => T (some t) σ) * product c.variables.size fun v => x v (σ (c.index v)) := by
  refine (sound.sweep _ p whole.1 ((whole.2.1 ▸ List.mergeSort_perm ..).nodup List.nodup_range)).2 _ _ _
    (sound.through (φ := fun _ x => x 0) ⟨by simp, nofun⟩ nofun fun x => ⟨x 0, nofun⟩) (fun _ _ _ => rfl) (fun x => ?_)
    nofun
  rw [whole.output reads ones, show c.size c.sizes.size = 1 by simp [Contraction.size]]
  simp only [dot, sum, Edges.through, sumOn, productOf, ones, Semiring.mul_one, Lean.Grind.AddCommMonoid.zero_add]

end Cac.Edges
