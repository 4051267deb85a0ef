// Package amd64 holds the AVX2 and AVX-512 back ends of package kernels. Nothing
// here checks its arguments or the CPU, and it is outside the module's API and
// its promises: import kernels instead.
//
// Each kernel is written once, in a .h file, in terms of the names that a
// precision header (float32.h, float64.h) and an instruction-set header (avx2.h,
// avx512.h) define. The four .s files pair those headers and include the bodies.
// Operands are in Go's order, with the destination last.
package amd64
