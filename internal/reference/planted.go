package reference

import (
	"math/rand/v2"

	"github.com/nmf/nmf/matrix"
)

// Planted returns the symmetric weights of a random network with the given
// number of different edges, and each node's community. Communities are equal
// in size, and the share mixing of the edges lies between them.
func Planted(rng *rand.Rand, nodes, communities, edges int, mixing float64) (*matrix.Sparse[float64], []int, error) {
	labels, members := make([]int, nodes), make([][]int32, communities)
	for k, node := range rng.Perm(nodes) {
		labels[node] = k % communities
		members[labels[node]] = append(members[labels[node]], int32(node))
	}
	var from, to []int32
	var weights []float64
	for seen := make(map[[2]int32]bool, edges); len(seen) < edges; {
		i := int32(rng.IntN(nodes))
		c := labels[i]
		if rng.Float64() < mixing {
			c = (c + 1 + rng.IntN(communities-1)) % communities
		}
		j := members[c][rng.IntN(len(members[c]))]
		if pair := [2]int32{min(i, j), max(i, j)}; i != j && !seen[pair] {
			seen[pair] = true
			from, to, weights = append(from, i, j), append(to, j, i), append(weights, 1, 1)
		}
	}
	b, err := matrix.NewCOO(nodes, nodes, from, to, weights)
	return b, labels, err
}
