// Package swing simulates a short circuit with the classical model of a power
// system: each generator is a constant voltage behind its transient reactance,
// loads are constant admittances, and nothing damps or controls.
package swing

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// Interval is the time between samples, in seconds.
	Interval = 0.01

	samples        = 300
	stepsPerSample = 2
	faultSamples   = 10
	synchronous    = 2 * math.Pi * 60 // rad/s
)

// A System is a network at rest. All figures are per unit.
type System struct {
	Machines []Machine
	buses    int
	// admittance has the buses, and then each machine's internal node.
	admittance [][]complex128
}

// A Machine is a generator.
type Machine struct {
	Bus     int        // from 1
	inertia float64    // H, in seconds
	voltage complex128 // behind the transient reactance
}

// Fault grounds a bus for 0.1 s, and returns 3 s of rotor speeds from its start,
// with a column for each machine.
func (s *System) Fault(bus int) (*mat.Dense, error) {
	if bus < 1 || bus > s.buses {
		return nil, fmt.Errorf("bus is %d, want 1 to %d", bus, s.buses)
	}
	n := len(s.Machines)
	healthy, faulted := s.reduce(-1), s.reduce(bus-1)
	state := make([]float64, 2*n) // angles, then speeds
	for i, m := range s.Machines {
		state[i], state[n+i] = cmplx.Phase(m.voltage), 1
	}
	mechanical := s.power(healthy, state[:n])
	speeds := mat.NewDense(samples, n, nil)
	for sample := range samples {
		speeds.SetRow(sample, state[n:])
		network := healthy
		if sample < faultSamples {
			network = faulted
		}
		for range stepsPerSample {
			rungeKutta(state, Interval/stepsPerSample, func(state []float64) []float64 {
				rates := make([]float64, 2*n)
				for i, electrical := range s.power(network, state[:n]) {
					rates[i] = synchronous * (state[n+i] - 1)
					rates[n+i] = (mechanical[i] - electrical) / (2 * s.Machines[i].inertia)
				}
				return rates
			})
		}
	}
	return speeds, nil
}

// reduce eliminates the buses (Kron's reduction), of which one may be grounded.
func (s *System) reduce(grounded int) [][]complex128 {
	y := make([][]complex128, len(s.admittance))
	for i := range y {
		y[i] = slices.Clone(s.admittance[i])
	}
	for k := range s.buses {
		for i := k + 1; i < len(y) && k != grounded; i++ {
			for j := k + 1; j < len(y); j++ {
				y[i][j] -= y[i][k] * y[k][j] / y[k][k]
			}
		}
	}
	y = y[s.buses:]
	for i := range y {
		y[i] = y[i][s.buses:]
	}
	return y
}

// power returns Re(E·conj(YE)) for each machine.
func (s *System) power(y [][]complex128, angles []float64) []float64 {
	e, power := make([]complex128, len(angles)), make([]float64, len(angles))
	for i, m := range s.Machines {
		e[i] = cmplx.Rect(cmplx.Abs(m.voltage), angles[i])
	}
	for i := range e {
		for j := range e {
			power[i] += real(e[i] * cmplx.Conj(y[i][j]*e[j]))
		}
	}
	return power
}

// rungeKutta takes one step of the classical fourth-order method.
func rungeKutta(x []float64, h float64, rates func([]float64) []float64) {
	ahead := func(share float64, k []float64) []float64 {
		return rates(floats.AddScaledTo(make([]float64, len(x)), x, share*h, k))
	}
	k1 := rates(x)
	k2 := ahead(0.5, k1)
	k3 := ahead(0.5, k2)
	k4 := ahead(1, k3)
	for i := range x {
		x[i] += h * (k1[i] + 2*k2[i] + 2*k3[i] + k4[i]) / 6
	}
}

// Spell names groups of machines by their buses, as in "{30,37} {39}".
func (s *System) Spell(groups [][]int) string {
	var sets []string
	for _, group := range groups {
		var buses []string
		for _, machine := range group {
			buses = append(buses, strconv.Itoa(s.Machines[machine].Bus))
		}
		sets = append(sets, "{"+strings.Join(buses, ",")+"}")
	}
	return strings.Join(sets, " ")
}
