package nmf

import (
	"archive/zip"
	"encoding/json"
	"io"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/resultdir"
	"github.com/nmf/nmf/matfile/npy"
	"github.com/nmf/nmf/matrix"
)

// The members of a stored model. docs/models.md describes them.
const (
	wFile           = "W.npy"
	hFile           = "H.npy"
	namesFile       = "names.json"
	preparationFile = "preparation.json"
)

// storedReport is the model's part of report.json.
type storedReport struct {
	resultdir.Manifest
	Rank        int       `json:"rank"`
	Shape       [2]int    `json:"shape"`
	ImageShape  []int     `json:"image_shape,omitempty"`
	Minimized   Objective `json:"minimized"`
	Interrupted bool      `json:"interrupted"`
	Report
}

// storedNames is the content of names.json.
type storedNames struct {
	Features []string `json:"features,omitempty"`
	Samples  []string `json:"samples,omitempty"`
}

// An Attachment is a file of the caller's that is saved together with a model.
// Write may run at the same time as that of other attachments.
type Attachment struct {
	Name  string // a plain file name that does not start with a dot
	Write func(io.Writer) error
}

// Save stores m in dir, which it creates if need be, as W.npy, H.npy,
// report.json and, if m has them, names.json and preparation.json. A model that
// is already there is replaced, attachments included, and other files are left
// alone. If Save fails or the process dies, [Load] finds the earlier model or
// this one, whole.
func (m *Model) Save(dir string, attachments ...Attachment) error {
	files, err := m.files(attachments)
	if err != nil {
		return err
	}
	return resultdir.Replace(dir, files)
}

// WriteTo writes the files of [Model.Save] as a zip archive, which [ReadModel]
// and numpy.load read.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	files, err := m.files(nil)
	if err != nil {
		return 0, err
	}
	counter := &countingWriter{Writer: w}
	archive := zip.NewWriter(counter)
	for _, f := range files {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: f.Name, Method: zip.Store})
		if err == nil {
			err = f.Write(member)
		}
		if err != nil {
			return counter.n, err
		}
	}
	err = archive.Close()
	return counter.n, err
}

type countingWriter struct {
	io.Writer
	n int64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.n += int64(n)
	return n, err
}

// files returns what stores m. It refuses a model that could not be loaded again.
func (m *Model) files(attachments []Attachment) (files []resultdir.File, err error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	rows, cols := m.Dims()
	report := &storedReport{
		Rank: m.Rank(), Shape: [2]int{rows, cols}, ImageShape: m.ImageShape,
		Minimized: m.Objective, Interrupted: m.Report.Stop == StopCancelled, Report: m.Report,
	}
	if report.Trace == nil {
		report.Trace = []TracePoint{}
	}
	files = []resultdir.File{m.factorFile(wFile, m.W), m.factorFile(hFile, m.H)}
	if m.Features != nil || m.Samples != nil {
		files = append(files, resultdir.File{Name: namesFile, Write: func(w io.Writer) error {
			return json.NewEncoder(w).Encode(storedNames{m.Features, m.Samples})
		}})
	}
	if m.Preparation != nil {
		files = append(files, resultdir.File{Name: preparationFile, Write: func(w io.Writer) error {
			return json.NewEncoder(w).Encode(m.Preparation)
		}})
	}
	for _, a := range attachments {
		if a.Name == namesFile || a.Name == preparationFile {
			return nil, errorf(ErrOption, "attachment is %q, want a name that is not the model's own", a.Name)
		}
		files = append(files, resultdir.File(a))
	}
	if files, err = resultdir.WithReport(files, m.Details, report); err != nil {
		return nil, errorf(ErrOption, "%w", err)
	}
	return files, nil
}

// factorFile stores a factor of a fit in single precision as float32, unless
// that would change it, as it could a frozen one.
func (m *Model) factorFile(name string, factor *mat.Dense) resultdir.File {
	return resultdir.File{Name: name, Write: func(w io.Writer) error {
		if m.Report.Precision == 32 {
			if narrow := matrix.AsDense[float32](factor); mat.Equal(narrow, factor) {
				return npy.Write(w, narrow)
			}
		}
		return npy.Write(w, factor)
	}}
}
