"""A network as nodes and links, so that one viewer can draw every genome."""

from collections.abc import Sequence

import attrs


@attrs.frozen
class Graph:
    """Node 0 is the bias. Then come the role's inputs, its outputs, and the hidden nodes."""

    hidden: int
    links: Sequence[tuple[int, int, float]]
    """Each link's source, target and weight."""
