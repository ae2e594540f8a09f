package kernel

import "math"

const (
	// TileSamples is the most samples in a window that is filled.
	TileSamples = 128 * 64
	// MaxLayers is the most see-through surfaces that are kept at one sample.
	MaxLayers = 64
)

// Layer holds what each sample of a window shows. Both are 0 where it shows nothing.
type Layer struct {
	// Depth has a spare vector for Shows to read.
	Depth [TileSamples + Widest]float32
	// ID is the offset of the triangle's Record.
	ID [TileSamples + Widest]uint32
}

// Target is what patches are filled into.
type Target struct {
	Opaque Layer
	// Won is set to the indices of the patches that gained a sample. Count is how many there are.
	Won   [MaxTriangles + 1]int32
	Count int32
	// ID is written for the first patch that gains a sample, and grows by Step for each.
	ID, Step uint32
	// Stride is the window's width.
	Stride int32
	// Rows is set to the bitwise OR of the patches' Rows.
	Rows int32
	// Layers holds see-through surfaces, nearest first, in the first Used layers. The rest are zero.
	Used   int32
	Layers *[MaxLayers]Layer
}

// fill keeps the nearest of the first n patches at each sample of the opaque layer.
//
//kernel:twin
func fill(t *Target, p *Patches, n int) { cover(t, p, n, keepNearest) }

// stack sorts into Layers each sample of the first n patches that the opaque layer does not hide.
//
//kernel:twin
func stack(t *Target, p *Patches, n int) { cover(t, p, n, insertLayer) }

// wind adds each patch's Winding to the opaque layer's IDs: to their high
// halves where the patch is nearer than its depth, and otherwise to their low ones.
//
//kernel:twin
func wind(t *Target, p *Patches, n int) { cover(t, p, n, countWinding) }

// action is what is done at a covered sample.
type action uint8

const (
	keepNearest action = iota
	insertLayer
	countWinding
)

// cover is the raster loop.
func cover(t *Target, p *Patches, n int, do action) {
	t.Count, t.Rows = 0, 0
	for i := range n {
		t.Rows |= p.Rows[i]
		if p.Rows[i] > 0 && coverPatch(t, p, i, do) {
			t.Won[t.Count] = int32(i)
			t.Count++
			t.ID += t.Step
		}
	}
}

func coverPatch(t *Target, p *Patches, i int, do action) (won bool) {
	a0, a1, a2 := p.EdgeX[0][i], p.EdgeX[1][i], p.EdgeX[2][i]
	width := p.Blocks[i] * Lanes
	for y := range p.Rows[i] {
		e0, e1, e2 := p.Edge[0][i]+y*p.EdgeY[0][i], p.Edge[1][i]+y*p.EdgeY[1][i], p.Edge[2][i]+y*p.EdgeY[2][i]
		x := int32(0)
		for ; x < width && e0|e1|e2 < 0; x++ {
			e0, e1, e2 = e0+a0, e1+a1, e2+a2
		}
		first := x
		for ; x < width && e0|e1|e2 >= 0; x++ {
			e0, e1, e2 = e0+a0, e1+a1, e2+a2
		}
		if first < x {
			won = coverSpan(t, p, i, y, first, x, do) || won
		}
	}
	return won
}

func coverSpan(t *Target, p *Patches, i int, y, from, to int32, do action) (won bool) {
	rowDepth, start := float32(float32(y)*p.DepthY[i]), p.Start[i]+y*t.Stride
	depth, slope, far, near := p.Depth[i], p.DepthX[i], p.Far[i], p.Near[i]
	for x := from; x < to; x++ {
		at := start + x
		z := lesser(greater(depth+float32(float32(x)*slope)+rowDepth, far), near)
		nearer := z > t.Opaque.Depth[at]
		switch {
		case do == keepNearest:
			if nearer {
				t.Opaque.Depth[at], t.Opaque.ID[at], won = z, t.ID, true
			}
		case do == countWinding:
			t.Opaque.ID[at] += uint32(p.Winding[i]) << bitIf(nearer, 16)
		case nearer:
			t.insert(at, z)
			won = true
		}
	}
	return won
}

func (t *Target) insert(at int32, z float32) {
	id := t.ID
	for l := int32(0); l < MaxLayers && math.Float32bits(z) != 0; l++ {
		if layer := &t.Layers[l]; z > layer.Depth[at] {
			z, id, layer.Depth[at], layer.ID[at] = layer.Depth[at], layer.ID[at], z, id
		}
		t.Used = max(t.Used, l+1)
	}
}
