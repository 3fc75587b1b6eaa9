"""The three ways in which a `RationalMatrix` holds its numerators. Nothing else imports them.

Each is a matrix of integers with the same methods, which `RationalMatrix` documents.
"""
