//go:build !race

package nmf_test

const raceDetector = false
