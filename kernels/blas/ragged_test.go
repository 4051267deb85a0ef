package blas_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/kernels/blas"
)

// A call collects the arguments of one routine, with random options and strides.
type call[T kernels.Float] struct {
	random *rand.Rand
	args   []any
}

func pick[E any](random *rand.Rand, choices ...E) E { return choices[random.IntN(len(choices))] }

func (c *call[T]) add(args ...any) { c.args = append(c.args, args...) }

func (c *call[T]) scalar() T { return pick[T](c.random, 1, 1, -1, -1, 0, 0.75, -2) }

func (c *call[T]) transpose() gonumblas.Transpose {
	return pick(c.random, gonumblas.NoTrans, gonumblas.NoTrans, gonumblas.Trans, gonumblas.ConjTrans)
}

// matrix adds a slice and a stride. Between the rows lie NaNs, which spoil a result if read.
func (c *call[T]) matrix(t gonumblas.Transpose, rows, cols int, entry func(i, j int) T) {
	if t != gonumblas.NoTrans {
		rows, cols = cols, rows
	}
	stride := cols + pick(c.random, 0, 0, 1, 5)
	data := slices.Repeat([]T{T(math.NaN())}, (rows-1)*stride+cols)
	for i := range rows {
		for j := range cols {
			data[i*stride+j] = entry(i, j)
		}
	}
	c.add(data, stride)
}

func (c *call[T]) entry(_, _ int) T { return T(2*c.random.Float64() - 1) }

// output adds beta and the matrix that it scales, which need hold no numbers if beta is 0.
func (c *call[T]) output(rows, cols int) {
	beta, entry := c.scalar(), c.entry
	if beta == 0 {
		entry = func(_, _ int) T { return T(math.NaN()) }
	}
	c.add(beta)
	c.matrix(gonumblas.NoTrans, rows, cols, entry)
}

func (c *call[T]) vector(n int) {
	c.matrix(gonumblas.NoTrans, n, 1, c.entry)
	c.args[len(c.args)-1] = c.args[len(c.args)-1].(int) * pick(c.random, 1, 1, 1, -1)
}

// fill adds all arguments of a routine.
func (c *call[T]) fill(routine string, m, n, k int) {
	tA, tB, ul := c.transpose(), c.transpose(), pick(c.random, gonumblas.Upper, gonumblas.Lower)
	switch routine {
	case "dot", "nrm2", "axpy", "scal":
		if c.add(m + n); routine == "axpy" || routine == "scal" {
			c.add(c.scalar())
		}
		if c.vector(m + n); routine == "dot" || routine == "axpy" {
			c.vector(m + n)
		}
	case "gemv":
		c.add(tA, m, n, c.scalar())
		if c.matrix(gonumblas.NoTrans, m, n, c.entry); tA != gonumblas.NoTrans {
			m, n = n, m
		}
		c.vector(n)
		c.output(m, 1)
		c.args[len(c.args)-1] = c.args[len(c.args)-1].(int) * pick(c.random, 1, 1, -1)
	case "ger":
		c.add(m, n, c.scalar())
		c.vector(m)
		c.vector(n)
		c.matrix(gonumblas.NoTrans, m, n, c.entry)
	case "gemm":
		c.add(tA, tB, m, n, k, c.scalar())
		c.matrix(tA, m, k, c.entry)
		c.matrix(tB, k, n, c.entry)
		c.output(m, n)
	case "syrk":
		n = min(n, 200)
		c.add(ul, tA, n, k, c.scalar())
		c.matrix(tA, n, k, c.entry)
		c.add(c.scalar())
		c.matrix(gonumblas.NoTrans, n, n, c.entry)
	case "trsm":
		c.fillSolve(ul, tA, min(m, 230), n)
	}
}

// fillSolve makes a well-conditioned triangle, with NaN wherever it must not be read.
func (c *call[T]) fillSolve(ul gonumblas.Uplo, tA gonumblas.Transpose, order, count int) {
	side, diag := pick(c.random, gonumblas.Left, gonumblas.Right), pick(c.random, gonumblas.Unit, gonumblas.NonUnit)
	m, n := order, count
	if side == gonumblas.Right {
		m, n = n, m
	}
	c.add(side, ul, tA, diag, m, n, c.scalar())
	c.matrix(gonumblas.NoTrans, order, order, func(i, j int) T {
		switch {
		case i == j && diag == gonumblas.NonUnit:
			return 2 + c.entry(i, j)
		case i == j || (i > j) != (ul == gonumblas.Lower):
			return T(math.NaN())
		}
		return c.entry(i, j) / T(order)
	})
	c.matrix(gonumblas.NoTrans, m, n, c.entry)
}

