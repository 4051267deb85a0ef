package rank_test

import (
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/rank"
)

func choose(t testing.TB, v mat.Matrix, opts rank.Options) *rank.Survey {
	t.Helper()
	survey, err := rank.Choose(t.Context(), v, opts)
	if err != nil {
		t.Fatal(err)
	}
	return survey
}

func dataPath(t testing.TB, name string) string {
	t.Helper()
	if os.Getenv("NMF_DATA") == "" || testing.Short() {
		t.Skip("NMF_DATA is not set, or the run is short")
	}
	return filepath.Join(os.Getenv("NMF_DATA"), name)
}

func read(t testing.TB, path string) mat.Matrix {
	t.Helper()
	file, err := matfile.Read(path, matfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file.Matrix
}
