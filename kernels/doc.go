// Package kernels holds the inner loops of non-negative matrix factorization:
// thin dense and sparse products, coordinate sweeps, element-wise updates and
// divergences, for float32 and float64. [For] returns the [Set] of kernels of
// one [Backend], by default the fastest that the CPU has. The build tag purego
// removes all assembly. Package blas, below this one, puts gonum on the kernels.
//
// Every kernel runs on the calling goroutine, allocates nothing, and is safe
// for concurrent use on distinct outputs. It takes any alignment, stride and
// shape, empty ones included. It panics, giving the sizes, if its arguments do
// not fit together, and never touches memory outside its slices. Long calls run
// in pieces, between which the garbage collector can stop the goroutine.
//
// An output must not overlap any other argument, or its values are unspecified.
// The order of a sum depends on the shapes and the back end alone, so results
// repeat bit for bit, but back ends differ from each other by rounding.
package kernels
