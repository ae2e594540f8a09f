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
	// ID is written for the first patch that gains a sample, and grows by RecordSize for each.
	ID uint32
	// Stride is the window's width.
	Stride int32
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
	t.Count = 0
	for i := range n {
		if p.Rows[i] > 0 && coverPatch(t, p, i, do) {
			t.Won[t.Count] = int32(i)
			t.Count++
			t.ID += RecordSize
		}
	}
}

// coverPatch finds each row's samples by where the edges cross it. Adding a half to an
// edge function keeps its zero off the samples, so no rounding can move it across one.
func coverPatch(t *Target, p *Patches, i int, do action) (won bool) {
	var e [3]crossing
	for k := range e {
		across := float64(p.EdgeX[k][i])
		if across == 0 {
			across = 1.0 / 1024 // a level edge then crosses each row far to one side
		}
		slope := 1 / across
		e[k] = crossing{1 - (float64(p.Edge[k][i])+0.5)*slope, -float64(p.EdgeY[k][i]) * slope, int64(p.EdgeX[k][i] >> 31)}
	}
	width, start, id := int64(p.Blocks[i]*Lanes), int64(p.Start[i]), t.ID
	depth, slope, far, near := p.Depth[i], p.DepthX[i], p.Far[i], p.Near[i]
	for y := range p.Rows[i] {
		from, to := e[0].narrow(y, 0, width)
		from, to = e[1].narrow(y, from, to)
		from, to = e[2].narrow(y, from, to)
		rowDepth := float32(float32(y) * p.DepthY[i])
		for x := from; x < to; x++ {
			at := uint64(start+x) % TileSamples
			z := lesser(greater(depth+float32(float32(x)*slope)+rowDepth, far), near)
			if nearer := z > t.Opaque.Depth[at]; do != keepNearest {
				won = t.coverOther(at, z, nearer, p.Winding[i], do) || won
			} else if nearer {
				t.Opaque.Depth[at], t.Opaque.ID[at], won = z, id, true
			}
		}
		start += int64(t.Stride)
	}
	return won
}

// crossing gives the first column past an edge, in each row.
type crossing struct {
	first, step float64
	// ends is −1 if the triangle lies before that column, and 0 if it starts there.
	ends int64
}

func (c *crossing) narrow(row int32, from, to int64) (int64, int64) {
	x := int64(c.first + c.step*float64(row))
	return max(from, x&^c.ends), min(to, x&c.ends|math.MaxInt32&^c.ends)
}

func (t *Target) coverOther(at uint64, z float32, nearer bool, winding int32, do action) (won bool) {
	if do == countWinding {
		t.Opaque.ID[at] += uint32(winding) << bitIf(nearer, 16)
		return false
	}
	if nearer {
		t.insert(at, z)
	}
	return nearer
}

func (t *Target) insert(at uint64, z float32) {
	id := t.ID
	for l := int32(0); l < MaxLayers && math.Float32bits(z) != 0; l++ {
		if layer := &t.Layers[l]; z > layer.Depth[at] {
			z, id, layer.Depth[at], layer.ID[at] = layer.Depth[at], layer.ID[at], z, id
		}
		t.Used = max(t.Used, l+1)
	}
}
