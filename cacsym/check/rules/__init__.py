"""Stage two: the rules, each in a file named after its lemma in docs/theory.md.

A rule takes typed values and earlier facts, tests its lemma's hypotheses, and returns the
conclusion as a fact. It sees no JSON, counts no cost, and words nothing.
"""
