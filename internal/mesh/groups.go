package mesh

import (
	"sync"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

// spanSize is how many vertices are worked on together. What is known of the faces about them fits a core's own cache.
const spanSize = 1 << 10

// groups lists the items, such as faces, that belong to each span of vertices. Each run of
// items has compressed sparse rows of its own, which a counting sort makes.
type groups []struct{ starts, items []uint32 }

// member is an item, and a vertex to whose span it belongs.
type member struct{ item, vertex uint32 }

var memberLists = sync.Pool{New: func() any { return new([]member) }}

// groupBySpan takes a function that lists the members among a run of faces, given room for three each, and counts them.
func groupBySpan(faces, vertices int, list func(members []member, from, to int) int) groups {
	size := max(parallel.Grain/4, faces/256)
	g := make(groups, (faces+size-1)/size)
	parallel.Spans(faces, size, func(from, to int) {
		room := memberLists.Get().(*[]member)
		defer memberLists.Put(room)
		*room = grow.Reuse(*room, 3*(to-from))
		members := (*room)[:list(*room, from, to)]
		// Each start is kept one place along, where filling its group turns it into the start of the next.
		starts, items := make([]uint32, vertices/spanSize+3), make([]uint32, len(members))
		grow.Commit(items)
		for _, m := range members {
			starts[m.vertex/spanSize+2]++
		}
		for span := 1; span < len(starts); span++ {
			starts[span] += starts[span-1]
		}
		for _, m := range members {
			next := &starts[m.vertex/spanSize+1]
			items[*next] = m.item
			*next++
		}
		g[from/size].starts, g[from/size].items = starts, items
	})
	return g
}

// of returns, in order and in the memory of items, those of the span that holds a vertex.
func (g groups) of(items []uint32, vertex int) []uint32 {
	items = items[:0]
	for _, run := range g {
		items = append(items, run.items[run.starts[vertex/spanSize]:run.starts[vertex/spanSize+1]]...)
	}
	return items
}
