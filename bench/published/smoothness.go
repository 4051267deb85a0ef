package main

import (
	"context"
	"fmt"
	"io"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/kmeans"
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/internal/score"
	"github.com/nmf/nmf/matrix"
)

func init() {
	experiments["smoothness"] = experiment{"whether a graph of the samples helps to cluster them", graphClustering}
}

func graphClustering(out io.Writer) error {
	table := harness.NewTable(out, "Clusters in H: normalized mutual information with the classes",
		"Data", "Model", "Plain", "Smoothness 0.1", "1 (default)", "10", "100")
	for _, c := range []struct {
		name, labels string
		classes      int
	}{{"faces/orl.npy", "faces/orl_labels.txt", 40}, {"genes/golub.npy", "genes/golub_labels.txt", 3}, {"text/bbc.mtx.gz", "text/bbc_labels.txt", 5}} {
		v, err := harness.Data(c.name)()
		if err != nil {
			return err
		}
		labels, err := readLabels(c.labels)
		if err != nil {
			return err
		}
		for _, model := range []nmf.Options{{Structure: nmf.Structure{Kind: nmf.Graph}}, {Structure: nmf.Structure{Kind: nmf.Locality}, Loss: nmf.KL}} {
			row := []any{c.name, model.Structure.Kind}
			for _, smoothness := range []float64{0, 0.1, 1, 10, 100} {
				opts := model
				if opts.MaxIter, opts.Structure.Smoothness = 200, smoothness; smoothness == 0 {
					opts.Structure = nmf.Structure{}
				}
				found, err := clusterSamples(v, c.classes, opts)
				if err != nil {
					return err
				}
				row = append(row, fmt.Sprintf("%.2f", score.NMI(labels, found)))
			}
			table.Row(row...)
		}
	}
	return nil
}

// clusterSamples runs k-means on the columns of H, scaled to length 1.
func clusterSamples(v mat.Matrix, classes int, opts nmf.Options) ([]int, error) {
	model, err := nmf.Fit(context.Background(), v, classes, opts)
	if err != nil {
		return nil, err
	}
	points, _ := matrix.AsDense[float64](mat.DenseCopyOf(model.H.T())).Lines()
	for j := range points.Rows {
		floats.Scale(1/max(floats.Norm(points.Row(j), 2), 1e-300), points.Row(j))
	}
	m := pass.Machine[float64]{Kernels: pass.Fastest[float64](), Pool: parallel.NewPool(0)}
	defer m.Pool.Close()
	clusters, err := kmeans.Cluster(context.Background(), m, points, classes, 10, 0)
	return clusters.Labels, err
}
