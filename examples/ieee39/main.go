// Ieee39 simulates a short circuit in the New England 39-bus system, and prints
// the rotor speeds as a table for nmf coherency. Generators are named by bus.
//
//	go run ./examples/ieee39 FOLDER BUS > speeds.csv
//
// docs/coherency.md describes the files in the folder.
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/swing"
	"github.com/nmf/nmf/matfile"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "ieee39:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 2 {
		return errors.New("want the folder of the system's tables, and the bus of the fault")
	}
	bus, err := strconv.Atoi(args[1])
	if err != nil {
		return fmt.Errorf("bus is %q, want a number", args[1])
	}
	system, err := swing.ReadNewEngland(args[0])
	if err != nil {
		return err
	}
	speeds, err := system.Fault(bus)
	if err != nil {
		return err
	}
	rows, _ := speeds.Dims()
	time := mat.NewVecDense(rows, nil)
	for i := range rows {
		time.SetVec(i, float64(i)/(1/swing.Interval))
	}
	names := []string{"time"}
	for _, m := range system.Machines {
		names = append(names, strconv.Itoa(m.Bus))
	}
	var table mat.Dense
	table.Augment(time, speeds)
	return matfile.WriteTable(os.Stdout, &table, matfile.Names{Cols: names}, ',')
}
