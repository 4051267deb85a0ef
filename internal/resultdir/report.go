package resultdir

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

const (
	// ReportName is the file that describes a result and lists its files.
	ReportName = "report.json"
	// Format is the version of a result's layout.
	Format = 1
)

// Manifest holds the keys that every report has.
type Manifest struct {
	Format int      `json:"format"`
	Files  []string `json:"files"`
}

// WithReport returns files and their report: one JSON object, a key on each
// line, that has the keys of all the parts. A later part overrides an earlier.
func WithReport(files []File, parts ...any) ([]File, error) {
	manifest := Manifest{Format: Format, Files: []string{ReportName}}
	for _, f := range files {
		if !IsName(f.Name) || slices.Contains(manifest.Files, f.Name) || f.Write == nil {
			return nil, fmt.Errorf("file is %q, want a Write function and a plain name that is not taken", f.Name)
		}
		manifest.Files = append(manifest.Files, f.Name)
	}
	keys := map[string]json.RawMessage{}
	for _, part := range append(slices.Clip(parts), manifest) {
		object, err := json.Marshal(part)
		if err == nil && string(object) != "null" {
			err = json.Unmarshal(object, &keys)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", ReportName, err)
		}
	}
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		quoted, _ := json.Marshal(key)
		lines = append(lines, fmt.Sprintf("  %s: %s", quoted, keys[key]))
	}
	return append(slices.Clip(files), File{ReportName, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "{\n%s\n}\n", strings.Join(lines, ",\n"))
		return err
	}}), nil
}

// Members returns the names of the files that make the result in dir, if any.
func Members(dir string) []string {
	var manifest Manifest
	data, err := fs.ReadFile(FS(dir), ReportName)
	if err != nil || json.Unmarshal(data, &manifest) != nil || manifest.Format != Format || !slices.Contains(manifest.Files, ReportName) {
		return nil // it may be another program's report
	}
	return slices.DeleteFunc(manifest.Files, func(name string) bool { return !IsName(name) })
}
