package community_test

import (
	"testing"

	"github.com/nmf/nmf/apps/community"
	"github.com/nmf/nmf/internal/reference"
)

func BenchmarkFind(b *testing.B) {
	for name, size := range map[string]struct{ nodes, groups, edges int }{
		"small": {100, 5, 600}, "medium": {1000, 10, 16_000}, "million": {100_000, 20, 1_000_000},
	} {
		b.Run(name, func(b *testing.B) {
			weights, _, err := reference.Planted(reference.Rand(1), size.nodes, size.groups, size.edges, 0.3)
			for err == nil && b.Loop() {
				_, err = community.Find(b.Context(), weights, community.Options{})
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
