package memory

import "unsafe"

// hugePage is the size of a large page of memory on x86-64 and most Arm systems.
const hugePage = 2 << 20

// Make is make([]T, n) for a large array that is about to be filled.
// It asks for large pages, since touching fresh small ones costs several times
// more than writing to them.
func Make[T any](n int) []T {
	values := make([]T, n)
	if size := n * int(unsafe.Sizeof(*new(T))); size >= hugePage {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}
