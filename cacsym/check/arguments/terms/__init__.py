"""The rules `terms` and `entries`: a shallow network that suffices, by counting rank-one terms."""
