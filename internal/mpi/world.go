//go:build mpi

package mpi

/*
#cgo pkg-config: ompi-c
#include <mpi.h>

// Goroutines move between threads, but only one at a time calls MPI.
static int join(int *size, int *index) {
	int level;
	if (MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level) != MPI_SUCCESS || level < MPI_THREAD_SERIALIZED)
		return 0;
	MPI_Comm_size(MPI_COMM_WORLD, size);
	MPI_Comm_rank(MPI_COMM_WORLD, index);
	return 1;
}

// MPI's default error handler ends all processes, so no result needs a check.
static void sum(double *x, int n) { MPI_Allreduce(MPI_IN_PLACE, x, n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); }
static void end_all(int status) { MPI_Abort(MPI_COMM_WORLD, status); }
*/
import "C"

import (
	"errors"
	"runtime"
	"slices"
)

type world struct{ size, index C.int }

// Join starts MPI, once for a process. The same goroutine must call Leave.
func Join() (World, error) {
	runtime.LockOSThread() // MPI must end on the thread on which it began
	w := new(world)
	if C.join(&w.size, &w.index) == 0 {
		return nil, errors.New("MPI did not start with support for threads")
	}
	return w, nil
}

func (w *world) Size() int  { return int(w.size) }
func (w *world) Index() int { return int(w.index) }

func (*world) Sum(x []float64) {
	for piece := range slices.Chunk(x, 1<<24) { // counts are C ints
		C.sum((*C.double)(&piece[0]), C.int(len(piece)))
	}
}

func (*world) Leave(status int) {
	if status != 0 {
		C.end_all(C.int(status))
	}
	C.MPI_Finalize()
}
