// Package solvers holds only tests: fuzz targets and seeded properties for
// whole fits, in every configuration that package fittest lists.
package solvers
