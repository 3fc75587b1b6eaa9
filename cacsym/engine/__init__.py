"""How the provers compute: plan a contraction, ask its price, and run it; or sweep along a tree.

| Module | Job |
|---|---|
| `plan`, `elimination` | The order of a contraction, and the one loop that follows it |
| `lines` | A contraction for only some rows and columns of its result |
| `inner_products`, `probing` | Plans for two networks together; a network read by seeded probes |
| `linear`, `live`, `writing_out` | Exact products and ranks; live values; a whole tensor |
| `steps`, `placing` | A circuit with the notes of a proof; a partition placed on it |
| `floats`, `scaling` | Labelled arrays; a network's weights as floats that cannot overflow |
| `trees`, `edges`, `sweep` | A network without cycles; where it splits; messages up and down it |
| `upwards`, `masses` | Plans up a tree; contractions without signs, and their environments |
| `*_prices` | What the checker will spend |
"""
