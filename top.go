package nmf

import (
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/top"
)

// TopFeatures returns the rows of W that best describe a component, best first:
// up to n of them, by their weight in it. It panics if there is no such component.
func (m *Model) TopFeatures(component, n int) []int {
	return top.Positive(mat.Col(nil, component, m.W), n)
}
