package nmf

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/resultdir"
	"github.com/nmf/nmf/matfile/npy"
	"github.com/nmf/nmf/prepare"
)

// Load returns the model that [Model.Save] stored in dir. The error wraps
// [fs.ErrNotExist] if a file is absent, and [ErrFormat] if one is unusable.
func Load(dir string) (*Model, error) {
	m, err := readModel(resultdir.FS(dir))
	if err != nil {
		return nil, fmt.Errorf("cannot load a model from %s: %w", dir, err)
	}
	return m, nil
}

// ReadModel reads r to its end and returns the model that [Model.WriteTo] wrote there.
func ReadModel(r io.Reader) (*Model, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errorf(ErrFormat, "%w", err)
	}
	return readModel(archive)
}

func readModel(files fs.FS) (*Model, error) {
	report, details, err := readReport(files)
	if err != nil {
		return nil, err
	}
	m := &Model{ImageShape: report.ImageShape, Details: details, Objective: report.Minimized, Report: report.Report}
	if m.W, err = readFactor(files, wFile, report.Shape[0], report.Rank); err != nil {
		return nil, err
	}
	if m.H, err = readFactor(files, hFile, report.Rank, report.Shape[1]); err != nil {
		return nil, err
	}
	if slices.Contains(report.Files, namesFile) {
		var names storedNames
		if err := readMember(files, namesFile, func(data []byte) error { return json.Unmarshal(data, &names) }); err != nil {
			return nil, err
		}
		m.Features, m.Samples = names.Features, names.Samples
	}
	if slices.Contains(report.Files, preparationFile) {
		m.Preparation = new(prepare.Recipe)
		if err := readMember(files, preparationFile, func(data []byte) error { return json.Unmarshal(data, m.Preparation) }); err != nil {
			return nil, err
		}
	}
	if err := m.validate(); err != nil {
		return nil, errorf(ErrFormat, "%w", err)
	}
	return m, nil
}

// readMember gives parse the content of a file, and names the file in its error.
func readMember(files fs.FS, name string, parse func([]byte) error) error {
	info, err := fs.Stat(files, name)
	if err != nil {
		return err
	}
	if err := fits(2*float64(uint64(info.Size())), "reading %s", name); err != nil {
		return err
	}
	data, err := fs.ReadFile(files, name)
	if err == nil {
		err = parse(data)
	}
	if err != nil {
		return errorf(ErrFormat, "%s: %w", name, err)
	}
	return nil
}

// readReport returns the keys of report.json that a model has fields for, and the others.
func readReport(files fs.FS) (report storedReport, details map[string]any, err error) {
	err = readMember(files, resultdir.ReportName, func(data []byte) error {
		// Another version may give any other key another type.
		if err := json.Unmarshal(data, &details); err != nil {
			return err
		}
		if format := details["format"]; format != float64(resultdir.Format) {
			return fmt.Errorf("format is %v, and this version of nmf reads only format %d", format, resultdir.Format)
		}
		return json.Unmarshal(data, &report)
	})
	for _, field := range reflect.VisibleFields(reflect.TypeOf(report)) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		delete(details, key)
	}
	if len(details) == 0 {
		details = nil
	}
	return report, details, err
}

func readFactor(files fs.FS, name string, rows, cols int) (factor *mat.Dense, err error) {
	err = readMember(files, name, func(data []byte) error {
		array, err := npy.Parse(data)
		if err != nil {
			return err
		}
		if rows < 1 || cols < 1 || !slices.Equal(array.Shape, []int{rows, cols}) {
			return fmt.Errorf("shape is %v, want a matrix of %d x %d as %s has it", array.Shape, rows, cols, resultdir.ReportName)
		}
		values, err := npy.Values[float64](array)
		if err == nil {
			factor = mat.NewDense(rows, cols, values)
		}
		return err
	})
	return factor, err
}
