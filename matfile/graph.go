package matfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/matfile/internal/gml"
	"github.com/nmf/nmf/matfile/internal/mtx"
	"github.com/nmf/nmf/matfile/internal/table"
	"github.com/nmf/nmf/matrix"
)

// A Graph is a network that was read.
type Graph struct {
	// Weights has the weight from node i to node j at (i, j). Repeated edges
	// are added. An undirected edge stands both ways, so a loop counts twice.
	Weights *matrix.Sparse[float64]
	// Names has a name for each node. Those of a matrix without names are
	// numbers: from 1 for Matrix Market, as in the file, and else from 0.
	Names []string
	// Format is edges, gml or that of a [File].
	Format string
	// Notes tell the user what was skipped or inferred.
	Notes []string
}

// GraphOptions settle what a network's file leaves open. The zero value leaves
// all to the file.
type GraphOptions struct {
	Options
	// Directed tells whether edges have a direction (--directed). Unless a list
	// of edges says so itself, it is directed if it has some pair both ways.
	Directed Choice
	// Weight is the column or the GML key of the weights, or "none" for a
	// weight of 1 on each edge (--weight). Columns have names, or numbers from 1.
	Weight string
}

// ReadGraph reads a network from a file, or from standard input if path is "-":
// a table with a row for each edge, GML, or any square matrix that [Read] reads.
func ReadGraph(path string, opts GraphOptions) (*Graph, error) {
	content, release, err := load(path)
	if err != nil {
		return nil, inFile(path, err)
	}
	defer release()
	return DecodeGraph(content, path, opts)
}

// DecodeGraph is [ReadGraph] for a file in memory, whose name serves for errors
// and as a hint of its format.
func DecodeGraph(content []byte, name string, opts GraphOptions) (*Graph, error) {
	tableOpts, err := opts.forTable()
	if err != nil {
		return nil, err
	}
	if opts.Directed < Auto || opts.Directed > No {
		return nil, fmt.Errorf("directed is %d, want Auto, Yes or No", opts.Directed)
	}
	g := &Graph{}
	if content, err = inflate(content); err != nil {
		return nil, inFile(name, err)
	}
	edges, err := g.readEdges(content, name, tableOpts, opts.Weight)
	if errors.Is(err, table.ErrSquare) {
		var f *File
		if f, err = Decode(content, name, opts.Options); err != nil {
			return nil, err
		}
		edges, err = g.edgesOfMatrix(f, opts.Weight)
	}
	if err == nil {
		err = g.connect(edges, opts.Directed)
	}
	if err != nil {
		return nil, inFile(name, err)
	}
	return g, nil
}

// readEdges reads the formats that list edges. For others it returns [table.ErrSquare].
func (g *Graph) readEdges(content []byte, name string, opts table.Options, weight string) (*table.Edges, error) {
	text, err := table.Decode(content)
	if err != nil {
		return nil, err
	}
	head := bytes.ToLower(bytes.TrimLeft(text[:min(len(text), 256)], " \t\r\n"))
	switch ext, _ := extension(name); {
	case ext == ".mtx" || bytes.IndexByte(head, 0) >= 0 || bytes.HasPrefix(bytes.TrimLeft(head, "%"), []byte(mtx.Banner[2:])):
		return nil, table.ErrSquare
	case ext == ".gml" || gml.Is(text):
		g.Format = "gml"
		return gml.Read(text, weight)
	case slices.ContainsFunc([]string{"<?xml", "<graphml", "<gexf", "*vertices", "*network", "digraph ", "graph {", "strict ", "{"},
		func(start string) bool { return bytes.HasPrefix(head, []byte(start)) }) || ext == ".dot" || ext == ".gv":
		return nil, fault.Invalid("GraphML, GEXF, Pajek, DOT and JSON cannot be read: save the network as GML or as a list of edges")
	}
	g.Format = "edges"
	return table.ReadEdges(text, opts, weight)
}

// edgesOfMatrix lists the entries of a square matrix as directed edges.
func (g *Graph) edgesOfMatrix(f *File, weight string) (*table.Edges, error) {
	rows, cols := f.Matrix.Dims()
	switch {
	case rows != cols || f.Format == "image":
		return nil, fault.Invalid("it holds a %d x %d matrix (%s), want a square one of weights; save a list of edges as .csv", rows, cols, f.Format)
	case weight != "" && weight != table.NoWeight:
		return nil, fault.Invalid("a matrix has no weights named %q", weight)
	}
	weights, err := matrix.AsSparse[float64](f.Matrix)
	if err != nil {
		return nil, err
	}
	g.Format = f.Format
	e := &table.Edges{Names: f.RowNames, Directed: table.Yes, Notes: f.Notes}
	if e.Names == nil {
		e.Names = f.ColNames
	} else if f.ColNames != nil && !slices.Equal(f.RowNames, f.ColNames) {
		if slices.Equal(slices.Sorted(slices.Values(f.RowNames)), slices.Sorted(slices.Values(f.ColNames))) {
			return nil, fault.Invalid("the rows and the columns name the nodes in different orders, want one")
		}
		e.Notes = append(e.Notes, "the columns have other names than the rows, and are taken for the same nodes in the same order")
	}
	for i := len(e.Names); i < rows; i++ {
		if f.Format == "mtx" {
			e.Names = append(e.Names, strconv.Itoa(i+1))
		} else {
			e.Names = append(e.Names, strconv.Itoa(i))
		}
	}
	weights.DoNonZero(func(i, j int, w float64) {
		if weight == table.NoWeight && w != 0 {
			w = 1
		}
		if err == nil && e.Add(int32(i), int32(j), w, 0) != nil {
			err = fault.Invalid("the weight from %q to %q is %g, want a finite number >= 0", e.Names[i], e.Names[j], w)
		}
	})
	return e, err
}

// connect builds the weight matrix.
func (g *Graph) connect(e *table.Edges, directed Choice) (err error) {
	n := len(e.Names)
	g.Names, g.Notes = e.Names, e.Notes
	if directed == Auto {
		directed = Choice(e.Directed)
	}
	if g.Weights, err = matrix.NewCOO(n, n, e.From, e.To, e.Weights); err != nil || directed == Yes {
		return err
	}
	pool := parallel.NewPool(0)
	defer pool.Close()
	lines, _ := g.Weights.Lines()
	half, symmetric := pass.SymmetricPart(pool, lines)
	if symmetric {
		return nil
	}
	if directed == Auto {
		loops := 0
		for i := range n {
			index, _ := lines.Row(i)
			if _, found := slices.BinarySearch(index, int32(i)); found {
				loops++
			}
		}
		if len(half.Index) < 2*len(lines.Index)-loops {
			g.Notes = append(g.Notes, "edges taken as directed, as some pairs are listed both ways; see --directed")
			return nil
		}
		g.Notes = append(g.Notes, "edges taken as undirected, as no pair is listed both ways; see --directed")
	}
	for i := range half.Values {
		half.Values[i] *= 2
	}
	g.Weights, err = matrix.NewCSR(n, n, half.Ptr, half.Index, half.Values)
	return err
}
