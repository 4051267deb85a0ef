package kernels

import (
	"fmt"
	"math/bits"
	"unsafe"
)

// pieceWork is the number of vector multiply-adds in one call to a back end.
// They take some tens of microseconds.
const pieceWork = 1 << 17

// run computes one piece. Assembly cannot be preempted, so the stack check on
// entry to run is where the garbage collector stops a long kernel.
//
// No back end keeps args. Hiding it from escape analysis lets it, and the
// caller's slices, stay on the stack. While it is hidden nothing may move the
// stack, so the calls that -race would add are switched off.
//
//go:nocheckptr
//go:norace
//go:noinline
func run[A any](kernel func(*A), args *A) {
	address := uintptr(unsafe.Pointer(args))
	kernel(*(**A)(unsafe.Pointer(&address)))
}

// evenPart returns the first of the fewest parts, of at most limit each and as
// equal as can be, that add up to n.
func evenPart(n, limit int) int {
	if n <= limit {
		return n
	}
	return ceilDiv(n, ceilDiv(n, limit))
}

// evenPartOf is evenPart for parts that, but for the last, are multiples of unit.
func evenPartOf(unit, n, limit int) int {
	if n <= limit {
		return n
	}
	return min(n, unit*evenPart(ceilDiv(n, unit), max(1, limit/unit)))
}

// ceilDiv divides a by b, both positive, rounding up.
func ceilDiv(a, b int) int { return (a-1)/b + 1 }

func sizeOf[T Float]() int { return int(unsafe.Sizeof(T(0))) }

// from returns the storage of m from entry (i, j) on.
func (m *Mat[T]) from(i, j int) []T { return m.Data[i*m.Stride+j:] }

// check panics unless m is rows x cols and lies inside its slice.
func (m *Mat[T]) check(name string, rows, cols int) {
	if m.Rows != rows || m.Cols != cols {
		panic(fmt.Sprintf("kernels: %s is %d x %d, want %d x %d", name, m.Rows, m.Cols, rows, cols))
	}
	if rows|cols < 0 {
		panic(fmt.Sprintf("kernels: %s is %d x %d, want sizes >= 0", name, rows, cols))
	}
	if rows == 0 || cols == 0 {
		return
	}
	if m.Stride < 0 || rows > 1 && m.Stride < cols {
		panic(fmt.Sprintf("kernels: %s has stride %d, want at least its %d columns", name, m.Stride, cols))
	}
	overflow, lastRow := bits.Mul(uint(rows-1), uint(m.Stride))
	if overflow != 0 || cols > len(m.Data) || lastRow > uint(len(m.Data)-cols) {
		panic(fmt.Sprintf("kernels: %s has %d elements, too few for %d x %d with stride %d", name, len(m.Data), rows, cols, m.Stride))
	}
}

// checkLen panics unless a slice has the length wanted.
func checkLen(name string, length, want int) {
	if length != want {
		panic(fmt.Sprintf("kernels: %s has length %d, want %d", name, length, want))
	}
}

// copyRow and clearRow work in pieces too, as copy and clear cannot be preempted.
//
//go:noinline
func copyRow[T Float](dst, src []T) {
	for ; len(dst) > vectorPiece; dst, src = dst[vectorPiece:], src[vectorPiece:] {
		copyRow(dst[:vectorPiece], src)
	}
	copy(dst, src)
}

//go:noinline
func clearRow[T Float](x []T) {
	for ; len(x) > vectorPiece; x = x[vectorPiece:] {
		clearRow(x[:vectorPiece])
	}
	clear(x)
}
