package nmf_test

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
)

func emptyOnline(t *testing.T, rank int, opts nmf.Options) *nmf.Online {
	t.Helper()
	online, err := nmf.NewOnline(rank, opts)
	if err != nil {
		t.Fatal(err)
	}
	return online
}

func TestOnlineGoesOnExactlyFromItsState(t *testing.T) {
	v := noisyMixtures(1, 21, 80, 3)
	for _, opts := range []nmf.Options{{}, {Loss: nmf.KL, Precision: 32}, {PenaltyH: nmf.Penalty{L1: 0.1}}, {W0: v.Slice(0, 21, 0, 3)}} {
		writer, reader := emptyOnline(t, 3, opts), emptyOnline(t, 3, opts)
		feed(t, writer, v, 40)
		var state bytes.Buffer
		if err := errors.Join(writer.WriteState(&state), reader.ReadState(&state)); err != nil {
			t.Fatal(err)
		}
		if !mat.Equal(feed(t, writer, v, 40).W, feed(t, reader, v, 40).W) {
			t.Errorf("%+v: W differs after the state was read", opts)
		}
	}
}

func TestOnlineStateSample(t *testing.T) {
	sample, err := os.ReadFile("testdata/online-v1.json") // learned from multiples of (3, 4)
	if err != nil {
		t.Fatal(err)
	}
	online := emptyOnline(t, 1, nmf.Options{})
	if err := online.ReadState(bytes.NewReader(sample)); err != nil {
		t.Fatal(err)
	}
	w := feed(t, online, mat.NewDense(2, 1, []float64{0.01, 0}), 1).W
	if !mat.EqualApprox(w, mat.NewDense(2, 1, []float64{0.6, 0.8}), 1e-3) {
		t.Errorf("W is %v after a faint sample, want it still near (0.6, 0.8)", w.RawMatrix().Data)
	}

	for want, err := range map[string]error{
		"rank 2":   emptyOnline(t, 2, nmf.Options{}).ReadState(bytes.NewReader(sample)),
		"loss":     emptyOnline(t, 1, nmf.Options{Loss: nmf.KL}).ReadState(bytes.NewReader(sample)),
		"format 2": online.ReadState(strings.NewReader(`{"format":2}`)),
		"EOF":      online.ReadState(bytes.NewReader(sample[:40])),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error is %v, want one with %q", err, want)
		}
	}
}

func TestOnlineKeepsPartsThatABatchDoesNotUse(t *testing.T) {
	online := emptyOnline(t, 3, nmf.Options{})
	before := feed(t, online, noisyMixtures(1, 21, 400, 3), 100).W
	if after := feed(t, online, mat.NewDense(21, 2, nil), 2).W; !mat.EqualApprox(after, before, 0.02) {
		t.Errorf("W is %v after a batch of zeros, want about %v", after, before)
	}
}
