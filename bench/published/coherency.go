package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/nmf/nmf/apps/coherency"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/swing"
)

func init() {
	experiments["coherency"] = experiment{"coherent generators after two faults in the 39-bus system, by NMF and PCA", coherentGenerators}
}

func coherentGenerators(out io.Writer) error {
	system, err := swing.ReadNewEngland(filepath.Join(os.Getenv("NMF_DATA"), "power"))
	if err != nil {
		return err
	}
	for _, fault := range []struct {
		bus, groups int
		published   string
	}{
		{9, 5, "{30} {31,32} {33,35,36,37} {34,38} {39}"},
		{28, 6, "{30} {31,32,33,35,36} {34} {37} {38} {39}"},
	} {
		speeds, err := system.Fault(fault.bus)
		if err != nil {
			return err
		}
		table := harness.NewTable(out, fmt.Sprint("Fault at bus ", fault.bus), "Method", "Groups by NMF", "J", "Groups by PCA", "J")
		table.Row("published", fault.published, "", "the same", "")
		for _, method := range []struct {
			name string
			opts coherency.Options
		}{
			{"defaults", coherency.Options{Groups: fault.groups}},
			{"rank 3", coherency.Options{Groups: fault.groups, Rank: 3}},
			{"rank 3, scaled", coherency.Options{Groups: fault.groups, Rank: 3, ScaleComponents: true}},
		} {
			r, err := coherency.Find(context.Background(), speeds, method.opts)
			if err != nil {
				return err
			}
			table.Row(method.name, system.Spell(r.Groups), fmt.Sprintf("%.3f", r.J), system.Spell(r.PCA.Groups), fmt.Sprintf("%.3f", r.PCA.J))
		}
	}
	return nil
}
