// Package mpi joins the processes that mpirun started. It needs cgo, Open MPI
// and the build tag mpi; without the tag, [Join] only explains that.
package mpi

import (
	"os"
	"strconv"
)

// Launched reports whether this process is one of several that mpirun started.
func Launched() bool {
	size, _ := strconv.Atoi(os.Getenv("OMPI_COMM_WORLD_SIZE"))
	return size > 1
}

// A World is all those processes. It is an nmf.Group.
type World interface {
	Size() int
	Index() int
	Sum(x []float64)

	// Leave ends this process's part. A status other than 0 ends all the processes with it.
	Leave(status int)
}
