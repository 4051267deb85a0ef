package main

import (
	"encoding/json"
	"io"
	"path/filepath"
	"slices"

	"github.com/nmf/nmf"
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
