"""NetworkX's Louvain method, as a peer of the search for communities."""

from typing import Any

import bridge
import networkx as nx


def louvain(weights: Any, directed: bool, seed: int) -> dict[str, Any]:
    """Return each node's community, and the seconds of the search alone."""
    kind = nx.DiGraph if directed else nx.Graph
    graph = nx.from_scipy_sparse_array(weights, create_using=kind)
    groups, seconds = bridge.timed(
        lambda: nx.community.louvain_communities(graph, seed=seed)
    )
    labels = {node: k for k, group in enumerate(groups) for node in group}
    return {
        "labels": [labels[node] for node in range(len(graph))],
        "modularity": nx.community.modularity(graph, groups),
        "seconds": seconds,
    }


bridge.serve(louvain)
