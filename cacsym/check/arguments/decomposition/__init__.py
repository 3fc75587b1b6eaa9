"""The rules `decomposition` and `matrix`: widths that suffice, from the entries themselves."""
