package swing

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"path/filepath"
	"slices"

	"github.com/nmf/nmf/matfile"
)

const baseMVA = 100

// ReadNewEngland reads the 39-bus system from a folder. ieee39_bus.csv,
// ieee39_branch.csv and ieee39_gen.csv hold MATPOWER's solved case, under its
// column names. ieee39_machines.csv has the columns name, bus, units, H_100MVA
// and xdp_100MVA.
func ReadNewEngland(dir string) (*System, error) {
	buses, busErr := readRows(dir, "bus", matfile.No)
	branches, branchErr := readRows(dir, "branch", matfile.No)
	outputs, outputErr := readRows(dir, "gen", matfile.No)
	machines, machineErr := readRows(dir, "machines", matfile.Yes)
	if err := errors.Join(busErr, branchErr, outputErr, machineErr); err != nil {
		return nil, err
	}
	if len(buses) != 39 || len(machines) != len(outputs) {
		return nil, fmt.Errorf("%s has %d buses, and %d machines for %d generators; want the 39-bus system", dir, len(buses), len(machines), len(outputs))
	}
	s := &System{buses: len(buses)}
	for range len(buses) + len(machines) {
		s.admittance = append(s.admittance, make([]complex128, len(buses)+len(machines)))
	}
	for i, bus := range buses {
		load := complex(bus["Pd"], -bus["Qd"]) / complex(bus["Vm"]*bus["Vm"], 0)
		s.admittance[i][i] = (load + complex(bus["Gs"], bus["Bs"])) / baseMVA
	}
	for _, b := range branches {
		s.connect(int(b["from"])-1, int(b["to"])-1, complex(b["r"], b["x"]), b["b"], cmp.Or(b["ratio"], 1))
	}
	for _, rows := range [][]row{outputs, machines} {
		slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a["bus"], b["bus"]) })
	}
	for k, m := range machines {
		// The table gives parallel units their joint reactance. The usual
		// classical data give the plant that of one unit: 0.132 at bus 34.
		reactance := complex(0, m["xdp_100MVA"]*m["units"])
		bus := int(m["bus"])
		v := cmplx.Rect(buses[bus-1]["Vm"], buses[bus-1]["Va"]*math.Pi/180)
		current := cmplx.Conj(complex(outputs[k]["Pg"], outputs[k]["Qg"]) / baseMVA / v)
		s.Machines = append(s.Machines, Machine{bus, m["H_100MVA"], v + reactance*current})
		s.connect(bus-1, len(buses)+k, reactance, 0, 1)
	}
	return s, nil
}

// connect adds a π section, with an ideal transformer at its first end.
func (s *System) connect(from, to int, impedance complex128, charging, ratio float64) {
	series, shunt, tap := 1/impedance, complex(0, charging/2), complex(ratio, 0)
	s.admittance[from][from] += (series + shunt) / (tap * tap)
	s.admittance[to][to] += series + shunt
	s.admittance[from][to] -= series / tap
	s.admittance[to][from] -= series / tap
}

// A row gives a value for each heading.
type row map[string]float64

func readRows(dir, table string, named matfile.Choice) ([]row, error) {
	f, err := matfile.Read(filepath.Join(dir, "ieee39_"+table+".csv"), matfile.Options{Header: matfile.Yes, Index: named})
	if err != nil {
		return nil, err
	}
	defer f.Close()
	count, _ := f.Matrix.Dims()
	rows := make([]row, count)
	for i := range rows {
		rows[i] = row{}
		for j, heading := range f.ColNames {
			rows[i][heading] = f.Matrix.At(i, j)
		}
	}
	return rows, nil
}
