package rank

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/nmf/nmf/kernels"
)

// treeSamples is the most samples that a tree is built on.
const treeSamples = 1000

// groupings holds the group of each sample in each restart.
type groupings struct {
	groups int
	labels [][]uint16
}

// dispersion returns the mean of (2C - 1)² over the consensus matrix C, without
// forming it. For R restarts, ΣC is the mean over them of the pairs that share a
// group, and ΣC² the mean over the R² pairs of them of those that do in both.
func (g groupings) dispersion() float64 {
	cells := make([]int32, g.groups*g.groups)
	together := func(a, b []uint16) (pairs float64) {
		for j := range a {
			cells[int(a[j])*g.groups+int(b[j])]++
		}
		for j := range a {
			cell := &cells[int(a[j])*g.groups+int(b[j])]
			if *cell > 0 {
				pairs, *cell = pairs+float64(*cell)*float64(*cell), 0
			}
		}
		return pairs
	}
	var sum, squares float64
	for i, a := range g.labels {
		own := together(a, a)
		sum, squares = sum+own, squares+own
		for _, b := range g.labels[:i] {
			squares += 2 * together(a, b)
		}
	}
	restarts, n := float64(len(g.labels)), float64(len(g.labels[0]))
	return 1 + 4*(squares/restarts-sum)/restarts/(n*n)
}

// distances returns the number of restarts that part each pair of samples.
func (g groupings) distances(seed uint64) kernels.Mat[float64] {
	samples := span(0, len(g.labels[0])-1)
	if len(samples) > treeSamples {
		samples = rand.New(rand.NewPCG(seed, 0)).Perm(len(samples))[:treeSamples]
	}
	n := len(samples)
	apart, members := kernels.NewMat[float64](n, n), make([][]int, g.groups)
	for i := range n {
		floats.AddConst(float64(len(g.labels)), apart.Row(i))
	}
	for _, labels := range g.labels {
		for k := range members {
			members[k] = members[k][:0]
		}
		for i, sample := range samples {
			members[labels[sample]] = append(members[labels[sample]], i)
		}
		for i, sample := range samples {
			row := apart.Row(i)
			for _, j := range members[labels[sample]] {
				row[j]--
			}
		}
	}
	return apart
}

// cophenetic returns the correlation, over the pairs of points, between their
// distance and the height at which average linkage joins them. It overwrites d.
// Each height is the mean of the distances that it stands for, so this is the
// ratio of their standard deviations.
func cophenetic(d kernels.Mat[float64]) float64 {
	n := d.Rows
	mean, variation := 0.0, 0.0
	for i := range n {
		mean += floats.Sum(d.Row(i)[:i])
	}
	mean /= float64(n*(n-1)) / 2
	for i := range n {
		for _, distance := range d.Row(i)[:i] {
			variation += (distance - mean) * (distance - mean)
		}
	}
	if variation == 0 {
		return 1
	}
	explained := 0.0
	link(d, func(height, pairs float64) { explained += pairs * (height - mean) * (height - mean) })
	return min(1, math.Sqrt(explained/variation))
}

// link joins the points by average linkage, and calls join with the height of
// each join and the pairs of points that it brings together. It follows a chain
// of nearest neighbours until two are each other's, which takes O(n²) in all.
func link(d kernels.Mat[float64], join func(height, pairs float64)) {
	n, far := d.Rows, math.Inf(1)
	sizes := make([]float64, n)
	for i := range n {
		sizes[i], d.Row(i)[i] = 1, far
	}
	chain := []int{0} // a join keeps the earlier of the two, so 0 always stays
	for left := n; left > 1; {
		last := chain[len(chain)-1]
		nearest := floats.MinIdx(d.Row(last))
		if len(chain) == 1 || d.Row(last)[nearest] < d.Row(last)[chain[len(chain)-2]] {
			chain = append(chain, nearest)
			continue
		}
		kept := chain[len(chain)-2]
		join(d.Row(last)[kept], sizes[last]*sizes[kept])
		row, total := d.Row(kept), sizes[kept]+sizes[last]
		for j, distance := range d.Row(last) {
			// Rounding must not take the mean below both, or the chain could loop.
			row[j] = max((sizes[kept]*row[j]+sizes[last]*distance)/total, min(row[j], distance))
			d.Row(j)[kept], d.Row(j)[last] = row[j], far
		}
		sizes[kept], chain, left = total, chain[:max(1, len(chain)-2)], left-1
	}
}
