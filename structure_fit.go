package nmf

import (
	"context"
	"math"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/hals"
	"github.com/nmf/nmf/solvers/mu"
	"github.com/nmf/nmf/solvers/neighbors"
	"github.com/nmf/nmf/solvers/start"
	"github.com/nmf/nmf/solvers/structured"
)

// structureData is what the restarts of a structured fit share.
type structureData[T kernels.Float] struct {
	smoothing structured.Smoothing[T]
	variance  *structured.Variance[T]
}

// prepareStructure builds the graph, or measures the variance.
func (j *job[T]) prepareStructure(ctx context.Context, m pass.Machine[T]) (err error) {
	s := j.Structure
	switch {
	case s.Kind != Plain && !j.data.Complete():
		return errorf(ErrOption, "the %v model does not take missing entries, and V has %d", s.Kind, j.data.Missing())
	case s.Kind == SparsePCA && j.data.Max > 0:
		j.variance = structured.NewVariance(ctx, m, j.data)
	case s.Kind == Gibbs:
		j.smoothing = structured.Smoothing[T]{
			Side: pass.W, Links: structured.Grid[T](s.Height, s.Width),
			Strength: s.Smoothness, Distant: s.Sparsity / float64(j.data.Len[pass.W]),
		}
	case s.Kind.linked():
		j.smoothing, err = j.sampleSmoothing(ctx, m)
	}
	return err
}

func (j *job[T]) sampleSmoothing(ctx context.Context, m pass.Machine[T]) (s structured.Smoothing[T], err error) {
	s.Side, s.Strength = pass.H, j.Structure.Smoothness
	unit := 1.0 // of the weights of the links
	if j.Structure.Links != nil {
		s.Links, unit, err = readLinks[T](j.Structure.Links, j.data.Len[pass.H])
	} else {
		count := min(j.Structure.Neighbors, j.data.Len[pass.H])
		bytes := float64(j.data.Len[pass.H]) * float64(count) * float64(16*m.Pool.Threads()+64)
		if err = fits(bytes, "a graph of %d neighbors for each sample", count); err == nil {
			s.Links, err = neighbors.Nearest(ctx, m, j.data, count)
		}
	}
	for k := 0; k < j.rank && j.RawPenalties; k++ {
		rate := Penalty{unit, unit}.converted(j.units.factor(pass.H, k), j.units.term())
		if j.Loss == Frobenius {
			rate.L1 = rate.L2
		}
		s.Raw = append(s.Raw, rate.L1)
	}
	return s, err
}

// fitStructured runs one restart from the start in p.
func (j *job[T]) fitStructured(ctx context.Context, p *solvers.Problem[T], limits solvers.Limits) (*Model, error) {
	if j.multiplicative() {
		for _, x := range p.X {
			start.FillZeros(p.Machine, x, start.Level(j.data)/100)
		}
	}
	if j.Structure.Kind.refits() {
		limits.Exact = 0
	}
	result := solvers.Run(ctx, j.structuredMethod(p), limits)
	if result.Stop != StopCancelled && !isFinite(result.Objective) {
		return nil, j.overflow()
	}
	objective, penalty := result.Objective, 0.0
	if result.Objective = math.NaN(); j.Structure.Kind.refits() {
		j.refitH(ctx, p)
	} else {
		// As rates, the penalty goes on to bind new data.
		penalty, p.Penalty.Rates[j.smoothing.Side.Other()] = j.smoothing.Charge(p, j.Loss == KL)
	}
	model, err := j.finish(p, result)
	if err != nil {
		return nil, err
	}
	model.Report.Objective = model.Report.Loss + j.units.loss(penalty)
	if j.Structure.Kind.refits() && isFinite(objective) {
		model.Report.Objective = j.units.loss(objective)
	}
	if !isFinite(model.Report.Objective) {
		return nil, j.overflow()
	}
	return model, nil
}

func (j *job[T]) structuredMethod(p *solvers.Problem[T]) solvers.Method {
	s, momentum := j.Structure, j.Solver == Auto
	switch s.Kind {
	case Local:
		// Its objective has the units of V, whatever the loss.
		return structured.NewLocal(p, math.Exp2(float64(2*j.units.root)-j.units.term()), momentum)
	case Locality:
		return structured.NewLocality(p, j.smoothing, momentum)
	case SparsePCA:
		return structured.NewSparsePCA(p, j.variance, s.Orthogonality, s.Sparsity)
	}
	return structured.NewSmooth(p, j.smoothing, momentum)
}

// refitH fits H to W under the loss, as [Model.Transform] would. Once ctx has
// ended it still makes a rough fit, as the method's own H is of no use.
func (j *job[T]) refitH(ctx context.Context, p *solvers.Problem[T]) {
	partner := *p
	partner.Frozen[pass.W], partner.Accuracy = solvers.NewFrozen(p.X[pass.W].Clone(), j.rank), DefaultTransformTol/10
	var method solvers.Method
	if j.Loss == Frobenius {
		p.X[pass.H].Clear()
		method = hals.NewExtrapolated(&partner, j.exact())
	} else {
		method = mu.NewMomentum(&partner, j.Loss.Beta())
	}
	limits := solvers.Limits{MaxIter: DefaultMaxIter, Tol: DefaultTransformTol, Exact: j.exact()}
	if ctx.Err() != nil {
		limits.MaxIter = partnerIterations
	}
	solvers.Run(context.WithoutCancel(ctx), method, limits)
}
