package mesh

import (
	"cmp"
	"math/bits"
	"slices"

	"example.com/termrast/internal/grow"
)

// edge holds the vertex that it runs from below the one that it runs to.
type edge uint64

func edgeBetween(from, to uint32) edge { return edge(to)<<32 | edge(from) }

// undirected returns the same for an edge and its reverse, and orders edges by their lower vertex.
func (e edge) undirected() uint64 { return min(uint64(e), bits.RotateLeft64(uint64(e), 32)) }

// edgeTable finds the edges of a list that join the same vertices, by hashing with separate chaining.
type edgeTable struct {
	edges []edge
	// earlier holds for each edge the place, plus 1, of the last before it between its vertices, or else 0.
	earlier         []uint32
	heads, repeated []uint32
}

// link sets earlier, and returns the places of the edges that repeat one, the last first.
func (t *edgeTable) link() (repeated []uint32) {
	count := len(t.edges)
	t.earlier, t.repeated = grow.Reuse(t.earlier, count), grow.Reuse(t.repeated, count)
	t.heads = grow.Reuse(t.heads, min(4*count, 1<<15+count/2)) // a small table can afford to have few collisions
	clear(t.heads)
	chain(t.earlier, t.heads, t.edges)
	return skipCollisions(t.earlier, nonZero(t.repeated, t.earlier), t.edges)
}

// sorted orders places by their edges, and returns them.
func (t *edgeTable) sorted(places []uint32) []uint32 {
	slices.SortFunc(places, func(a, b uint32) int {
		return cmp.Or(cmp.Compare(t.edges[a].undirected(), t.edges[b].undirected()), cmp.Compare(a, b))
	})
	return places
}

// chain links each edge to the last with its hash. It takes no branch.
func chain(earlier, heads []uint32, edges []edge) {
	earlier, seed := earlier[:len(edges)], hashSeed
	for i, e := range edges {
		high, low := bits.Mul64(e.undirected()^seed, 0x9e3779b97f4a7c15)
		head := &heads[uint64(uint32(high^low>>32))*uint64(len(heads))>>32]
		earlier[i], *head = *head, uint32(i)+1
	}
}

// nonZero returns the places of such values, the last first, in the memory of places.
func nonZero(places, values []uint32) []uint32 {
	count := 0
	for i := len(values) - 1; i >= 0; i-- {
		places[count] = uint32(i)
		count += int(bit(values[i] != 0))
	}
	return places[:count]
}

// skipCollisions moves the links at some places past other edges, and keeps the places that then have one.
func skipCollisions(earlier, places []uint32, edges []edge) []uint32 {
	count := 0
	for _, i := range places {
		link, own := earlier[i], edges[i].undirected()
		for link != 0 && edges[link-1].undirected() != own {
			link = earlier[link-1]
		}
		earlier[i], places[count] = link, i
		count += int(bit(link != 0))
	}
	return places[:count]
}
