// Package arm64 holds the NEON back end of package kernels. Nothing here checks
// its arguments, and it is outside the module's API and its promises: import
// kernels instead.
//
// Each kernel is written once, in a .h file, in terms of the names that a
// precision header (float32.h, float64.h) defines and of the instructions in
// encodings.h. The two .s files include the bodies. Operands are in Go's order,
// with the destination last, and vector registers go by their numbers.
//
// The kernels are leaves without a frame. They leave alone R18, which belongs to
// the operating system, R27, which belongs to the assembler, and Go's R28 to R30.
package arm64
