"""The AFP's own chain of lemmas, for the paper's models against a shallow network."""
