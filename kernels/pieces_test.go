package kernels

import (
	"maps"
	"reflect"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/nmf/nmf/kernels/internal/abi"
)

// mostWork bounds the vector operations in one piece, which cannot be preempted.
// Even at 10 ns each, as when they all miss the cache, they take under 3 ms.
const mostWork = 1 << 18

// metered returns a set that cuts its work as s does, but only reports each piece's size.
func metered[T Float](s Set[T], report func(work int)) *Set[T] {
	t := &s.table
	vectors := func(n int) int { return ceilDiv(n, t.Lanes) }
	t.Mul = func(p *abi.Product[T]) { report(p.M * vectors(p.N) * (p.K + 1)) }
	t.MulBT = func(p *abi.Product[T]) { report(p.M * p.N * (vectors(p.K) + 1)) }
	t.DotColumns, t.SweepOne = t.Mul, func(p *abi.SweepOne[T]) { report((p.End - p.First) * vectors(len(p.X))) }
	t.Triangle = func(p *abi.Triangle[T]) { report(abi.TriangleSums * vectors(p.Cols)) }
	t.Transpose = func(p *abi.Transpose[T]) { report(p.Rows * p.Cols) }
	t.SparseMul = func(p *abi.Sparse[T]) { report((len(p.Ptr) + len(p.Index)) * vectors(p.Width)) }
	t.SparseMulAT, t.SampledMul = t.SparseMul, t.SparseMul
	t.Sweep = func(p *abi.Sweep[T]) { report(p.Sweeps * len(p.Groups) * abi.GroupSize * p.Rank * vectors(p.N)) }
	t.LogDot = func(p *abi.Terms[T]) { report(p.Rows * vectors(p.Cols)) }
	t.BetaTerms = t.LogDot
	t.Convert = func(c *abi.Conversion[T]) { report(vectors(len(c.Dst))) }
	for _, kernel := range []*func(*abi.Vectors[T]){
		&t.MulRatio, &t.MulAtLeast, &t.Extrapolate, &t.MomentumStep, &t.Axpy, &t.Scale, &t.Divide, &t.Sqrt, &t.Pow, &t.Dot, &t.SquaredDistance, &t.Summarize,
	} {
		*kernel = func(v *abi.Vectors[T]) { report(vectors(len(v.X))) }
	}
	return &s
}

