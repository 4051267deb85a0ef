// Air writes a year of simulated daily samples of particles from five sources to
// the current folder: readings.csv, with -999 for a gap, and limits.csv.
//
//	go run ./examples/air
package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"strings"
	"time"

	"github.com/nmf/nmf/internal/reference"
)

func main() {
	const days = 365
	air := reference.NewFaintAir(reference.Rand(1), days)
	readings := []byte("date," + strings.Join(reference.AirSpecies, ","))
	for day := range days {
		readings = time.Date(2025, 1, 1+day, 0, 0, 0, 0, time.UTC).AppendFormat(readings, "\n"+time.DateOnly)
		for i := range reference.AirSpecies {
			x := air.Readings.At(i, day)
			if math.IsNaN(x) {
				x = -999
			}
			readings = fmt.Appendf(readings, ",%.3g", x)
		}
	}
	limits := []byte("species,detection limit,error fraction\n")
	for i, name := range reference.AirSpecies {
		limits = fmt.Appendf(limits, "%s,%.3g,%g\n", name, air.DetectionLimits[i], reference.AirErrorFraction)
	}
	if err := errors.Join(os.WriteFile("readings.csv", append(readings, '\n'), 0o666), os.WriteFile("limits.csv", limits, 0o666)); err != nil {
		log.Fatal(err)
	}
}
