package reference

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// AirSpecies names the rows of an [Air]. The first five are each the marker of
// one source, and the last is the total mass.
var AirSpecies = []string{
	"Ba", "levoglucosan", "V", "Si", "Na",
	"OC", "EC", "sulfate", "nitrate", "ammonium", "Cl", "K", "Ca", "Al", "Fe", "Mg", "Ti", "Zn", "Cu", "Ni", "PM2.5",
}

// airProfiles has made-up parts per thousand of traffic, wood smoke, oil burning,
// soil and sea salt, for each species but the total.
var airProfiles = [][5]float64{
	{4, 0, 0, 0, 0}, {0, 60, 0, 0, 0}, {0, 0, 3, 0, 0}, {0, 0, 0, 220, 0}, {0, 0, 0, 0, 260},
	{300, 420, 90, 50, 15}, {220, 70, 40, 5, 0}, {25, 20, 450, 15, 80}, {120, 30, 15, 20, 60}, {35, 12, 150, 0, 0},
	{2, 10, 0, 2, 400}, {2, 25, 1, 16, 10}, {8, 2, 2, 60, 10}, {2, 0, 1, 75, 0}, {25, 1, 3, 45, 0},
	{1, 0.5, 0.5, 12, 32}, {0.6, 0, 0.1, 5, 0}, {4, 1.5, 0.5, 0.3, 0}, {3, 0.1, 0.1, 0.1, 0}, {0.1, 0, 1, 0.05, 0},
}

// AirErrorFraction is the relative error of every species of an [Air].
const AirErrorFraction = 0.1

// Air is a simulated series of daily samples of particles from five sources.
type Air struct {
	Profiles, Contributions *mat.Dense // the truth; contributions are in units of the total
	Readings                *mat.Dense // species by days, with NaN for a gap
	DetectionLimits         []float64
}

// NewAir draws profiles that vary by about 30% around fixed ones, and log-normal
// contributions that correlate by 0.5 from one day to the next. From 5% to 30% of
// each trace species is below its detection limit, and the limits of the bulk
// species are ten times lower than that. Every second species gives half the limit
// there, and the others their noisy value, which may be negative. Of all readings
// 1% are 3 to 10 times too high, and 5% are missing.
func NewAir(rng *rand.Rand, days int) Air { return newAir(rng, days, 0.1) }

// NewFaintAir is [NewAir] with the bulk species as near their limits as the others.
func NewFaintAir(rng *rand.Rand, days int) Air { return newAir(rng, days, 1) }

func newAir(rng *rand.Rand, days int, bulkLimit float64) Air {
	species := len(AirSpecies)
	a := Air{Profiles: Fill(species, 5, func(i, k int) float64 {
		if i == species-1 {
			return 1
		}
		return airProfiles[i][k] / 1000 * math.Exp(0.3*rng.NormFloat64())
	})}
	level := rng.NormFloat64()
	a.Contributions = Fill(5, days, func(k, _ int) float64 {
		level = 0.5*level + math.Sqrt(0.75)*rng.NormFloat64()
		return [...]float64{2.5, 2, 3, 1, 0.6}[k] * math.Exp(level)
	})
	truth := Product(a.Profiles, a.Contributions)
	for i := range species {
		sorted := slices.Sorted(slices.Values(truth.RawRowView(i)))
		a.DetectionLimits = append(a.DetectionLimits, sorted[int((0.05+0.25*rng.Float64())*float64(days))])
		if slices.Contains([]string{"OC", "EC", "sulfate", "nitrate", "ammonium", "PM2.5"}, AirSpecies[i]) {
			a.DetectionLimits[i] *= bulkLimit
		}
	}
	a.Readings = Fill(species, days, func(i, j int) float64 {
		limit, x := a.DetectionLimits[i], truth.At(i, j)
		x += math.Hypot(AirErrorFraction*x, limit/2) * rng.NormFloat64()
		switch fate := rng.Float64(); {
		case fate < 0.05:
			return math.NaN()
		case fate < 0.06:
			return math.Abs(x) * (3 + 7*rng.Float64())
		case x <= limit && i%2 == 1:
			return limit / 2
		}
		return x
	})
	return a
}
