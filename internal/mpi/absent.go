//go:build !mpi

package mpi

import "errors"

// Join fails, as each process would otherwise run the whole fit.
func Join() (World, error) {
	return nil, errors.New("mpirun started several processes, but this build has no MPI: build the command with -tags mpi")
}
