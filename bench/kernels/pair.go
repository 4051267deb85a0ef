package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/kernelbench"
	"github.com/nmf/nmf/kernels"
)

var (
	pairShapes = [][2]int{{2429, 361}, {10304, 400}, {2000, 2000}}
	pairRanks  = []int{4, 8, 12, 16}
)

// pairTable prints how many times faster than OpenBLAS the default back end forms
// both products of an iteration.
func pairTable(peer *peer) error {
	columns := []string{"V"}
	for _, rank := range pairRanks {
		columns = append(columns, fmt.Sprint("rank ", rank))
	}
	table := harness.NewTable(os.Stdout, "VH' and W'V against "+peer.name, columns...)
	for _, shape := range pairShapes {
		if err := errors.Join(pairRow[float64](table, peer, shape), pairRow[float32](table, peer, shape)); err != nil {
			return err
		}
	}
	return nil
}

func pairRow[T kernels.Float](table *harness.Table, peer *peer, shape [2]int) error {
	set, err := kernels.For[T](kernels.Auto)
	if err != nil {
		return err
	}
	v, precision := packed[T](shape[0], shape[1]), fmt.Sprintf("%T", T(0))
	cells := []any{fmt.Sprintf("%d x %d, %s", v.Rows, v.Cols, precision)}
	for _, rank := range pairRanks {
		args := harness.Args{"rows": v.Rows, "cols": v.Cols, "rank": rank, "dtype": precision}
		ours, theirs, err := peer.race(kernelbench.Pair(set, v, rank), "pair", args)
		if err != nil {
			return err
		}
		cells = append(cells, fmt.Sprintf("%v, %v", harness.Seconds(ours), harness.Speedup(theirs/ours)))
	}
	table.Row(cells...)
	return nil
}
