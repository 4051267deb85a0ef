package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/resultdir"
	"github.com/nmf/nmf/matfile/npy"
)

// source is the content of source.json: how the command came by a result.
type source struct {
	Command string `json:"command"`
	Input   string `json:"input"` // without its directory, since results get passed on
	// Flags are those that were given, of the ones that shape the problem and
	// that the model does not record.
	Flags []string       `json:"flags,omitempty"`
	Names *nmf.Alignment `json:"names,omitempty"`
}

func newSource(command string, in *input, opts *nmf.Options) source {
	s := source{Command: command, Input: filepath.Base(in.path)}
	for flag, given := range map[string]bool{
		"--transpose": in.flags.Transpose, "--sigma": opts.Sigma != nil, "--weights": opts.Weights != nil,
		"--freeze": opts.FrozenW != nil, "--freeze-h": opts.FrozenH != nil,
	} {
		if given {
			s.Flags = append(s.Flags, flag)
		}
	}
	slices.Sort(s.Flags)
	return s
}

func (s source) write(w io.Writer) error { return json.NewEncoder(w).Encode(s) }

// A result is a directory that the command wrote. Of one that the library
// saved, only the model is set.
type result struct {
	model              *nmf.Model
	source             source
	residuals, lengths []float64
}

func loadResult(dir string) (*result, error) {
	if about, ok := savedSet(dir); ok {
		return nil, fmt.Errorf("%w: %s holds a %s model, which only transform takes", nmf.ErrOption, dir, about.Model)
	}
	model, err := nmf.Load(dir)
	if err != nil {
		return nil, err
	}
	r, members := &result{model: model}, resultdir.Members(dir)
	for name, parse := range map[string]func([]byte) error{
		sourceFile: func(data []byte) error { return json.Unmarshal(data, &r.source) },
		errorsFile: r.parseErrors,
	} {
		if !slices.Contains(members, name) {
			continue
		}
		data, err := fs.ReadFile(resultdir.FS(dir), name)
		if err == nil {
			err = parse(data)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w", filepath.Join(dir, name), err)
		}
	}
	return r, nil
}

func (r *result) parseErrors(data []byte) error {
	array, err := npy.Parse(data)
	if err != nil {
		return err
	}
	_, n := r.model.Dims()
	if !slices.Equal(array.Shape, []int{2, n}) {
		return fmt.Errorf("%w: shape is %v, want [2 %d]", nmf.ErrFormat, array.Shape, n)
	}
	values, err := npy.Values[float64](array)
	if err == nil {
		r.residuals, r.lengths = values[:n], values[n:]
	}
	return err
}
