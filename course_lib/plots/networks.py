"""Where to put a network's nodes on the page."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

from course_lib.reduction.pca import pca
from course_lib.validation import Floats, random_generator


def spring_layout(links: sparse.csr_array, n_rounds: int = 60) -> Floats:
    """(N, 2) places at which linked nodes are close (Fruchterman and Reingold, 1991).

    Links pull like springs, and nodes repel. The network must be connected.
    """
    n_nodes = links.shape[0]
    rng = random_generator(0)
    # A start from the hops to a few nodes is already untangled, and leaves little to chance.
    hops = shortest_path(links, unweighted=True, indices=rng.permutation(n_nodes)[:60]).T
    start = pca(hops - hops.mean(axis=1, keepdims=True), 2).scores
    places = (start / start.std() + rng.normal(0, 0.05, start.shape)) @ [1, 1j]  # x + iy
    degrees = links.sum(axis=1)
    for stride in np.geomspace(0.3, 0.01, n_rounds):
        # A sample of the nodes repels, busy ones more, which keeps the hubs from piling up.
        others = rng.choice(n_nodes, 150, p=degrees / degrees.sum())
        gaps = places[:, None] - places[others]
        push = (gaps / (gaps.real**2 + gaps.imag**2 + 1e-2)).mean(axis=1)
        pull = links @ places / degrees - places
        force = pull + 0.5 * push
        places += force * np.minimum(1, stride / (abs(force) + 1e-12))
    return pca(np.column_stack([places.real, places.imag]), 2).scores
