// Peers installs the benchmarks' peers, if need be, and prints their folder:
//
//	export NMF_PEERS=$(go run ./bench/peers)
//
// With that variable set, go test also checks our results against theirs.
package main

import (
	"fmt"
	"log"

	"github.com/nmf/nmf/bench/internal/harness"
)

func main() {
	peers, err := harness.FindPeers()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(peers.Dir)
}
