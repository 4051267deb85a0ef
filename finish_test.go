package nmf_test

import (
	"io"
	"math"
	"testing"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
)

func TestAFitWhoseFirstLossOverflowsIsSaved(t *testing.T) {
	v := reference.LowRank(reference.Rand(1), 20, 30, 3, 0.01)
	plain, err := nmf.Fit(t.Context(), v, 3, nmf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	between := math.Sqrt(plain.Report.Trace[0].Objective * plain.Report.Loss)
	v.Scale(math.Sqrt(math.MaxFloat64)/math.Sqrt(between), v)
	huge, err := nmf.Fit(t.Context(), v, 3, nmf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := huge.WriteTo(io.Discard); err != nil {
		t.Error(err)
	}
}
