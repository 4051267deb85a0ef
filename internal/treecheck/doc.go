// Package treecheck tests the source tree itself: which packages import which,
// and that the manual's Go code is code that runs.
package treecheck
