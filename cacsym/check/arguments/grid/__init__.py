"""The width bound for weights on a finite grid."""
