package kernel

import "unsafe"

// MaxBoxes is the most that are culled in one call.
const MaxBoxes = 32

// Volume is the part of an axis-aligned box that lies in a slab.
type Volume struct {
	Center, Half Vec
	// Normal holds three signed bytes. Its product with a point's offset from the centre lies within Thickness of Mid.
	Normal         uint32
	Mid, Thickness float32
}

// Boxes holds volumes by field and axis, and a Whole one around them.
type Boxes struct {
	Center, Half   [3][MaxBoxes]float32
	Normal         [MaxBoxes]uint32
	Mid, Thickness [MaxBoxes]float32
	Whole          Volume
	_              [28]byte // aligns what follows for vectors
}

func (b *Boxes) at(i int) Volume {
	center, half := Vec{b.Center[0][i], b.Center[1][i], b.Center[2][i]}, Vec{b.Half[0][i], b.Half[1][i], b.Half[2][i]}
	return Volume{center, half, b.Normal[i], b.Mid[i], b.Thickness[i]}
}

// Set sets one of the volumes.
func (b *Boxes) Set(i int, v Volume) {
	b.Center[0][i], b.Center[1][i], b.Center[2][i] = v.Center.X, v.Center.Y, v.Center.Z
	b.Half[0][i], b.Half[1][i], b.Half[2][i] = v.Half.X, v.Half.Y, v.Half.Z
	b.Normal[i], b.Mid[i], b.Thickness[i] = v.Normal, v.Mid, v.Thickness
}

// depthSlack raises a depth by more than rounding and any bias can.
const depthSlack = 1 + 4e-6

// ScreenBounds is what boxes can cover of a window.
type ScreenBounds struct {
	// Left, Top, Right and Bottom bound the samples. Right and Bottom are past the last.
	Left, Top, Right, Bottom [MaxBoxes]int32
	// Depth is no less than any in the box, even with a bias.
	Depth [MaxBoxes]float32
	// Clip is 0 if no vertex in the box has a bit of Clipping.
	Clip [MaxBoxes]uint32
}

// radius returns how far f strays from its value at the centre of a box.
func (f Linear) radius(half Vec) float32 {
	return float32(abs(f.X)*half.X) + float32(abs(f.Y)*half.Y) + float32(abs(f.Z)*half.Z)
}

// greatestW returns w at the farthest corner of a box.
func (v *View) greatestW(center, half Vec) float32 {
	return v.Projection.W(v.Distance.At(center.X, center.Y, center.Z) + v.Distance.radius(half))
}

// minus returns f − s×g, but for its offset.
func (f *Linear) minus(s float32, g *Linear) Linear {
	return Linear{f.X - float32(s*g.X), f.Y - float32(s*g.Y), f.Z - float32(s*g.Z), 0}
}

// box is one of Boxes, with the weights of its centre and its nearest corner.
type box struct {
	center, half Vec
	w, nearestW  float32
	crossesNear  bool
}

// span returns the samples that b can cover along one axis of a window, and how far it reaches from the first.
func (b *box) span(axis *Linear, view *View, origin float32, size int32) (from, to int32, reach float32) {
	at, perspective := axis.At(b.center.X, b.center.Y, b.center.Z), view.Projection.Perspective
	middle := at / b.w
	radius := axis.minus(middle*perspective, &view.Distance).radius(b.half)/b.nearestW + view.Margin
	low, high, end := middle-origin-radius, middle-origin+radius, float32(size<<SubpixelBits)
	if b.crossesNear {
		// The box has no outline, but may still lie wholly beyond a side of the window.
		first, last := origin-view.Margin, origin+end+view.Margin
		low, high, radius = 0, end, GuardBand
		if at-float32(first*b.w)+axis.minus(first*perspective, &view.Distance).radius(b.half) < 0 ||
			at-float32(last*b.w)-axis.minus(last*perspective, &view.Distance).radius(b.half) > 0 {
			high = 0
		}
	}
	from = samplesBefore(int32(lesser(greater(low, 0), end)), size)
	to = samplesBefore(int32(greater(lesser(high, end), 0)), size)
	return from, to, 2 * radius
}

// frustumCull finds the extents of the first n boxes. An extent is empty if nothing in its box can show.
//
//kernel:lanes exact
func frustumCull(out *ScreenBounds, boxes *Boxes, view *View, window *Window, n int) {
	for i := range n {
		c, half, projection := boxes.at(i).Center, boxes.at(i).Half, &view.Projection
		d, deep := view.Distance.At(c.X, c.Y, c.Z), view.Distance.radius(half)
		nearest := greater(d-deep, projection.Near)
		b := box{c, half, projection.W(d), projection.W(nearest), d-deep < projection.Near}
		left, right, wide := b.span(&view.X, view, window.Left, window.Width)
		top, bottom, high := int32(0), int32(0), float32(0)
		cut, thick := view.Section.At(c.X, c.Y, c.Z), view.Section.radius(half)
		if left < right && d+deep >= projection.Near && cut <= thick {
			top, bottom, high = b.span(&view.Y, view, window.Top, window.Height)
		}
		out.Left[i], out.Top[i], out.Right[i], out.Bottom[i] = left, top, right, bottom
		out.Depth[i] = projection.Depth(nearest) / b.nearestW * depthSlack
		out.Clip[i] = bitIf(!(wide+high < GuardBand/2) || cut+thick > 0, 1)
	}
}

// anyVisible reports whether any depth in a rectangle is at most limit. depth starts
// at the rectangle's first sample. Assembly rounds its width up to whole
// vectors, which depth must have room for.
//
//kernel:twin exact
func anyVisible(depth *float32, stride, width, height int, limit float32) bool {
	samples := unsafe.Slice(depth, (height-1)*stride+width)
	for row := range height {
		for _, z := range samples[row*stride:][:width] {
			if z <= limit {
				return true
			}
		}
	}
	return false
}
