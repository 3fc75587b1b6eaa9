"""The rule `evaluation`: a circuit's rank at known weights, computed along its tree."""
