package community

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/nmf/nmf/internal/kmeans"
	"github.com/nmf/nmf/kernels"
)

const (
	// Refinement ends when a round gains less modularity than enoughGain.
	enoughGain = 1e-4
	maxRounds  = 20

	// rounding is the share of a node's degree below which a gain is noise.
	rounding = 1e-10
)

// A refiner raises the modularity by moving nodes and then ever larger clusters
// between communities, after Traag, Waltman and van Eck (2019).
type refiner struct {
	ctx    context.Context
	random *rand.Rand
	groups int // the number of communities to keep, or 0 to let it change
	tally
}

// refine improves labels in place, and returns their modularity.
func (r *refiner) refine(l *level, labels []int32) float64 {
	r.tally = newTally(l.size())
	if r.groups > 0 {
		r.fill(l, labels)
	}
	q := l.modularity(labels)
	for range maxRounds {
		r.round(l, labels)
		before := q
		if q = l.modularity(labels); q-before < enoughGain {
			break
		}
	}
	return q
}

func (r *refiner) round(l *level, labels []int32) {
	kmeans.Renumber(labels)
	r.move(l, labels)
	if r.ctx.Err() != nil {
		return
	}
	clusters := r.cluster(l, labels)
	count := kmeans.Renumber(clusters)
	if count == l.size() {
		return
	}
	coarse := make([]int32, count)
	for i, cluster := range clusters {
		coarse[cluster] = labels[i]
	}
	r.round(r.contract(l, clusters, count), coarse)
	for i, cluster := range clusters {
		labels[i] = coarse[cluster]
	}
}

// fill gives each empty community the node that loses least by being alone.
func (r *refiner) fill(l *level, labels []int32) {
	used := kmeans.Renumber(labels)
	if used == r.groups {
		return
	}
	totals, sizes := l.totals(labels, r.groups)
	losses := make([]float64, l.size())
	for i, d := range l.degrees {
		others, _ := l.linkWithin(labels, i)
		losses[i] = others - d.chance(totals[labels[i]]) + d.chance(d)
	}
	order := upTo(l.size())
	slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(losses[i], losses[j]) })
	for _, i := range order {
		if used < r.groups && sizes[labels[i]] > 1 {
			sizes[labels[i]]--
			labels[i] = int32(used)
			used++
		}
	}
}

// move gives nodes to the neighbouring communities that gain most by them, and
// visits a node again when a neighbour has moved.
func (r *refiner) move(l *level, labels []int32) {
	n := l.size()
	totals, sizes := l.totals(labels, n)
	var unused []int32
	for c, size := range sizes {
		if size == 0 && r.groups == 0 {
			unused = append(unused, int32(c))
		}
	}
	queue, settled := r.shuffled(n), make([]bool, n)
	for visits := 0; len(queue) > 0 && (visits%4096 != 0 || r.ctx.Err() == nil); visits++ {
		i := queue[0]
		queue, settled[i] = queue[1:], true
		from, d := labels[i], l.degrees[i]
		if r.groups > 0 && sizes[from] == 1 {
			continue
		}
		r.gather(l, labels, i)
		to, best := from, r.link[from]-d.chance(totals[from])+d.chance(d)+rounding*(d.out+d.in)
		for _, c := range r.touched {
			if gain := r.link[c] - d.chance(totals[c]); gain > best && c != from {
				to, best = c, gain
			}
		}
		r.release()
		if last := len(unused) - 1; best < 0 && last >= 0 && sizes[from] > 1 {
			to, unused = unused[last], unused[:last]
		}
		if to == from {
			continue
		}
		totals[from].add(d, -1)
		totals[to].add(d, 1)
		labels[i], sizes[from], sizes[to] = to, sizes[from]-1, sizes[to]+1
		if sizes[from] == 0 {
			unused, totals[from] = append(unused, from), degree{}
		}
		neighbours, _ := l.links.Row(int(i))
		for _, j := range neighbours {
			if settled[j] && labels[j] != to {
				queue, settled[j] = append(queue, j), false
			}
		}
	}
}

// cluster cuts each community into well-linked clusters: each node that is
// still alone joins the cluster of its own community that gains most by it.
func (r *refiner) cluster(l *level, labels []int32) []int32 {
	clusters, totals, joined := upTo(l.size()), slices.Clone(l.degrees), make([]bool, l.size())
	for _, i := range r.shuffled(l.size()) {
		if joined[i] {
			continue
		}
		r.gather(l, clusters, i)
		to, best, d := i, 0.0, l.degrees[i]
		for _, c := range r.touched { // a cluster has the number of its first node
			if gain := r.link[c] - d.chance(totals[c]); gain > best && labels[c] == labels[i] {
				to, best = c, gain
			}
		}
		r.release()
		if to != i {
			clusters[i], joined[to] = to, true
			totals[to].add(d, 1)
		}
	}
	return clusters
}

// contract returns the level whose nodes are the clusters. It leaves out loops,
// which no move changes.
func (r *refiner) contract(l *level, clusters []int32, count int) *level {
	degrees, _ := l.totals(clusters, count)
	first, next := make([]int32, count), make([]int32, l.size()) // lists of members, counted from 1
	for i, cluster := range slices.Backward(clusters) {
		first[cluster], next[i] = int32(i+1), first[cluster]
	}
	room := int(min(float64(len(l.links.Index)), float64(count)*float64(count)))
	links := kernels.CSR[float64]{Rows: count, Cols: count, Ptr: make([]int, count+1),
		Index: make([]int32, 0, room), Values: make([]float64, 0, room)}
	for cluster, member := range first {
		for ; member > 0; member = next[member-1] {
			r.gather(l, clusters, member-1)
		}
		for _, c := range r.touched {
			if int(c) != cluster {
				links.Index, links.Values = append(links.Index, c), append(links.Values, r.link[c])
			}
		}
		r.release()
		links.Ptr[cluster+1] = len(links.Index)
	}
	return &level{links, degrees}
}

// upTo returns 0 to n-1.
func upTo(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

func (r *refiner) shuffled(n int) []int32 {
	order := upTo(n)
	r.random.Shuffle(n, func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order
}
