package kernel

import "math"

const (
	// SubpixelBits is the precision that vertices snap to: 1/256 of a sample.
	SubpixelBits = 8
	// Subpixels is the distance between samples.
	Subpixels = 1 << SubpixelBits
	// GuardBand is how far from a window, in subpixels, an unclipped vertex may lie. It
	// keeps the change in an edge function across a tile below 2³⁰.
	GuardBand = 1<<21 - 1<<16
	// MaxVertices is the most that a cluster holds, so that an index fits a byte.
	MaxVertices = 256

	// snapper is added to a float32 so that its last bit counts ones.
	snapper     = 3 << 22
	snapperBits = 0x4b400000
)

// Projection is the part of a projection that all meshes share. A point at distance
// d has the homogeneous weight w = Perspective×d + Ortho and the depth
// (DepthOffset + DepthSlope×d) / w, which is positive and greater when nearer.
type Projection struct {
	Perspective, Ortho      float32
	DepthOffset, DepthSlope float32
	// Near is the least distance that is drawn.
	Near float32
}

// W returns w at distance d.
func (l *Projection) W(d float32) float32 { return float32(l.Perspective*d) + l.Ortho }

// Depth returns the depth times w at distance d.
func (l *Projection) Depth(d float32) float32 { return l.DepthOffset + float32(l.DepthSlope*d) }

// View takes one mesh's positions to the picture.
type View struct {
	// X and Y give subpixels right and down from the picture's centre, times w.
	X, Y Linear
	// Distance is along the line of sight.
	Distance Linear
	// Section is positive where a section removes the mesh.
	Section    Linear
	Projection Projection
	// Margin is how far, in subpixels, what is drawn reaches past its vertices.
	Margin float32
}

// Window is a rectangle of samples.
type Window struct {
	// Left and Top place its first sample, in subpixels from the picture's centre.
	Left, Top     float32
	Width, Height int32
}

// snap returns the subpixel nearest to x, counted from origin. It is meaningless beyond GuardBand.
func snap(x, origin float32) int32 {
	return int32(math.Float32bits(x+(snapper-origin))) - snapperBits
}

// samplesBefore returns how many of size samples lie before the subpixel x.
func samplesBefore(x, size int32) int32 { return min(max((x+(Subpixels-1))>>SubpixelBits, 0), size) }

// Vertices is a cluster's vertices in a window.
type Vertices struct {
	// X and Y are subpixels from the window's first sample.
	X, Y  [MaxVertices]int32
	Depth [MaxVertices]float32
	// Outside holds a bit for each limit that the vertex is beyond.
	Outside [MaxVertices]uint32
}

// project sets the first n vertices but for Outside. The positions have all X first, then all Y from stride on, and then all Z.
//
//kernel:lanes exact
func project(out *Vertices, positions []float32, stride int, view *View, window *Window, n int) {
	for i := range n {
		out.X[i], out.Y[i], out.Depth[i] = view.place(window, positions[i], positions[i+stride], positions[i+2*stride])
	}
}

// projectInPerspective is project for a Projection whose w is the distance and whose depth is 1/w.
//
//kernel:lanes exact
func projectInPerspective(out *Vertices, positions []float32, stride int, view *View, window *Window, n int) {
	for i := range n {
		x, y, z := positions[i], positions[i+stride], positions[i+2*stride]
		out.Depth[i] = 1 / view.Distance.At(x, y, z)
		out.X[i], out.Y[i] = view.snapped(window, x, y, z, out.Depth[i])
	}
}

// place returns a position's snapped place in a window, and its depth.
func (v *View) place(window *Window, x, y, z float32) (sx, sy int32, depth float32) {
	d := v.Distance.At(x, y, z)
	q := 1 / v.Projection.W(d)
	sx, sy = v.snapped(window, x, y, z, q)
	return sx, sy, v.Projection.Depth(d) * q
}

// snapped returns that place, given 1/w.
func (v *View) snapped(window *Window, x, y, z, q float32) (sx, sy int32) {
	return snap(float32(v.X.At(x, y, z)*q), window.Left), snap(float32(v.Y.At(x, y, z)*q), window.Top)
}

// TriangleCorners holds positions by axis, corner and triangle.
type TriangleCorners = [3][3][MaxTriangles]float32

// projectCorners is project for the corners of the first n triangles.
//
//kernel:lanes exact
func projectCorners(out *Triangles, p *TriangleCorners, view *View, window *Window, n int) {
	for i := range n {
		for k := range 3 {
			out.X[k][i], out.Y[k][i], out.Depth[k][i] = view.place(window, p[0][k][i], p[1][k][i], p[2][k][i])
		}
	}
}

// The bits of Vertices.Outside. A triangle is invisible if its corners share a
// bit of Hiding, and must be clipped if any has a bit of Clipping.
const (
	outsideLeft = 1 << iota
	outsideRight
	outsideTop
	outsideBottom
	outsideNear
	outsideSection
	outsideGuard

	Hiding   = outsideGuard - 1
	Clipping = outsideNear | outsideSection | outsideGuard
)

func bitIf(set bool, bit uint32) uint32 {
	if set {
		return bit
	}
	return 0
}

// classify sets Outside for the first n vertices, and returns the bits that all have and those that any has.
//
//kernel:lanes exact
func classify(out *Vertices, positions []float32, stride int, view *View, window *Window, n int) (uint32, uint32) {
	all, some := uint32(math.MaxUint32), uint32(0)
	for i := range n {
		x, y, z := positions[i], positions[i+stride], positions[i+2*stride]
		d := view.Distance.At(x, y, z)
		w := view.Projection.W(d)
		u := view.X.At(x, y, z) - float32(window.Left*w)
		v := view.Y.At(x, y, z) - float32(window.Top*w)
		before := -view.Margin * w
		outside := bitIf(u < before, outsideLeft) |
			bitIf(v < before, outsideTop) |
			bitIf(u > (float32(window.Width<<SubpixelBits)+view.Margin)*w, outsideRight) |
			bitIf(v > (float32(window.Height<<SubpixelBits)+view.Margin)*w, outsideBottom) |
			bitIf(!(d >= view.Projection.Near), outsideNear) |
			bitIf(view.Section.At(x, y, z) > 0, outsideSection) |
			bitIf(!(abs(u)+abs(v) < GuardBand*w), outsideGuard)
		out.Outside[i], all, some = outside, all&outside, some|outside
	}
	return all, some
}

// prefetch starts loading words into the cache, which Go has no way to do.
//
//kernel:twin exact
func prefetch(words []uint32) { _ = words }
