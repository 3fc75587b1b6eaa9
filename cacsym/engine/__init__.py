"""How the provers compute: plan a contraction, ask its price, and run it; or sweep along a tree.

| Module | Job |
|---|---|
| `plan`, `elimination` | The order of a contraction, and the one loop that follows it |
| `lines` | A contraction for only some rows and columns of its result |
| `floats`, `scaling` | Labelled arrays; a network's weights as floats that cannot overflow |
| `trees`, `edges`, `sweep` | A network without cycles; where it splits; messages up and down it |
| `upwards`, `masses` | Plans up a tree; contractions without signs, and their environments |
| `exact_prices`, `ball_prices`, `gram_prices`, `mass_prices` | What the checker will spend |
"""
