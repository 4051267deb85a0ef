package main

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestEverySubcommandHasAnExample(t *testing.T) {
	overview, _ := succeed(t)
	for field := range reflect.TypeFor[commands]().Fields() {
		if _, ok := field.Tag.Lookup("cmd"); ok {
			name := strings.ToLower(field.Name)
			help, _ := succeed(t, name, "--help")
			contains(t, overview, name)
			contains(t, help, "Example", "  nmf "+name)
		}
	}
}

func TestVersionAndSuggestions(t *testing.T) {
	if version, _ := succeed(t, "--version"); !strings.HasPrefix(version, "nmf ") {
		t.Errorf("the version is %q", version)
	}
	refuse(t, "--out is followed by --json", "fit", digits, "-r", "2", "--out", "--json")
	if help, _ := succeed(t, "help", "fit"); !strings.Contains(help, "--rank") {
		t.Errorf("the help is %q", help)
	}
	refuse(t, `did you mean "convert"`, "covert")
	refuse(t, `did you mean "--transpose"`, "convert", "a", "b", "--transpos")
}

func TestBackends(t *testing.T) {
	stdout, _ := succeed(t, "backends", "--json")
	got := decode[struct {
		Available []string
		Selected  string
	}](t, stdout)
	if !slices.Contains(got.Available, "go") || !slices.Contains(got.Available, got.Selected) {
		t.Errorf("got %+v", got)
	}
}

func TestConvertKeepsValuesAndNames(t *testing.T) {
	t.Chdir(t.TempDir())
	stdout, _ := succeed(t, "convert", writeFile(t, "in.csv", "site;Fe;Zn\nnorth;1,5;0\nsouth;3;4\n"), "0.tsv", "--transpose")
	contains(t, stdout, "2 x 2", `"Fe", "Zn"`, `"north", "south"`)
	contains(t, readFile(t, "0.tsv"), "\"Fe\"\t1.5\t3")
	from := "0.tsv"
	for _, to := range []string{"1.mtx.gz", "2.npz", "3.npy", "4.csv"} {
		succeed(t, "convert", from, to)
		from = to
	}
	if got := readFile(t, from); got != "1.5,3\n0,4\n" {
		t.Errorf("after every format the values are %q", got)
	}
	refuse(t, "--force", "convert", "0.tsv", from)
	succeed(t, "convert", "0.tsv", from, "--force")
	refuse(t, ".npy", "convert", "0.tsv", "out.docx")
	refuse(t, "absent", "convert", "0.tsv", filepath.Join("absent", "out.csv"))
}

func BenchmarkStartUp(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		execute(b.Context(), "backends")
	}
}
