package nmf

import (
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// A Report tells how a fit went. Its figures are those of the returned factors.
type Report struct {
	// Iterations is the number run, and Stop the reason that there were no more.
	Iterations int  `json:"iterations"`
	Stop       Stop `json:"stop"`

	// Converged is false if the iteration limit or a cancellation ended the fit.
	Converged bool `json:"converged"`

	// Loss is the weighted loss over the observed entries. Objective adds the penalties.
	Loss      float64 `json:"loss"`
	Objective float64 `json:"objective"`

	// RelativeError is ‖V − WH‖/‖V‖ over the observed entries, under their
	// weights. It is 0 if V is.
	RelativeError float64 `json:"relative_error"`

	// Q is the weighted sum of squared residuals of a fit with weights or
	// uncertainties. ExpectedQ is what right uncertainties would give: the
	// number of observed entries less that of free entries in W and H.
	Q         float64 `json:"q,omitempty"`
	ExpectedQ float64 `json:"expected_q,omitempty"`

	// MissingEntries counts the entries of V that were left out.
	MissingEntries int64 `json:"missing_entries"`

	// Shares gives each component's part of the sum of WH.
	Shares []float64 `json:"shares"`

	// Spare lists the components that add nothing: they are zero, or a
	// multiple of an earlier one. A lower rank would fit as well.
	Spare []int `json:"spare,omitempty"`

	// Warnings describes whatever may make the result other than expected.
	Warnings []string `json:"warnings,omitempty"`

	// The settings that were used. Init is InitAuto for given factors, and
	// Restart is the number, from 0, of the fit that was returned.
	Solver    Solver          `json:"solver"`
	Init      Init            `json:"init"`
	Restart   int             `json:"restart"`
	Precision int             `json:"precision"`
	Backend   kernels.Backend `json:"backend"`

	// Seconds is the time of the whole call, checks and set-up included.
	Seconds float64 `json:"seconds"`

	// Trace has a point for each iteration. The fast solvers can step uphill,
	// and return the factors of the lowest point.
	Trace []TracePoint `json:"trace"`
}

// A TracePoint gives the objective after an iteration, and the time since the
// call began. In JSON it is the array [iteration, seconds, objective].
type TracePoint = solvers.Point

// Progress is the state of a running fit.
type Progress struct {
	TracePoint
	Restart int // from 0
}

// Stop is the reason that a fit ended.
type Stop = solvers.Stop

const (
	StopTolerance = solvers.Tolerance // the objective had ceased to fall
	StopExact     = solvers.Exact     // WH equals V to rounding
	StopMaxIter   = solvers.MaxIter   // the iteration limit was reached
	StopCancelled = solvers.Cancelled // the context ended
	StopDirect    = solvers.Direct    // the method has no iterations
)
