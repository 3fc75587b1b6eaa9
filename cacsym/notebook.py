"""How Jupyter shows networks and certificates.

Jupyter asks the object itself for its picture, but pictures are drawn in `cacsym.report`, far above
it. So the object looks here, and the root package, which every import passes, says who draws.
"""

from collections.abc import Callable

VIEWS: dict[str, Callable[..., str]] = {}
