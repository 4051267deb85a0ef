package nmf

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

const onlineFormat = 1

// onlineState is the stored form of a [stream]. Precision is 0 if nothing was learned.
type onlineState struct {
	Format     int               `json:"format"`
	Precision  int               `json:"precision"`
	Beta       float64           `json:"beta"`
	Seen       float64           `json:"seen"`
	UnitRoot   int               `json:"unit_root"`
	UnitWeight int               `json:"unit_weight"`
	Lean       []int             `json:"lean"`
	Rates      [2][]solvers.Rate `json:"rates"`
	Hold       float64           `json:"hold"`

	// Matrices holds W' and the Gram, Num and Den of the past, by rows.
	Matrices [4][][]float64 `json:"matrices"`
}

// WriteState writes what o has learned, as JSON, for [Online.ReadState].
func (o *Online) WriteState(w io.Writer) error {
	state := onlineState{Format: onlineFormat, Beta: o.opts.Loss.Beta()}
	switch s := o.fit.(type) {
	case *stream[float32]:
		s.store(&state, 32)
	case *stream[float64]:
		s.store(&state, 64)
	}
	return json.NewEncoder(w).Encode(state)
}

// ReadState replaces what o has learned by what [Online.WriteState] wrote. With the
// writer's rank, options and HalfLife, o then goes on exactly as the writer would.
func (o *Online) ReadState(r io.Reader) (err error) {
	var state onlineState
	if err := json.NewDecoder(r).Decode(&state); err != nil {
		return fmt.Errorf("%w: reading the state of an online fit: %w", ErrOption, err)
	}
	switch {
	case state.Format != onlineFormat:
		return errorf(ErrOption, "the state has format %d, want %d", state.Format, onlineFormat)
	case state.Beta != o.opts.Loss.Beta():
		return errorf(ErrOption, "the state is for the loss %v, want %v", Beta(state.Beta), o.opts.Loss)
	case state.Precision == 32:
		return restoreStream[float32](o, &state)
	case state.Precision == 64:
		return restoreStream[float64](o, &state)
	case state.Precision != 0:
		return errorf(ErrOption, "the state has precision %d, want 32 or 64", state.Precision)
	}
	o.fit = nil
	return nil
}

func (s *stream[T]) matrices() [4]kernels.Mat[T] {
	return [4]kernels.Mat[T]{s.w, s.past.Gram, s.past.Num, s.past.Den}
}

func (s *stream[T]) store(state *onlineState, precision int) {
	if s.past == nil {
		return
	}
	state.Precision, state.Seen, state.Rates, state.Hold = precision, s.seen, s.penalty.Rates, s.penalty.Hold
	state.UnitRoot, state.UnitWeight, state.Lean = s.units.root, s.units.weight, s.units.lean
	for i, a := range s.matrices() {
		for k := range a.Rows {
			row := make([]float64, a.Cols)
			for j, v := range a.Row(k) {
				row[j] = float64(v)
			}
			state.Matrices[i] = append(state.Matrices[i], row)
		}
	}
}

func restoreStream[T kernels.Float](o *Online, state *onlineState) error {
	mismatch := errorf(ErrShape, "the state is not that of an online fit with rank %d and these options", o.rank)
	for _, n := range []int{len(state.Lean), len(state.Rates[0]), len(state.Rates[1])} {
		if n != 0 && n != o.rank {
			return mismatch
		}
	}
	if len(state.Matrices[0]) != o.rank || len(state.Matrices[0][0]) == 0 {
		return mismatch
	}
	features := len(state.Matrices[0][0])
	s := &stream[T]{
		w: kernels.NewMat[T](o.rank, features), past: solvers.NewPast[T](features, o.rank, o.opts.multiplicative()), seen: state.Seen,
		units:   units{beta: state.Beta, root: state.UnitRoot, weight: state.UnitWeight, lean: state.Lean},
		penalty: solvers.Penalty{Rates: state.Rates, Hold: state.Hold},
	}
	for i, a := range s.matrices() {
		if len(state.Matrices[i]) != a.Rows {
			return mismatch
		}
		for k, row := range state.Matrices[i] {
			if len(row) != a.Cols {
				return mismatch
			}
			for j, v := range row {
				a.Row(k)[j] = T(v)
			}
		}
	}
	o.fit = s
	return nil
}
