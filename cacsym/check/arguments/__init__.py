"""One folder for each argument: its evidence and reader, its rule, and its lemmas' wording.

A reader turns untrusted JSON into typed values, and refuses what is ill-formed. A rule takes those
values and earlier facts, tests its lemma's hypotheses, and returns the conclusion as a fact.
docs/theory.md proves each lemma under its name, and `core/table.py` says where each rule applies.
"""
