package community_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nmf/nmf/apps/community"
	"github.com/nmf/nmf/matfile"
)

func ExampleFind() {
	const edges = "from,to\nash,elm\nash,oak\nelm,oak\noak,rye\nrye,oat\nrye,rice\noat,rice\n"
	g, err := matfile.DecodeGraph([]byte(edges), "plants.csv", matfile.GraphOptions{})
	if err != nil {
		log.Fatal(err)
	}
	r, err := community.Find(context.Background(), g.Weights, community.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("modularity %.3f\n", r.Modularity)
	for i, node := range r.Nodes {
		fmt.Println(g.Names[i], node.Community)
	}
	// Output:
	// modularity 0.357
	// ash 0
	// elm 0
	// oak 0
	// rye 1
	// oat 1
	// rice 1
}
