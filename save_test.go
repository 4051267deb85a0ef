package nmf_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
)

// sampleModel is the model in testdata/model-v1.
func sampleModel() *nmf.Model {
	return &nmf.Model{
		W:        mat.NewDense(4, 2, []float64{0.6, 0, 0.8, 0, 0, 0.28, 0, 0.96}),
		H:        mat.NewDense(2, 3, []float64{10, 5, 0, 0, 2.5, 5}),
		Features: []string{"iron", "zinc", "=lead", "<tin>"}, Samples: []string{"May", "June", "July"},
		ImageShape: []int{2, 2}, Details: map[string]any{"columns": []any{0.0, 2.0}},
		Objective: nmf.Objective{
			Loss: nmf.KL, Missing: nmf.MissingNaN, PenaltyH: nmf.Penalty{L1: 0.1}, RatesH: []nmf.Penalty{{L1: 0.25}, {L1: 0.5}},
		},
		Report: nmf.Report{
			Iterations: 2, Stop: nmf.StopMaxIter, Loss: 0.5, Objective: 0.75, RelativeError: 0.125, Shares: []float64{0.7, 0.3},
			Solver: nmf.MU, Init: nmf.InitRandom, Precision: 64, Seconds: 0.01,
			Trace: []nmf.TracePoint{{Iteration: 1, Seconds: 0.004, Objective: 2}, {Iteration: 2, Seconds: 0.008, Objective: 0.75}},
		},
	}
}

func TestLoadsFormat1(t *testing.T) {
	got, err := nmf.Load("testdata/model-v1")
	if err != nil || !reflect.DeepEqual(got, sampleModel()) {
		t.Errorf("got %+v, %v, want %+v", got, err, sampleModel())
	}
}

func TestSavedModelsComeBack(t *testing.T) {
	for _, precision := range []int{32, 64} {
		want, dir := sampleModel(), filepath.Join(t.TempDir(), "new", "model")
		want.Report.Precision = precision // H fits float32, and W does not
		if err := want.Save(dir); err != nil {
			t.Fatal(err)
		}
		if got, err := nmf.Load(dir); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("Load gave %+v, %v, want %+v", got, err, want)
		}
		var stream bytes.Buffer
		if n, err := want.WriteTo(&stream); err != nil || n != int64(stream.Len()) {
			t.Fatalf("WriteTo gave %d, %v for %d bytes", n, err, stream.Len())
		}
		if _, err := nmf.ReadModel(bytes.NewReader(stream.Bytes()[:stream.Len()/2])); !errors.Is(err, nmf.ErrFormat) {
			t.Errorf("half a stream gave %v", err)
		}
		if got, err := nmf.ReadModel(&stream); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("ReadModel gave %+v, %v, want %+v", got, err, want)
		}
	}
}

func TestSaveReplacesOnlyTheEarlierModel(t *testing.T) {
	dir, m := t.TempDir(), sampleModel()
	nothing := func(io.Writer) error { return nil }
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "mine.txt"), nil, 0o666), m.Save(dir, nmf.Attachment{Name: "extra", Write: nothing})); err != nil {
		t.Fatal(err)
	}
	m.Features, m.Samples = nil, nil
	full := errors.New("disk full")
	if err := m.Save(dir, nmf.Attachment{Name: "big", Write: func(io.Writer) error { return full }}); !errors.Is(err, full) {
		t.Errorf("a failed write gave %v", err)
	}
	if got, err := nmf.Load(dir); err != nil || !reflect.DeepEqual(got, sampleModel()) {
		t.Errorf("after a failed save the model is %+v, %v", got, err)
	}
	for _, name := range []string{"", "../up", ".hidden", "W.npy", "names.json", "report.json"} {
		if err := m.Save(dir, nmf.Attachment{Name: name, Write: nothing}); !errors.Is(err, nmf.ErrOption) {
			t.Errorf("attachment %q gave %v", name, err)
		}
	}
	if err := m.Save(dir); err != nil {
		t.Fatal(err)
	}
	if got, _ := fs.Glob(os.DirFS(dir), "*"); strings.Join(got, " ") != "H.npy W.npy mine.txt report.json" {
		t.Errorf("the directory holds %v", got)
	}
}

func TestSaveRefusesWhatCouldNotBeLoaded(t *testing.T) {
	for name, spoil := range map[string]func(*nmf.Model){
		"no H":        func(m *nmf.Model) { m.H = nil },
		"NaN":         func(m *nmf.Model) { m.W.Set(1, 1, math.NaN()) },
		"short names": func(m *nmf.Model) { m.Samples = m.Samples[:1] },
		"image shape": func(m *nmf.Model) { m.ImageShape = []int{3, 1} },
		"details":     func(m *nmf.Model) { m.Details["x"] = math.Inf(1) },
	} {
		m := sampleModel()
		if spoil(m); m.Save(t.TempDir()) == nil {
			t.Errorf("%s: saved", name)
		}
	}
}

func TestLoadRefusesDamage(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{"report.json", `"format": 1`, `"format": 2`, "format is 2"},
		{"report.json", `"rank": 2`, `"rank": 3`, "W.npy"},
		{"report.json", `"kl"`, `"other"`, "other"},
		{"report.json", "{", "[", "report.json"},
		{"names.json", `"May",`, "", "sample names"},
		{"H.npy", "<f8", "<U8", "H.npy"},
	} {
		dir := t.TempDir()
		data, err := os.ReadFile(filepath.Join("testdata/model-v1", c.file))
		damaged := bytes.Replace(data, []byte(c.old), []byte(c.new), 1)
		if err := errors.Join(err, sampleModel().Save(dir), os.WriteFile(filepath.Join(dir, c.file), damaged, 0o666)); err != nil {
			t.Fatal(err)
		}
		if _, err := nmf.Load(dir); !errors.Is(err, nmf.ErrFormat) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	if _, err := nmf.Load(t.TempDir()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an empty directory gave %v", err)
	}
}
