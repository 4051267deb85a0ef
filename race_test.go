//go:build race

package nmf_test

// raceDetector makes sync.Pool drop items at random.
const raceDetector = true
