// Package conformance holds only tests: the hard inputs and the promises that
// every solver must meet, under each loss, precision and storage that it takes.
// Package fittest lists those configurations, and checks every fit made here
// against plain formulas.
package conformance
