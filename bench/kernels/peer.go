package main

import (
	_ "embed"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/kernelbench"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/kernels"
)

//go:embed peer.py
var script []byte

// A peer is OpenBLAS, inside Python.
type peer struct {
	*harness.Python
	name string
}

// withPeer starts the peer for one table.
func withPeer(table func(*peer) error) (err error) {
	peers, err := harness.FindPeers()
	if err != nil {
		return err
	}
	p := new(peer)
	if p.Python, err = peers.StartPython(script); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	if err := p.Call("library", nil, &p.name); err != nil {
		return err
	}
	return table(p)
}

// race returns the best seconds of our call and of the peer's function, which take turns.
func (p *peer) race(call func(), function string, args harness.Args) (ours, theirs float64, err error) {
	ours, theirs = math.Inf(1), math.Inf(1)
	for range 6 {
		var seconds float64
		if err := p.Call(function, args, &seconds); err != nil {
			return 0, 0, err
		}
		theirs = min(theirs, seconds)
		for range 3 {
			ours = min(ours, kernelbench.TimeOf(call, 1).Seconds())
		}
	}
	return ours, theirs, nil
}

// packed returns a random matrix without padding, in large pages as NumPy's are.
func packed[T kernels.Float](rows, cols int) kernels.Mat[T] {
	m := kernels.Mat[T]{Rows: rows, Cols: cols, Stride: cols, Data: memory.Make[T](rows * cols)}
	for i := range m.Data {
		m.Data[i] = T(rand.Float64())
	}
	return m
}
