package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/resultdir"
	"github.com/nmf/nmf/matfile/npy"
)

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
