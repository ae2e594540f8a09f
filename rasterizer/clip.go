package rasterizer

// Triangles that cross the near plane, a section or the guard band are clipped in homogeneous coordinates
// (Sutherland and Hodgman, "Reentrant Polygon Clipping", 1974). A new vertex is always found from the inner end of its
// edge, so neighbours get the same one and show no crack. The sides of the tile need no clipping.

import (
	"math"

	"example.com/termrast/internal/kernel"
)

// maxClipped is the most corners that a triangle has after clipping.
const maxClipped = 3 + clipPlanes

// polygonVertex is a corner of a triangle that is being clipped.
type polygonVertex struct {
	clipVertex
	// vertex is its index in the cluster, or −1 if it has no valid place in tile.vertices.
	vertex int
}

// stageClipped makes the parts of triangles that lie within the clip planes pending.
func (t *tile) stageClipped(v *clusterRef, indices []uint32) {
	for _, packed := range indices {
		var polygon [maxClipped]polygonVertex
		for k := range 3 {
			x, y, z := v.position(corner(packed, k))
			polygon[k] = polygonVertex{toClipSpace(&t.view, x, y, z), int(corner(packed, k))}
			if t.vertices.Outside[corner(packed, k)]&kernel.Clipping != 0 {
				polygon[k].vertex = -1
			}
		}
		corners := t.clip(&polygon)
		for k := 2; k < corners; k++ {
			i := t.reserve(1)
			t.stageCorner(0, i, &polygon[0])
			t.stageCorner(1, i, &polygon[k-1])
			t.stageCorner(2, i, &polygon[k])
			t.staged.Indices[i], t.staged.Cluster[i] = packed, int32(len(t.clusters))
		}
	}
}

// clip cuts a triangle at each clip plane in turn, and returns how many corners are left.
func (t *tile) clip(polygon *[maxClipped]polygonVertex) int {
	count := 3
	for limit := range clipPlanes {
		var inside [maxClipped]float64
		allInside := true
		for k := range count {
			inside[k] = t.frame.clipDistance(polygon[k].clipVertex, limit, &t.window)
			allInside = allInside && inside[k] >= 0
		}
		if allInside {
			continue
		}
		before, kept := *polygon, polygon[:0]
		for k := range count {
			in, out := k, (k+1)%count
			if inside[in] >= 0 {
				kept = append(kept, before[in])
			} else {
				in, out = out, in
			}
			if inside[in] >= 0 && inside[out] < 0 {
				kept = append(kept, polygonVertex{before[in].intersect(before[out].clipVertex, inside[in], inside[out]), -1})
			}
		}
		count = copy(polygon[:], kept)
	}
	return count
}

// stageCorner sets corner k of staged triangle i. A vertex that unclipped triangles share keeps their very bits.
func (t *tile) stageCorner(k, i int, c *polygonVertex) {
	to, from := &t.staged, &t.vertices
	if c.vertex >= 0 {
		to.X[k][i], to.Y[k][i], to.Depth[k][i] = from.X[c.vertex], from.Y[c.vertex], from.Depth[c.vertex]
		return
	}
	snap := func(x float64) int32 {
		return int32(min(max(int64(math.Round(x)), -kernel.GuardBand), kernel.GuardBand))
	}
	p := t.frame.divide(c.clipVertex, &t.window)
	to.X[k][i], to.Y[k][i], to.Depth[k][i] = snap(p.X), snap(p.Y), float32(p.Z)
}
