// Command nmf factorizes the non-negative matrix in a file, and shows what it
// found. See docs/command.md, or run nmf --help.
//
// Each subcommand is a struct in a file of its own, with Help and Run methods.
// It embeds the groups of flags that it shares with others.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/solvers/separable"
)

// commands lists the subcommands in the order of the help.
type commands struct {
	Fit         fitCommand         `cmd:"" help:"Factorize a matrix."`
	Rank        rankCommand        `cmd:"" help:"Choose the number of components."`
	Transform   transformCommand   `cmd:"" help:"Express new data in the components of a saved model."`
	Separable   separableCommand   `cmd:"" help:"Find the pure columns of a matrix, reading little of it."`
	Report      reportCommand      `cmd:"" help:"Draw a result as one HTML page."`
	Reconstruct reconstructCommand `cmd:"" help:"Write WH, a part of it, or a mask."`
	Match       matchCommand       `cmd:"" help:"Pair the components of two results."`
	Communities communitiesCommand `cmd:"" help:"Find the communities of a network."`
	Coherency   coherencyCommand   `cmd:"" help:"Find the generators that swing together."`
	Similar     similarCommand     `cmd:"" help:"Find the images that look most like one."`
	Recognize   recognizeCommand   `cmd:"" help:"Name faces after the nearest known ones."`
	Index       indexCommand       `cmd:"" help:"Save or extend an index of images."`
	Hash        hashCommand        `cmd:"" help:"Print keyed hashes of images."`
	Compare     compareCommand     `cmd:"" help:"Tell whether two images or hashes match."`
	Duplicates  duplicatesCommand  `cmd:"" help:"Find the near-duplicates among images."`
	Convert     convertCommand     `cmd:"" help:"Write a matrix in another format."`
	Backends    backendsCommand    `cmd:"" help:"List the kernels that this CPU can run."`

	Version kong.VersionFlag `help:"Print the version."`
}

const description = `Non-negative matrix factorization: V ≈ WH, where each column of V is a sample.

Example:

  nmf fit counts.csv --rank 5 --out result
  nmf report result`

// Exit statuses.
const (
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
)

// exit carries a status out of the parser, which ends the run after --help.
type exit int

func main() {
	os.Exit(run(&console{ctx: context.Background(), stdout: os.Stdout, stderr: os.Stderr}, os.Args[1:]))
}

// run is the whole command, and returns its exit status.
func run(c *console, args []string) (status int) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case exit:
			status = int(value)
		default:
			panic(value)
		}
	}()
	parser := kong.Must(grammar(args),
		kong.Name("nmf"), kong.Description(description), kong.Writers(c.stdout, c.stderr),
		kong.Exit(func(status int) { panic(exit(status)) }),
		kong.WithHyphenPrefixedParameters(true),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 110}),
		kong.Vars{"version": "nmf " + version(), "solvers": choices[nmf.Solver](), "inits": choices[nmf.Init](), "separableMethods": choices[separable.Method]()},
	)
	if len(args) == 0 || args[0] == "help" {
		args = slices.Concat(args[min(1, len(args)):], []string{"--help"})
	}
	parsed, err := parser.Parse(args)
	if err == nil {
		err = checkValues(parsed)
	}
	if err != nil {
		c.fail(err)
		return statusUsage
	}
	c.json = slices.ContainsFunc(parsed.Flags(), func(f *kong.Flag) bool { return f.Name == "json" && parsed.FlagValue(f) == true })
	if err = parsed.Run(c); err == nil {
		return 0
	}
	c.fail(withFlags(err, parsed.Flags()))
	if errors.Is(err, context.Canceled) {
		return statusInterrupted
	}
	return statusFailed
}

// grammar returns the commands for the parser to fill. If args names one, it
// leaves out the others, which would each cost most of a millisecond.
func grammar(args []string) any {
	all := reflect.TypeFor[commands]()
	named, ok := all.FieldByNameFunc(func(name string) bool { return len(args) > 0 && strings.ToLower(name) == args[0] })
	version, _ := all.FieldByName("Version")
	if !ok || named.Name == version.Name {
		return new(commands)
	}
	return reflect.New(reflect.StructOf([]reflect.StructField{named, version})).Interface()
}

// checkValues refuses a flag that took the next flag for its value, which the
// parser allows so that values may be negative.
func checkValues(parsed *kong.Context) error {
	for _, f := range parsed.Flags() {
		value, _ := parsed.FlagValue(f).(string)
		if slices.ContainsFunc(parsed.Flags(), func(g *kong.Flag) bool { return value == "--"+g.Name || value == "-"+string(g.Short) }) {
			return fmt.Errorf("--%s is followed by %s, want a value", f.Name, value)
		}
	}
	return nil
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// choices lists the names of the values 0, 1, 2, ... that E can read back.
func choices[E interface {
	~int
	String() string
}, P interface {
	*E
	UnmarshalText([]byte) error
}]() string {
	var names []string
	for e := E(0); P(new(E)).UnmarshalText([]byte(e.String())) == nil; e++ {
		names = append(names, e.String())
	}
	return strings.Join(names, ", ")
}
