import Cac.Algebra.Numbers
import Cac.Evidence
import Cac.Refusal
/-! # A claim must state the very number that its evidence gives, however it spells it -/
namespace Cac
variable {bound : Powers}

def Powers.text (x : Powers) : String :=
  if x.isEmpty then "1" else "*".intercalate (x.map fun (b, e) => if e = 1 then s!"{b}" else s!"{b}^{e}")

def requireNumber (field : String) (claimed : Number) (bound : Powers) : Check Unit :=
  require (claimed.equals bound) s!"{field}: the evidence gives {bound.text}"

theorem requireNumber_sound {field : String} {claimed : Number} (h : requireNumber field claimed bound = .ok ()) :
    claimed.value = bound.value :=
  Number.equals_sound (require_ok.1 h)

def AtMost.require {Rule : Type} (most : AtMost Rule) (field : String) (atLeast : Number) (bound : Powers) :
    Check Unit := do
  requireNumber field most.number bound
  Cac.require (most.exact = atLeast.equals bound) s!"exact: expected {!most.exact}"

theorem AtMost.require_sound {Rule : Type} {most : AtMost Rule} {field : String} {atLeast : Number}
    (h : most.require field atLeast bound = .ok ()) : ∀ n ∈ most.numbers atLeast, n.value = bound.value := by
  unfold AtMost.require at h; accepted h
  have stated := requireNumber_sound h.1
  unfold numbers; split
  next exact => simpa [stated] using Number.equals_sound (h.2 ▸ exact)
  · simpa using stated

end Cac
