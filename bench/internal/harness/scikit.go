package harness

import (
	_ "embed"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
)

//go:embed scikit.py
var scikitSource []byte

// Scikit is a running scikit-learn.
type Scikit struct{ *Python }

// About names the software that a [Scikit] runs.
type About struct{ Versions, BLAS string }

// A PeerFit is the peer's factorization, V ≈ WH, and the time of its call alone.
type PeerFit struct {
	W, H       Array
	Iterations int
	Seconds    float64
}

// StartScikit starts scikit-learn.
func (p Peers) StartScikit() (Scikit, error) {
	python, err := p.StartPython(scikitSource)
	return Scikit{python}, err
}

// About returns the versions, and the BLAS with its kernel and threads.
func (s Scikit) About() (about About, err error) {
	err = s.Call("about", nil, &about)
	return about, err
}

// Iterate runs exactly that many iterations from w and h: of solver "mu" for
// [nmf.MU] or a loss other than Frobenius, and otherwise of "cd".
func (s Scikit) Iterate(v, w, h mat.Matrix, loss nmf.Loss, solver nmf.Solver, iterations int) (PeerFit, error) {
	return s.run("fit", fromStart(v, w, h, loss, solver, iterations))
}

// Trace is [Scikit.Iterate] that keeps every iteration's factors for
// [Scikit.State]. It returns the time so far after 0, 1, 2... iterations.
func (s Scikit) Trace(v, w, h mat.Matrix, loss nmf.Loss, solver nmf.Solver, iterations int) (seconds []float64, err error) {
	err = s.Call("trace", fromStart(v, w, h, loss, solver, iterations), &seconds)
	return seconds, err
}

// State returns the factors of the last [Scikit.Trace] after that many iterations.
func (s Scikit) State(iterations int) (PeerFit, error) {
	return s.run("state", Args{"iterations": iterations})
}

// Limit sets the number of threads of later calls.
func (s Scikit) Limit(threads int) error { return s.Call("limit", Args{"threads": threads}, new(any)) }

func fromStart(v, w, h mat.Matrix, loss nmf.Loss, solver nmf.Solver, iterations int) Args {
	_, rank := w.Dims()
	custom := settings(rank, loss)
	custom["init"], custom["tol"], custom["max_iter"] = "custom", 0, iterations
	if solver == nmf.MU {
		custom["solver"] = "mu"
	}
	return Args{"v": v, "w": w, "h": h, "settings": custom}
}

// Fit runs NMF with its defaults.
func (s Scikit) Fit(v mat.Matrix, rank int, loss nmf.Loss) (PeerFit, error) {
	return s.run("fit", Args{"v": v, "settings": settings(rank, loss)})
}

// Transform runs NMF.transform, with its defaults, on the columns of v.
func (s Scikit) Transform(v, w mat.Matrix, loss nmf.Loss) (PeerFit, error) {
	_, rank := w.Dims()
	return s.run("transform", Args{"v": v, "w": w, "settings": settings(rank, loss)})
}

// MiniBatch runs MiniBatchNMF, with its defaults, on batches of the columns of v.
func (s Scikit) MiniBatch(v mat.Matrix, rank int, loss nmf.Loss) (PeerFit, error) {
	defaults := settings(rank, loss)
	delete(defaults, "solver")
	return s.run("minibatch", Args{"v": v, "settings": defaults})
}

func (s Scikit) run(function string, args Args) (fit PeerFit, err error) {
	err = s.Call(function, args, &fit)
	return fit, err
}

// settings returns the least that scikit-learn must be told.
func settings(rank int, loss nmf.Loss) Args {
	args := Args{"n_components": rank, "beta_loss": loss.Beta(), "random_state": 0}
	if loss != nmf.Frobenius {
		args["solver"] = "mu"
	}
	return args
}
