package main

import (
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/kernelbench"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/kernels"
)

//go:embed pair.py
var script []byte

var (
	pairShapes = [][2]int{{2429, 361}, {10304, 400}, {2000, 2000}}
	pairRanks  = []int{4, 8, 12, 16}
)

// pairs prints how many times faster than OpenBLAS the default back end forms
// both products of an iteration.
func pairs() (err error) {
	peers, err := harness.FindPeers()
	if err != nil {
		return err
	}
	python, err := peers.StartPython(script)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, python.Close()) }()
	var blas string
	if err := python.Call("blas", nil, &blas); err != nil {
		return err
	}
	columns := []string{"V"}
	for _, rank := range pairRanks {
		columns = append(columns, fmt.Sprint("rank ", rank))
	}
	table := harness.NewTable(os.Stdout, "VH' and W'V against "+blas, columns...)
	for _, shape := range pairShapes {
		if err := errors.Join(pairRow[float64](table, python, shape), pairRow[float32](table, python, shape)); err != nil {
			return err
		}
	}
	return nil
}

func pairRow[T kernels.Float](table *harness.Table, python *harness.Python, shape [2]int) error {
	set, err := kernels.For[T](kernels.Auto)
	if err != nil {
		return err
	}
	v := kernels.Mat[T]{Rows: shape[0], Cols: shape[1], Stride: shape[1], Data: memory.Make[T](shape[0] * shape[1])} // in large pages, like NumPy's
	for i := range v.Data {
		v.Data[i] = T(rand.Float64())
	}
	precision := fmt.Sprintf("%T", T(0))
	cells := []any{fmt.Sprintf("%d x %d, %s", v.Rows, v.Cols, precision)}
	for _, rank := range pairRanks {
		var peer float64
		if err := python.Call("pair", harness.Args{"rows": v.Rows, "cols": v.Cols, "rank": rank, "dtype": precision}, &peer); err != nil {
			return err
		}
		ours := kernelbench.Times(kernelbench.Pair(set, v, rank))[0]
		cells = append(cells, fmt.Sprintf("%v, %v", harness.Seconds(ours), harness.Speedup(peer/ours)))
	}
	table.Row(cells...)
	return nil
}
