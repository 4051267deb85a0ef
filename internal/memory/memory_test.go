package memory

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestCheckGivesBothFigures(t *testing.T) {
	if err := Check(Limit(), "all"); err != nil {
		t.Error(err)
	}
	err := Check(2.5e18, "a job of %d parts", 3)
	if !errors.Is(err, ErrTooLarge) || !strings.HasSuffix(err.Error(), "a job of 3 parts needs 2.5 EB, and the limit here is "+Size(Limit())) {
		t.Errorf("error is %v", err)
	}
}

func TestSize(t *testing.T) {
	for bytes, want := range map[float64]string{0: "0 bytes", 999: "999 bytes", 999_999: "1 MB", 1.234e9: "1.23 GB"} {
		if got := Size(bytes); got != want {
			t.Errorf("%v is %q, want %q", bytes, got, want)
		}
	}
}

func TestMakeGivesZeros(t *testing.T) {
	for _, n := range []int{0, 3, hugePage/4 + 1} {
		if values := Make[float32](n); len(values) != n || slices.ContainsFunc(values, func(v float32) bool { return v != 0 }) {
			t.Errorf("got %d values, want %d zeros", len(values), n)
		}
	}
}
