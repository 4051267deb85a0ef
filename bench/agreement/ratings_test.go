package agreement

import (
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matrix"
)

func TestHeldOutRatingsArePredicted(t *testing.T) {
	if os.Getenv("NMF_DATA") == "" {
		t.Skip("NMF_DATA is not set")
	}
	v, err := harness.MovieLens()
	if err != nil {
		t.Fatal(err)
	}
	type rating struct {
		film, user int
		stars      float64
	}
	films, users := v.Dims()
	for seed := range uint64(3) {
		var heldOut []rating
		var rows, cols []int32
		var values []float64
		rng, trained := reference.Rand(seed), make([]bool, films)
		v.(mat.NonZeroDoer).DoNonZero(func(film, user int, stars float64) {
			if rng.IntN(10) == 0 {
				heldOut = append(heldOut, rating{film, user, stars})
				return
			}
			rows, cols, values, trained[film] = append(rows, int32(film)), append(cols, int32(user)), append(values, stars), true
		})
		training, err := matrix.NewCOO(films, users, rows, cols, values)
		if err != nil {
			t.Fatal(err)
		}
		penalty := nmf.Penalty{L2: 0.04}
		model, err := nmf.Fit(t.Context(), training, 10, nmf.Options{Missing: nmf.MissingAbsent, PenaltyW: penalty, PenaltyH: penalty})
		if err != nil {
			t.Fatal(err)
		}
		squares, count := 0.0, 0.0
		for _, r := range heldOut {
			if trained[r.film] {
				squares += math.Pow(mat.Dot(model.W.RowView(r.film), model.H.ColView(r.user))-r.stars, 2)
				count++
			}
		}
		rmse := math.Sqrt(squares / count)
		t.Logf("split %d: RMSE %.4f on %.0f ratings, after %d iterations", seed, rmse, count, model.Report.Iterations)
		if !(rmse < 0.87) {
			t.Error("want an RMSE below 0.87")
		}
	}
}
