import Cac.Edges.Check
import Cac.Grid.Check
import Cac.Rivals.Check
/-! # The theorems rest on Lean's three standard axioms, and the build fails if that changes -/

/-- info: 'Cac.check_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Cac.check_sound

/-- info: 'Cac.checkTensors_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Cac.checkTensors_sound

/-- info: 'Cac.checkGrid_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Cac.checkGrid_sound

/-- info: 'Cac.checkRival_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Cac.checkRival_sound

/-- info: 'Cac.checkEdges_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Cac.checkEdges_sound
