package pass

import "github.com/nmf/nmf/kernels"

// runEntries is the most stored entries that go through the kernels at once.
// The factor rows that they gather are then still in cache for the products.
const runEntries = 1024

// storedTerms is the [Divergence] pass that visits only stored entries.
type storedTerms[T kernels.Float] struct {
	*Divergence[T]
	lines              [2]kernels.CSR[T]
	terms, sums        *Scratch[T]
	pieces             [][2]int // by worker: the offsets of part of a long line
	numParts, denParts []kernels.Mat[T]
	task               func(Block[T]) float64
}

func newStoredTerms[T kernels.Float](v *Divergence[T]) *storedTerms[T] {
	s := &storedTerms[T]{Divergence: v, lines: v.data.sparse, pieces: make([][2]int, 8*v.Pool.Threads())}
	if v.data.hasHoles() {
		s.lines = v.data.filled.sparse
	}
	s.terms, s.sums = v.NewScratch(2, runEntries), v.NewScratch(2*v.BlockLines(), v.padded())
	s.task = s.runBlock
	return s
}

func (s *storedTerms[T]) run() float64 {
	s.numParts, s.denParts = s.partsFor(1)
	return s.Each(s.side, s.task)
}

func (s *storedTerms[T]) runBlock(block Block[T]) (loss float64) {
	side, lines := block.Side, block.X.Cols
	a := s.lines[side].RowRange(block.Lo, block.Lo+lines)
	weights := s.data.weightsOf(side, block.Lo, block.Lo+lines)
	own := s.byLine[side].RowRange(block.Lo, block.Lo+lines)
	sums := s.sums.Get(block.Worker, 2*lines, own.Cols)
	num, den := sums.RowRange(0, lines), sums.RowRange(lines, 2*lines)
	for lo, hi := 0, 0; lo < lines; lo = hi {
		hi = runEnd(a.Ptr, lo)
		// Several lines make one run, or one long line makes several.
		whole := a.RowRange(lo, hi)
		for from := 0; from == 0 || from < len(whole.Index); from += runEntries {
			run, to := whole, min(from+runEntries, len(whole.Index))
			if len(whole.Index) > runEntries {
				ptr := &s.pieces[8*block.Worker]
				ptr[1] = to - from
				run.Ptr, run.Index, run.Values = ptr[:], whole.Index[from:to], whole.Values[from:to]
			}
			var w kernels.Mat[T]
			if weights != nil {
				w = RowOf(weights[a.Ptr[lo]-a.Ptr[0]:][from:to])
			}
			loss += s.addRun(block.Worker, run, w, own.RowRange(lo, hi), num.RowRange(lo, hi), den.RowRange(lo, hi), storeIf(from == 0))
		}
	}
	if s.data.hasHoles() {
		s.Kernels.SparseMul(den, s.data.holes[side].RowRange(block.Lo, block.Lo+lines), s.byLine[side.Other()], kernels.Store)
		if s.measure {
			loss -= s.Inner(den, own)
		}
	}
	if s.products {
		s.Kernels.Transpose(block.Of(s.numParts[0]), num.ColRange(0, s.Rank))
		if s.denParts != nil {
			s.Kernels.Transpose(block.Of(s.denParts[0]), den.ColRange(0, s.Rank))
		}
	}
	return loss
}

// runEnd returns the end of the lines from lo on that fit in a run, which are at least one.
func runEnd(ptr []int, lo int) int {
	hi := lo + 1
	for hi+1 < len(ptr) && ptr[hi+1]-ptr[lo] <= runEntries {
		hi++
	}
	return hi
}

// quotients sets dst to V/M on a run of entries. If the pass measures, it returns Σ v ln(v/m).
func (v *Divergence[T]) quotients(dst []T, run kernels.CSR[T], own, other kernels.Mat[T]) float64 {
	if v.Kernels.SampledQuotient(dst, run, own, other, v.floor); v.measure {
		return v.Kernels.LogDot(RowOf(run.Values), RowOf(dst))
	}
	return 0
}

// addRun adds the share of the entries of run to num and den, which like own
// have a row for each of its lines, and returns their loss.
func (s *storedTerms[T]) addRun(worker int, run kernels.CSR[T], weights, own, num, den kernels.Mat[T], mode kernels.Mode) (loss float64) {
	other, v := s.byLine[s.side.Other()], RowOf(run.Values)
	terms := s.terms.Get(worker, 2, v.Cols)
	numTerms, denTerms := terms.Row(0), terms.Row(1)
	if s.plainKL {
		loss = s.quotients(numTerms, run, own, other)
	} else {
		s.Kernels.SampledMul(denTerms, run, own, other)
		loss = s.Kernels.BetaTerms(RowOf(numTerms), RowOf(denTerms), v, weights, s.beta, s.floor, s.measure)
	}
	if s.products {
		run.Values = numTerms
		s.Kernels.SparseMul(num, run, other, mode)
		if run.Values = denTerms; !s.plainKL {
			s.Kernels.SparseMul(den, run, other, mode)
		}
	}
	return loss
}
