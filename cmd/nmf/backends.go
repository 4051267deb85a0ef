package main

import "github.com/nmf/nmf/kernels"

type backendsCommand struct {
	jsonFlag
}

func (*backendsCommand) Help() string {
	return `The fastest is selected, unless --backend or the variable NMF_BACKEND names another.

Examples:

  nmf backends
  NMF_BACKEND=go nmf backends --json`
}

func (b *backendsCommand) Run(c *console) error {
	set, err := kernels.For[float64](kernels.Auto)
	if err != nil {
		return err
	}
	if b.JSON {
		return c.printJSON(map[string]any{"available": kernels.Available(), "selected": set.Backend()})
	}
	for _, backend := range kernels.Available() {
		if backend == set.Backend() {
			c.say("%v (selected)", backend)
		} else {
			c.say("%v", backend)
		}
	}
	return nil
}
