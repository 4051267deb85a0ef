package harness

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matfile/npy"
	"github.com/nmf/nmf/matrix"
)

//go:embed bridge.py
var bridgeSource []byte

// Python is a running script that ends in a call of bridge.serve.
type Python struct {
	cmd     *exec.Cmd
	calls   io.WriteCloser
	answers *json.Decoder
	dir     string
	sent    map[mat.Matrix]file
}

// Args are the keyword arguments of a call. A mat.Matrix among them arrives as
// a NumPy array or a SciPy matrix of the same precision and order. It is written
// only once, so it must not change between calls.
type Args map[string]any

// An Array receives a NumPy array from a call.
type Array struct{ mat.Matrix }

// file describes a matrix on its way between Go and Python.
type file struct {
	Path       string `json:"npy"`
	Transposed bool   `json:"transposed"`
	Sparse     []int  `json:"sparse,omitempty"` // the shape of a sparse matrix
}

// StartPython runs the script, whose source is given. It waits for the imports,
// which would take a core from the first timing.
func (p Peers) StartPython(script []byte) (*Python, error) {
	dir, err := os.MkdirTemp("", "nmf-bench")
	if err != nil {
		return nil, err
	}
	main := filepath.Join(dir, "main.py")
	cmd := p.Command("python", main)
	calls, callsErr := cmd.StdinPipe()
	answers, answersErr := cmd.StdoutPipe()
	err = errors.Join(callsErr, answersErr, os.WriteFile(main, script, 0o644), os.WriteFile(filepath.Join(dir, "bridge.py"), bridgeSource, 0o644))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	python := &Python{cmd, calls, json.NewDecoder(answers), dir, map[mat.Matrix]file{}}
	if err := python.answers.Decode(new(string)); err != nil {
		return nil, errors.Join(fmt.Errorf("the peer did not start: %w", err), python.Close())
	}
	return python, nil
}

// Close ends the script and removes its files.
func (p *Python) Close() error {
	return errors.Join(p.calls.Close(), p.cmd.Wait(), os.RemoveAll(p.dir))
}

// Call runs one of the script's functions and decodes its answer into result.
func (p *Python) Call(function string, args Args, result any) error {
	encoded := Args{}
	for name, value := range args {
		if m, ok := value.(mat.Matrix); ok {
			if err := p.send(m); err != nil {
				return err
			}
			value = p.sent[m]
		}
		encoded[name] = value
	}
	if err := json.NewEncoder(p.calls).Encode([]any{function, encoded}); err != nil {
		return err
	}
	if err := p.answers.Decode(result); err != nil {
		return fmt.Errorf("the peer's %s gave no answer: %w", function, err)
	}
	return nil
}

// Forget removes the files of the matrices that were sent so far.
func (p *Python) Forget() (err error) {
	for _, f := range p.sent {
		err = errors.Join(err, os.RemoveAll(filepath.Dir(f.Path)))
	}
	clear(p.sent)
	return err
}

func (p *Python) send(m mat.Matrix) error {
	if _, ok := p.sent[m]; ok {
		return nil
	}
	dir, err := os.MkdirTemp(p.dir, "")
	if err != nil {
		return err
	}
	write := writeMatrix[float64]
	if matrix.IsFloat32(m) {
		write = writeMatrix[float32]
	}
	p.sent[m], err = write(filepath.Join(dir, "values"), m)
	return err
}

func writeMatrix[T kernels.Float](path string, m mat.Matrix) (file, error) {
	if s, ok := m.(*matrix.Sparse[T]); ok {
		lines, byColumns := s.Lines()
		ptr := make([]int64, len(lines.Ptr))
		for i, offset := range lines.Ptr {
			ptr[i] = int64(offset - lines.Ptr[0])
		}
		return file{path, byColumns, []int{lines.Rows, lines.Cols}},
			errors.Join(writeVector(path, lines.Values), writeVector(path+".index", lines.Index), writeVector(path+".ptr", ptr))
	}
	lines, byColumns := matrix.AsDense[T](m).Lines()
	return file{Path: path, Transposed: byColumns}, create(path, func(w io.Writer) error {
		return npy.Write(w, matrix.FromLines(lines, false))
	})
}

func writeVector[T npy.Number](path string, values []T) error {
	return create(path, func(w io.Writer) error { return npy.WriteValues(w, []int{len(values)}, values) })
}

func create(path string, write func(io.Writer) error) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}

// UnmarshalJSON reads, and then removes, the file that the script wrote.
func (a *Array) UnmarshalJSON(text []byte) error {
	var f file
	if err := json.Unmarshal(text, &f); err != nil {
		return err
	}
	content, err := os.ReadFile(f.Path)
	if err != nil {
		return err
	}
	array, err := npy.Parse(content)
	if err != nil {
		return err
	}
	a.Matrix, err = array.Matrix(0)
	return errors.Join(err, os.Remove(f.Path))
}
