package blas

import "github.com/nmf/nmf/kernels"

// NewEager is New for routines that leave no call to gonum for being small.
func NewEager(backend kernels.Backend) (Implementation, error) {
	impl, err := New(backend)
	if i, ok := impl.(*implementation); ok {
		i.single.eager, i.double.eager = true, true
	}
	return impl, err
}
