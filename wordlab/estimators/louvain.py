"""The Louvain method (Blondel et al., 2008), which finds the communities of a weighted graph."""

import numpy as np
from scipy.sparse import csr_matrix

from wordlab.estimators.groups import members_of, renumbered
from wordlab.runtime.compiled import kernel

MOST_PASSES = 30
# A pass that moves no more than this share of the nodes is the last.
SETTLED = 0.002


def louvain(links: csr_matrix, resolution: float, seed: int) -> np.ndarray:
    """Each node's community, in a symmetric graph. A higher `resolution` gives more and smaller communities."""
    chance, penalty = np.random.default_rng(seed), resolution / (links.sum(dtype=float) or 1)
    communities, graph = np.arange(links.shape[0]), links
    while True:
        joined = _improved(graph, np.arange(graph.shape[0]), penalty, chance)
        communities = joined[communities]
        if joined.max() + 1 == len(joined):
            # Whole communities have moved since the first round, so some single nodes are now better off elsewhere.
            return _improved(links, communities, penalty, chance)
        members = members_of(joined)
        graph = csr_matrix(members.T @ (graph @ members))


def _improved(graph: csr_matrix, communities: np.ndarray, penalty: float, chance: np.random.Generator) -> np.ndarray:
    degrees = np.asarray(graph.sum(axis=1, dtype=float)).ravel()
    arrays = graph.indptr.astype(np.int64), graph.indices.astype(np.uint32), graph.data.astype(np.float32, copy=False)
    moved = communities.astype(np.uint32)
    _move_nodes(*arrays, degrees, penalty, chance.permutation(len(moved)), moved)
    return renumbered(moved)


@kernel
def _move_nodes(
    starts: np.ndarray,
    others: np.ndarray,
    weights: np.ndarray,
    degrees: np.ndarray,
    penalty: float,
    order: np.ndarray,
    communities: np.ndarray,
) -> None:
    """Move each node in turn to the neighbouring community where it adds most to the modularity."""
    volumes, pull = np.zeros(len(order)), np.zeros(len(order))
    for node in order:
        volumes[communities[node]] += degrees[node]
    for _ in range(MOST_PASSES):
        moves = 0
        for node in order:
            home, cost = communities[node], penalty * degrees[node]
            volumes[home] -= degrees[node]
            for link in range(starts[node], starts[node + 1]):
                if others[link] != node:
                    pull[communities[others[link]]] += weights[link]
            best, best_gain = home, pull[home] - cost * volumes[home] + 1e-12
            for link in range(starts[node], starts[node + 1]):
                community = communities[others[link]]
                gain = pull[community] - cost * volumes[community]
                if pull[community] > 0 and gain > best_gain:
                    best, best_gain = community, gain
                pull[community] = 0
            communities[node] = best
            volumes[best] += degrees[node]
            moves += best != home
        if moves <= SETTLED * len(order):
            break
