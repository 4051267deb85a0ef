package nmf

import (
	"context"
	"math"
	"slices"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/start"
	"github.com/nmf/nmf/solvers/svd"
)

var (
	// roughSVD serves the default start, which the first iterations reshape anyway.
	roughSVD = svd.Effort{Extra: 4, Rounds: 3}
	// closeSVD serves a start that was asked for by name.
	closeSVD = svd.Effort{Extra: 10, Rounds: 7}
)

// start sets the starting factors of p, and returns the kind of start that it made.
func (j *job[T]) start(ctx context.Context, p *solvers.Problem[T], restart int) Init {
	key, init := start.Key{Seed: j.Seed, Restart: restart}, j.Init
	switch {
	case j.data.Max == 0:
		p.X = j.constant(0)
	case restart == 0 && (j.W0 != nil || j.H0 != nil):
		j.startFromGiven(ctx, p)
	case restart == 0 && init == InitAuto && j.oneSided():
		p.X = j.constant(start.Typical(j.data, j.rank))
	default:
		made := false
		if init = j.initFor(restart); init == InitSPA {
			made = j.startFromSPA(ctx, p, key)
		} else if init != InitRandom {
			made = j.startFromSVD(ctx, p, init, key)
		}
		if !made {
			init, p.X = InitRandom, start.Random(p.Machine, j.data, j.rank, key)
		}
	}
	fill := start.Level(j.data) / 100
	if restart == 0 && j.continuing { // its zeros were earned, and the fit must not get worse
		fill *= 1e-8
	}
	for _, side := range pass.Sides {
		if j.Loss != Frobenius && j.data.Max > 0 && !j.frozen[side].All { // such a loss can be infinite where WH is zero
			start.FillZeros(p.Machine, p.X[side], fill)
		}
		j.frozen[side].Impose(p.X[side], 0)
	}
	return init
}

// initFor resolves the automatic start. The SVD knows nothing of weights, of
// frozen parts or of missing entries, so it serves only if few are missing.
func (j *job[T]) initFor(restart int) Init {
	switch {
	case restart > 0:
		return InitRandom
	case j.Init != InitAuto:
		return j.Init
	case j.keepsOrder() || j.Weights != nil || j.Sigma != nil || j.data.Missing() > j.data.Count/100:
		return InitRandom
	case j.multiplicative() && j.Solver == Auto && j.data.Mean() > 0.9995*j.data.RMS():
		return InitNNDSVDar // filling zeros with the mean would bury what little varies
	case j.multiplicative():
		return InitNNDSVDa
	}
	return InitNNDSVD
}

func (j *job[T]) constant(value float64) [2]kernels.Mat[T] {
	return [2]kernels.Mat[T]{j.constantOn(pass.W, value), j.constantOn(pass.H, value)}
}

// constantOn returns a factor whose free entries have the given value.
func (j *job[T]) constantOn(side pass.Side, value float64) kernels.Mat[T] {
	x := kernels.NewMat[T](j.rank, j.data.Len[side])
	for k := 0; k < j.rank && !j.frozen[side].All; k++ {
		pass.Fill(x.Row(k), T(value))
	}
	return x
}

// startFromSVD reports false if ctx ended first.
func (j *job[T]) startFromSVD(ctx context.Context, p *solvers.Problem[T], init Init, key start.Key) bool {
	effort := closeSVD
	if j.Init == InitAuto {
		effort = roughSVD
	}
	triplets, err := svd.Leading(ctx, p.Machine, j.data.Filled(p.Machine), j.rank, effort, j.Seed)
	if err != nil {
		return false
	}
	if init == InitSVDAbs {
		p.X = start.Abs(triplets)
	} else {
		p.X = start.NNDSVD(p.Machine, triplets)
	}
	level, found := start.Level(j.data), len(triplets.Values)
	for _, side := range pass.Sides {
		if j.Loss != Frobenius { // what the SVD leaves in place of a zero can make WH underflow
			start.Replace(p.Machine, p.X[side], 1e-9*level, 0)
		}
		switch {
		case init == InitNNDSVDa:
			start.FillZeros(p.Machine, p.X[side], level)
		case init == InitNNDSVDar:
			start.DrawZeros(p.Machine, p.X[side], side, level/100, key)
		}
		// From rank 3 on, an exact fit can need more components than V has triplets.
		if spare := p.X[side].RowRange(found, j.rank); found >= 3 && spare.Rows > 0 {
			spare.Clear()
			start.DrawZeros(p.Machine, spare, side, level/100, key)
		}
	}
	return true
}

// partnerIterations is the effort spent on fitting a missing starting factor to the given one.
const partnerIterations = 10

func (j *job[T]) startFromGiven(ctx context.Context, p *solvers.Problem[T]) {
	if j.W0 != nil && j.H0 != nil {
		p.X = [2]kernels.Mat[T]{j.inUnits(p.Machine, pass.W, j.given[pass.W]), j.inUnits(p.Machine, pass.H, j.given[pass.H])}
		j.matchScale(p)
		return
	}
	side := pass.W
	if j.W0 == nil {
		side = pass.H
	}
	p.X = j.constant(start.Typical(j.data, j.rank))
	if p.X[side] = j.inUnits(p.Machine, side, j.given[side]); j.frozen[side.Other()].All {
		return
	}
	if j.Loss != Frobenius {
		start.FillZeros(p.Machine, p.X[side], start.Level(j.data)/100)
	}
	partner := *p
	partner.Frozen[side] = solvers.NewFrozen(p.X[side].Clone(), j.rank)
	j.frozen[side.Other()].Impose(p.X[side.Other()], 0)
	solvers.Run(ctx, j.method(ctx, &partner), solvers.Limits{MaxIter: partnerIterations, Tol: NoTol})
}

// matchScale rescales a given start whose product is so far from the size of V
// that rounding would lose one of them.
func (j *job[T]) matchScale(p *solvers.Problem[T]) {
	size := 1 / math.Sqrt(j.data.Max)
	ratio := max(slices.Max(p.Gather(p.SummarizeMat(p.X[pass.W]).Max)), p.SummarizeMat(p.X[pass.H]).Max) * size
	if exponent := exponentOf(ratio); exponent > 10 || exponent < -10 {
		for _, x := range p.X {
			for k := range x.Rows {
				p.Kernels.Scale(x.Row(k), T(math.Ldexp(1, -exponent)))
			}
		}
	}
}