// longCalls returns calls of every kernel that are long in each direction. Their
// operands overlap, and are all zeros.
func longCalls[T Float]() map[string]func(*Set[T]) {
	const long, side = 1 << 23, 1 << 10
	x, wide, index, ptr := make([]T, long), make([]float64, long), make([]int32, long/8), make([]int, long/8+1)
	mat := func(rows, cols int) Mat[T] { return Mat[T]{rows, cols, cols, x} }
	dense := func(call func(s *Set[T], m, n, k int)) func(*Set[T]) {
		return func(s *Set[T]) {
			for _, size := range [][3]int{{side, side, 500}, {long / 64, 6, 6}, {6, long / 6, 6}, {6, 6, long / 6}, {6, long / 6, 1}, {108, 2728, 9}, {108, 2888, 17}, {105, 2888, 17}} {
				call(s, size[0], size[1], size[2])
			}
		}
	}
	sparse := func(call func(s *Set[T], a CSR[T], width int)) func(*Set[T]) {
		return func(s *Set[T]) { // one long row, many empty rows, and wide rows
			for _, size := range [][3]int{{1, len(index), 20}, {len(index), 1, 8}, {1, side, long / 128}} {
				ptr[size[0]] = size[1]
				call(s, CSR[T]{size[0], 1, ptr, index, x}, size[2])
				ptr[size[0]] = 0
			}
		}
	}
	sweep := func(s *Set[T], rank, cols, sweeps int) {
		q, plan := NewMat[T](rank, rank), NewSweepPlan[T](rank)
		for k := range rank {
			q.Row(k)[k] = 1
		}
		plan.Prepare(q, nil, nil)
		s.Sweep(mat(rank, cols), mat(rank, cols), plan, sweeps)
	}
	return map[string]func(*Set[T]){
		"Mul":         dense(func(s *Set[T], m, n, k int) { s.Mul(mat(m, n), mat(m, k), mat(k, n), Store) }),
		"MulAT":       dense(func(s *Set[T], m, n, k int) { s.MulAT(mat(m, n), mat(k, m), mat(k, n), Store) }),
		"MulBT":       dense(func(s *Set[T], m, n, k int) { s.MulBT(mat(m, n), mat(m, k), mat(n, k), Store) }),
		"Quotient":    dense(func(s *Set[T], m, n, k int) { s.Quotient(mat(m, n), mat(m, n), mat(k, m), mat(k, n), 1) }),
		"DotColumns":  dense(func(s *Set[T], _, n, k int) { s.DotColumns(x[:n], mat(k, n), mat(k, n), Store) }),
		"Gram":        func(s *Set[T]) { s.Gram(mat(200, 200), mat(200, long/200), Store) },
		"Transpose":   func(s *Set[T]) { s.Transpose(mat(side, side), mat(side, side)) },
		"SparseMulAT": sparse(func(s *Set[T], a CSR[T], width int) { s.SparseMulAT(mat(1, width), a, mat(a.Rows, width), Add) }),
		"SparseMul":   sparse(func(s *Set[T], a CSR[T], width int) { s.SparseMul(mat(a.Rows, width), a, mat(1, width), Store) }),
		"SampledMul":  sparse(func(s *Set[T], a CSR[T], width int) { s.SampledMul(x, a, mat(a.Rows, width), mat(1, width)) }),
		"SampledQuotient": sparse(func(s *Set[T], a CSR[T], width int) {
			s.SampledQuotient(x, a, mat(a.Rows, width), mat(1, width), 1)
		}),
		"Sweep":           func(s *Set[T]) { sweep(s, 3, long/3, 2); sweep(s, 3, 100, long/16); sweep(s, 500, 100, 2) },
		"SweepOne":        func(s *Set[T]) { s.SweepOne(x[:2*side], x[:2*side], mat(2*side, 2*side), 100) },
		"MulRatio":        func(s *Set[T]) { s.MulRatio(x, x, x, 1) },
		"MulAtLeast":      func(s *Set[T]) { s.MulAtLeast(x, x, 0) },
		"Extrapolate":     func(s *Set[T]) { s.Extrapolate(x, x, 1) },
		"MomentumStep":    func(s *Set[T]) { s.MomentumStep(x, x, x, x, x, 1, 1, 1) },
		"Axpy":            func(s *Set[T]) { s.Axpy(x, 1, x) },
		"Convert":         func(s *Set[T]) { s.Convert(x, wide, 1) },
		"Scale":           func(s *Set[T]) { s.Scale(x, 1) },
		"Pow":             func(s *Set[T]) { s.Pow(x, 0.5); s.Pow(x, 3) },
		"Dot":             func(s *Set[T]) { s.Dot(x, x) },
		"SquaredDistance": func(s *Set[T]) { s.SquaredDistance(x, x) },
		"Summarize":       func(s *Set[T]) { s.Summarize(x) },
		"LogDot":          dense(func(s *Set[T], m, n, _ int) { s.LogDot(mat(m, n), mat(m, n)) }),
		"BetaTerms":       dense(func(s *Set[T], m, n, _ int) { s.BetaTerms(mat(m, n), mat(m, n), mat(m, n), Mat[T]{}, 1, 1, true) }),
	}
}

func testPieces[T Float](t *testing.T) {
	calls := longCalls[T]()
	for method := range reflect.TypeFor[*Set[T]]().Methods() {
		if calls[method.Name] == nil && !slices.Contains(NotKernels, method.Name) {
			t.Errorf("%s is missing from longCalls", method.Name)
		}
	}
	for _, backend := range Available()[1:] { // Go code can be preempted anywhere
		set, _ := For[T](backend)
		for name, call := range calls {
			most := 0
			if call(metered(*set, func(work int) { most = max(most, work) })); most == 0 || most > mostWork {
				t.Errorf("%s on %v has a piece of %d operations, want 1 to %d", name, backend, most, mostWork)
			}
		}
	}
}

// NotKernels names the methods of Set that compute nothing.
var NotKernels = []string{"Backend", "Lanes", "Prefetching"}

func TestLongCallsRunInShortPieces(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under emulation")
	}
	t.Run("float32", testPieces[float32])
	t.Run("float64", testPieces[float64])
}

// BenchmarkCollectionDelay reports the longest that the garbage collector waits to
// stop the world while each kernel makes long calls.
func BenchmarkCollectionDelay(b *testing.B) {
	set, _ := For[float64](Auto)
	calls := longCalls[float64]()
	for _, name := range slices.Sorted(maps.Keys(calls)) {
		b.Run(name, func(b *testing.B) {
			before := stoppingTimes()
			for b.Loop() {
				var done atomic.Bool
				go func() { calls[name](set); done.Store(true) }()
				for !done.Load() {
					runtime.GC()
				}
			}
			after, longest := stoppingTimes(), 0.0
			for i, count := range after.Counts {
				if count > before.Counts[i] {
					longest = after.Buckets[i+1]
				}
			}
			b.ReportMetric(1e3*longest, "ms-delay")
		})
	}
}

func stoppingTimes() *metrics.Float64Histogram {
	sample := []metrics.Sample{{Name: "/sched/pauses/stopping/gc:seconds"}}
	metrics.Read(sample)
	return sample[0].Value.Float64Histogram()
}
