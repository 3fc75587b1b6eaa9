import Cac.Check
/-! # The theorem rests on Lean's three standard axioms, and the build fails if that changes -/

/-- info: 'Cac.check_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Cac.check_sound
