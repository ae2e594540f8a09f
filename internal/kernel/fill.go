package kernel

import "math"

const (
	// TileWidth and TileHeight bound a window that is filled.
	TileWidth, TileHeight = 128, 128
	// TileSamples is the most samples in such a window.
	TileSamples = TileWidth * TileHeight
	// MaxLayers is the most see-through surfaces that are kept at one sample.
	MaxLayers = 64
)

// Layer holds what each sample of a window shows. Both are 0 where it shows nothing.
type Layer struct {
	// Depth has a spare vector for AnyVisible to read.
	Depth [TileSamples + Widest]float32
	// ID is the offset of the triangle's Planes.
	ID [TileSamples + Widest]uint32
}

// Target is what patches are filled into.
type Target struct {
	Opaque Layer
	// Passed is set to the indices of the patches that gained a sample. Count is how many there are.
	Passed [MaxTriangles + 1]int32
	Count  int32
	// ID is written for the first patch that gains a sample, and grows by PlanesSize for each.
	ID uint32
	// Stride is the window's width.
	Stride int32
	// Layers holds see-through surfaces, nearest first, in the first Used layers. The rest are zero.
	Used   int32
	Layers *[MaxLayers]Layer
}

// fill keeps the nearest of the first n patches at each sample of the opaque layer.
//
//kernel:twin exact
func fill(t *Target, p *TriangleSetup, n int) { cover(t, p, n, keepNearest) }

// fillLayers sorts into Layers each sample of the first n patches that the opaque layer does not hide.
//
//kernel:twin exact
func fillLayers(t *Target, p *TriangleSetup, n int) { cover(t, p, n, insertLayer) }

// fillWinding adds each patch's Winding to the opaque layer's IDs: to their high
// halves where the patch is nearer than its depth, and otherwise to their low ones.
//
//kernel:twin exact
func fillWinding(t *Target, p *TriangleSetup, n int) { cover(t, p, n, countWinding) }

// depthTest clears the IDs of those of a layer's first n samples that the opaque layer hides.
//
//kernel:lanes
func depthTest(layer, opaque *Layer, n int) {
	for i := range n {
		layer.ID[i] = bitIf(layer.Depth[i] > opaque.Depth[i], layer.ID[i])
	}
}

// farthest returns the least of a layer's first 4n depths. Taking four at a time shortens the chain of comparisons.
//
//kernel:lanes exact
func farthest(layer *Layer, n int) float32 {
	least := int32(math.MaxInt32)
	for i := range n {
		// Depths are not negative, so their bits are in order.
		a, b := bitsOf(layer.Depth[i]), bitsOf(layer.Depth[i+n])
		c, d := bitsOf(layer.Depth[i+2*n]), bitsOf(layer.Depth[i+3*n])
		least = min(min(a, b, c, d), least)
	}
	return math.Float32frombits(uint32(least))
}

func bitsOf(depth float32) int32 { return int32(math.Float32bits(depth)) }

// action is what is done at a covered sample.
type action uint8

const (
	keepNearest action = iota
	insertLayer
	countWinding
)

// cover is the raster loop.
func cover(t *Target, p *TriangleSetup, n int, do action) {
	t.Count = 0
	for i := range n {
		if p.Rows[i] > 0 && coverTriangle(t, p, i, do) {
			t.Passed[t.Count] = int32(i)
			t.Count++
			t.ID += PlanesSize
		}
	}
}

func coverTriangle(t *Target, p *TriangleSetup, i int, do action) (passed bool) {
	var spans [TileHeight]span
	rows := spans[:p.Rows[i]]
	findSpans(rows, p, i)
	start, id := int(p.Start[i]), t.ID
	depth, slope, far, near := p.Depth[i], p.DepthX[i], p.Far[i], p.Near[i]
	for y, row := range rows {
		rowDepth := float32(float32(y) * p.DepthY[i])
		for x := int(row.from); x < int(row.to); x++ {
			at := uint(start+x) % TileSamples
			z := lesser(greater(depth+float32(float32(x)*slope)+rowDepth, far), near)
			if do != keepNearest {
				passed = t.coverOther(at, z, p.Winding[i], do) || passed
			} else if z > t.Opaque.Depth[at] {
				t.Opaque.Depth[at], t.Opaque.ID[at], passed = z, id, true
			}
		}
		start += int(t.Stride)
	}
	return passed
}

// span is the samples of a row that a triangle covers.
type span struct{ from, to uint8 }

// findSpans finds where the edges of patch i cross each row. Adding a half to an edge
// function keeps its zero off the samples, so no rounding can move it across one.
func findSpans(rows []span, p *TriangleSetup, i int) {
	const away = 1 << 50
	// An edge gives the first column past it. Adding skip makes that harmless as an end, and skip − away as a start.
	crossing := func(k int) (first, step float64, skip int64) {
		across := float64(p.EdgeX[k][i])
		if across == 0 {
			across = 1.0 / 1024 // a level edge then crosses each row far to one side
		}
		slope := -1 / across
		return 1 + (float64(p.Edge[k][i])+0.5)*slope, float64(p.EdgeY[k][i]) * slope, away &^ int64(p.EdgeX[k][i]>>31)
	}
	a, stepA, skipA := crossing(0)
	b, stepB, skipB := crossing(1)
	c, stepC, skipC := crossing(2)
	width, y := int64(p.Blocks[i]*Lanes), 0.0
	for row := range rows {
		xa, xb, xc := int64(a+stepA*y)+skipA, int64(b+stepB*y)+skipB, int64(c+stepC*y)+skipC
		rows[row] = span{uint8(min(max(xa, xb, xc, away)-away, width)), uint8(max(min(xa, xb, xc, width), 0))}
		y++
	}
}

func (t *Target) coverOther(at uint, z float32, winding int32, do action) (passed bool) {
	nearer := z > t.Opaque.Depth[at]
	if do == countWinding {
		t.Opaque.ID[at] += uint32(winding) << bitIf(nearer, 16)
		return false
	}
	if nearer {
		t.insert(at, z)
	}
	return nearer
}

func (t *Target) insert(at uint, z float32) {
	id := t.ID
	for l := int32(0); l < MaxLayers && math.Float32bits(z) != 0; l++ {
		if layer := &t.Layers[l]; z > layer.Depth[at] {
			z, id, layer.Depth[at], layer.ID[at] = layer.Depth[at], layer.ID[at], z, id
		}
		t.Used = max(t.Used, l+1)
	}
}
