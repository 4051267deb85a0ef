package agreement

import (
	"fmt"
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matrix"
)

func TestTextbookSolversAgreeWithScikit(t *testing.T) {
	if os.Getenv("NMF_PEERS") == "" {
		t.Skip("NMF_PEERS is not set")
	}
	scikit, err := harness.Peers{Dir: os.Getenv("NMF_PEERS")}.StartScikit()
	if err != nil {
		t.Fatal(err)
	}
	defer scikit.Close()
	counts, err := reference.Counts(reference.Rand(1), 150, 120, 5, 9000)
	if err != nil {
		t.Fatal(err)
	}
	inputs := map[string]mat.Matrix{
		"tall":              reference.LowRank(reference.Rand(1), 700, 90, 9, 0.2),
		"wide":              reference.LowRank(reference.Rand(2), 61, 450, 9, 0.2),
		"sparse":            counts,
		"sparse by columns": counts.T(),
	}
	for _, c := range []struct {
		solver    nmf.Solver
		beta      float64
		tolerance float64
	}{
		{nmf.HALS, 2, 1e-8}, {nmf.MU, 2, 1e-8},
		{nmf.MU, 0, 1e-6}, {nmf.MU, 0.5, 1e-6}, {nmf.MU, 1, 1e-6}, {nmf.MU, 1.5, 1e-6}, {nmf.MU, 3, 1e-6},
	} {
		for name, v := range inputs {
			if matrix.IsSparse(v) && c.beta != 1 && c.beta != 2 {
				continue
			}
			t.Run(fmt.Sprintf("%v,%v,%s", c.solver, c.beta, name), func(t *testing.T) {
				w, h := reference.Start(v, 7, 1)
				opts := nmf.Options{Solver: c.solver, Loss: nmf.Beta(c.beta), W0: w, H0: h, MaxIter: 20, Tol: nmf.NoTol}
				ours, err := nmf.Fit(t.Context(), v, 7, opts)
				if err != nil {
					t.Fatal(err)
				}
				peer, err := scikit.Iterate(v, w, h, opts.Loss, c.solver, opts.MaxIter)
				if err != nil {
					t.Fatal(err)
				}
				peerW, peerH := unitColumns(peer.W.Matrix, peer.H.Matrix)
				inW, inH := reference.Distance(ours.W, peerW), reference.Distance(ours.H, peerH)
				t.Logf("W differs by %.2g and H by %.2g", inW, inH)
				if !(max(inW, inH) <= c.tolerance) {
					t.Errorf("want at most %g", c.tolerance)
				}
			})
		}
	}
}

// unitColumns scales the factors as ours are, with columns of length 1 in W.
func unitColumns(w, h mat.Matrix) (mat.Matrix, mat.Matrix) {
	scaledW, scaledH := mat.DenseCopyOf(w), mat.DenseCopyOf(h)
	length := func(k int) float64 { return floats.Norm(mat.Col(nil, k, w), 2) }
	scaledW.Apply(func(_, k int, x float64) float64 { return x / length(k) }, scaledW)
	scaledH.Apply(func(k, _ int, x float64) float64 { return x * length(k) }, scaledH)
	return scaledW, scaledH
}
