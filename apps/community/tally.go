package community

// A tally sums links by the label of the node that they lead to.
type tally struct {
	link    []float64 // by label
	touched []int32   // the labels with a link
}

func newTally(labels int) tally { return tally{make([]float64, labels), make([]int32, 0, labels+1)} }

// gather adds the links of node i, but for its loop, to those of their labels.
func (t *tally) gather(l *level, labels []int32, i int32) {
	index, values := l.links.Row(int(i))
	link, touched, end := t.link, t.touched[:cap(t.touched)], len(t.touched)
	for e, j := range index {
		if j == i {
			continue
		}
		c := labels[j]
		touched[end] = c // always written, as a branch here would be mispredicted
		if link[c] == 0 {
			end++
		}
		link[c] += values[e]
	}
	t.touched = touched[:end]
}

// release clears what was gathered.
func (t *tally) release() {
	for _, c := range t.touched {
		t.link[c] = 0
	}
	t.touched = t.touched[:0]
}
