package kerneltest

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"unsafe"

	"github.com/nmf/nmf/kernels"
)

// A trial is one call of one kernel. Its function makes the operands, says what
// it expects of the outputs, and then calls the kernel.
type trial[T kernels.Float] struct {
	Case
	arithmetic
	set    *kernels.Set[T]
	random *rand.Rand
	misuse bool

	operands []*operand
	outputs  []output[T]
	err      error
}

// An output is a matrix that the kernel may write, with what it should hold.
type output[T kernels.Float] struct {
	name string
	got  kernels.Mat[T]
	want []approx
}

func attempt[T kernels.Float](backend kernels.Backend, c Case, misuse bool, call func(*trial[T])) error {
	set, err := kernels.For[T](backend)
	if err != nil {
		return err
	}
	t := &trial[T]{Case: c, arithmetic: arithmeticOf[T](), set: set, misuse: misuse}
	t.random = rand.New(rand.NewPCG(c.Seed, uint64(c.M)<<40^uint64(c.N)<<20^uint64(c.K)))
	if backend == kernels.AVX2 && maskedLoadsFault() {
		t.Place = AmongNaNs
	}
	defer t.release()
	if err := t.run(call); err != nil {
		return err
	}
	return errors.Join(t.err, t.checkOutputs(), t.checkOperands())
}

// run turns a fault into an error, and any other panic too unless it is allowed.
func (t *trial[T]) run(call func(*trial[T])) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if _, fault := cause.(interface{ Addr() uintptr }); fault || cause != nil && !t.misuse {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	call(t)
	return nil
}

// kernels notes the contents of all operands, and returns the set to call.
func (t *trial[T]) kernels() *kernels.Set[T] {
	for _, o := range t.operands {
		o.before = bytes.Clone(o.memory)
	}
	return t.set
}

// expect declares m an output, whose entries want computes from the operands as
// they are now.
func (t *trial[T]) expect(name string, m kernels.Mat[T], want func(i, j int) approx) {
	if t.misuse {
		return
	}
	out := output[T]{name, m, make([]approx, 0, m.Rows*m.Cols)}
	for i := range m.Rows {
		for j := range m.Cols {
			out.want = append(out.want, want(i, j))
		}
	}
	t.outputs = append(t.outputs, out)
}

// expectVector is expect for a slice.
func (t *trial[T]) expectVector(name string, x []T, want func(i int) approx) {
	t.expect(name, kernels.Mat[T]{Rows: 1, Cols: len(x), Stride: len(x), Data: x}, func(_, i int) approx { return want(i) })
}

// compare checks a number that the kernel returned.
func (t *trial[T]) compare(name string, got float64, want approx) {
	if !t.misuse && !want.admits(got) {
		t.err = errors.Join(t.err, fmt.Errorf("%s is %g, want %v", name, got, want))
	}
}

func (t *trial[T]) checkOutputs() error {
	for _, out := range t.outputs {
		for e, want := range out.want {
			i, j := e/out.got.Cols, e%out.got.Cols
			if got := at(out.got, i, j); !want.admits(got) {
				return fmt.Errorf("%s[%d,%d] is %g, want %v", out.name, i, j, got, want)
			}
		}
	}
	return nil
}

// checkOperands finds any change outside the outputs, or under misuse, outside the slices.
func (t *trial[T]) checkOperands() error {
	for n, o := range t.operands {
		if o.before == nil {
			continue
		}
		if t.misuse {
			o.accept(o.slice)
		}
		for _, out := range t.outputs {
			for i := range out.got.Rows {
				o.accept(bytesOf(out.got.Row(i)))
			}
		}
		if !bytes.Equal(o.memory, o.before) {
			return fmt.Errorf("memory in or around operand %d changed, and is not an output", n)
		}
	}
	return nil
}

func at[T kernels.Float](m kernels.Mat[T], i, j int) float64 { return float64(m.Data[i*m.Stride+j]) }

func bytesOf[E any](x []E) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), len(x)*int(unsafe.Sizeof(x[0])))
}