// run calls a method on copies of the arguments. It returns all their entries and its
// result, or what it panicked with.
func (c *call[T]) run(impl blas.Implementation, method string) (numbers []T, failure any) {
	defer func() { failure = recover() }()
	var args []reflect.Value
	var copies [][]T
	for _, arg := range c.args {
		if data, ok := arg.([]T); ok {
			copies = append(copies, slices.Clone(data))
			arg = copies[len(copies)-1]
		}
		args = append(args, reflect.ValueOf(arg))
	}
	for _, result := range reflect.ValueOf(impl).MethodByName(method).Call(args) {
		numbers = append(numbers, T(result.Float()))
	}
	return append(numbers, slices.Concat(copies...)...), nil
}

// spoil makes one size, stride, option or length wrong.
func (c *call[T]) spoil() {
	i := c.random.IntN(len(c.args))
	switch arg := c.args[i].(type) {
	case []T:
		c.args[i] = arg[:len(arg)-1]
	case int:
		c.args[i] = pick(c.random, 0, -1, 1000)
	case T:
	default:
		c.args[i] = reflect.Zero(reflect.TypeOf(arg)).Interface()
	}
}

func (c *call[T]) String() string {
	return fmt.Sprint(slices.DeleteFunc(slices.Clone(c.args), func(arg any) bool { return reflect.TypeOf(arg).Kind() == reflect.Slice }))
}

// reference is gonum but for ger, whose amd64 assembly goes wrong on a negative increment.
type reference struct{ gonum.Implementation }

func (r reference) Dger(m, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	r.Implementation.Dger(m, n, 0, x, incX, y, incY, a, lda)
	plainGer(m, n, alpha, x, incX, y, incY, a, lda)
}

func (r reference) Sger(m, n int, alpha float32, x []float32, incX int, y []float32, incY int, a []float32, lda int) {
	r.Implementation.Sger(m, n, 0, x, incX, y, incY, a, lda)
	plainGer(m, n, alpha, x, incX, y, incY, a, lda)
}

func plainGer[T kernels.Float](m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) {
	for i := range m {
		for j := range n {
			a[i*lda+j] += alpha * x[max(0, (1-m)*incX)+i*incX] * y[max(0, (1-n)*incY)+j*incY]
		}
	}
}

// compare holds every back end against gonum's own routines.
func compare[T kernels.Float](t *testing.T, prefix string, epsilon float64, shapes [][3]int, spoil bool) {
	for _, routine := range []string{"dot", "nrm2", "axpy", "scal", "gemv", "ger", "gemm", "syrk", "trsm"} {
		for seed, s := range shapes {
			c, method := &call[T]{random: rand.New(rand.NewPCG(uint64(seed), uint64(prefix[0])))}, prefix+routine
			if c.fill(routine, s[0], s[1], s[2]); spoil {
				c.spoil()
			}
			want, wantFailure := c.run(reference{}, method)
			if spoil && wantFailure == nil {
				continue
			}
			tolerance := 8 * epsilon * float64(s[0]+s[1]+s[2])
			for _, backend := range kernels.Available() {
				impl, _ := pick(c.random, blas.New, blas.NewEager, blas.NewEager)(backend)
				got, failure := c.run(impl, method)
				if failure != wantFailure || !spoil && failure != nil {
					t.Fatalf("%s%v on %v panics with %v, want %v", method, c, backend, failure, wantFailure)
				}
				for i := range want {
					if x, y := float64(got[i]), float64(want[i]); !(math.Abs(x-y) <= tolerance || math.IsNaN(x) && math.IsNaN(y)) {
						t.Fatalf("%s%v on %v: number %d is %g, want %g", method, c, backend, i, x, y)
					}
				}
			}
		}
	}
}

func raggedShapes(count, limit int) (shapes [][3]int) {
	random := rand.New(rand.NewPCG(3, 4))
	for range count {
		shapes = append(shapes, [3]int{1 + random.IntN(limit), 1 + random.IntN(limit), 1 + random.IntN(limit)})
	}
	return shapes
}

func TestRaggedAndLargeCallsMatchGonum(t *testing.T) {
	shapes := raggedShapes(12, 75)
	if !testing.Short() { // these cross every block size, and are shared among workers
		shapes = append(raggedShapes(50, 90), slices.Repeat([][3]int{{1100, 50, 9}, {53, 401, 270}, {150, 131, 259}, {3, 70, 600}}, 3)...)
	}
	compare[float64](t, "D", 0x1p-52, shapes, false)
	compare[float32](t, "S", 0x1p-23, shapes, false)
}

func TestWrongArgumentsPanicAsInGonum(t *testing.T) {
	compare[float64](t, "D", 0, raggedShapes(100, 9), true)
	compare[float32](t, "S", 0, raggedShapes(100, 9), true)
}
