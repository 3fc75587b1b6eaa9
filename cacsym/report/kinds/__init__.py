"""One module for each kind of certificate, under its name in `cacsym.kinds.KINDS`.

Each has two functions of the typed certificate: `claim`, and `sections`, which gives what stands
between the claim and the proof. `findings` may give a first section, from the checker's enclosures,
and `TRUSTED` may list what this kind alone trusts. Every sentence must be true when read alone.
"""

EXACTLY = "The bound is about computing the function exactly, not about approximating it."
WITNESS = (
    "The witness is one choice of weights at which the rank reaches the lower bound. A minor that "
    "is not 0 there is a nonzero polynomial in the weights, so almost no weights make it 0."
)
ARB = "Arb's ball arithmetic, in python-flint."
