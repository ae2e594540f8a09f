package rasterizer

import (
	"image"
	"math"

	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
)

// projection takes the world to a picture of samples. View space is scaled so
// that the camera's target lies at distance 1, which lets float32 hold any model.
type projection struct {
	view geom.Matrix
	// scale is the length in view space of a unit of the world.
	scale float64
	terms kernel.Projection
	// focalX and focalY are the subpixels that a unit of view space spans where w is 1.
	focalX, focalY float64
	// picture is the whole of it, as one window.
	picture kernel.Window
	section geom.Plane
	// snap is the most that snapping and rounding move a vertex, in subpixels.
	snap float32
	// shift is added to distances in view space, so that none in a parallel view is negative.
	shift float64
	// depthBias is the share of a depth that outweighs its rounding.
	depthBias float32
}

func newProjection(cam camera.Camera, bounds geom.Box, width, height int, aspect float64) projection {
	distance := cam.Distance()
	if !(distance > 0) {
		distance = max(bounds.Size().Len(), 1e-30)
	}
	const half = kernel.Subpixels / 2
	p := projection{
		scale: 1 / distance, terms: kernel.Projection{Perspective: 1, DepthOffset: 1}, depthBias: 1.0 / (1 << 19),
		focalX: float64(width) * half / (cam.Slope() * aspect), focalY: float64(height) * half / cam.Slope(),
		picture: kernel.Window{
			Left: float32((1 - width) * half), Top: float32((1 - height) * half), Width: int32(width), Height: int32(height),
		},
	}
	p.snap = 0.55 + float32(max(width, height)*half)*0x1p-20
	p.view = scaling(p.scale).Mul(cam.View())
	seen := bounds.Transformed(p.view)
	if seen.Empty() {
		seen = geom.Box{}
	}
	// Depth as 1/w keeps its precision however close the near plane is.
	p.terms.Near = float32(1e-3 * min(1, max(seen.Size().Len(), 1e-3)))
	if cam.Ortho {
		// A parallel view shows what lies behind the eye too.
		span := max(seen.Size().Len(), 1e-6)
		p.shift = seen.Max.Z
		p.view[2][3] -= p.shift
		p.depthBias = 1.0 / (1 << 21) // these depths span the whole model, and not the way to the eye
		p.terms = kernel.Projection{Ortho: 1, DepthOffset: 1.125, DepthSlope: float32(-1 / span), Near: float32(-1e3 * max(span, 1))}
	}
	return p
}

// windowOf returns the window of a rectangle of the picture's samples.
func (p *projection) windowOf(samples image.Rectangle) kernel.Window {
	return kernel.Window{
		Left: p.picture.Left + float32(samples.Min.X*kernel.Subpixels), Top: p.picture.Top + float32(samples.Min.Y*kernel.Subpixels),
		Width: int32(samples.Dx()), Height: int32(samples.Dy()),
	}
}

func linear(direction geom.Vec3, offset, scale float64) kernel.Linear {
	v := direction.Scale(scale).Narrow()
	return kernel.Linear{X: v.X, Y: v.Y, Z: v.Z, Offset: float32(offset * scale)}
}

// along returns the function that gives a plane's height over coordinates that toWorld places.
func along(plane geom.Plane, toWorld geom.Matrix, scale float64) kernel.Linear {
	n := plane.Normal
	direction := geom.V(n.Dot(toWorld.Column(0)), n.Dot(toWorld.Column(1)), n.Dot(toWorld.Column(2)))
	return linear(direction, plane.Height(toWorld.Column(3)), scale)
}

// viewOf returns the view of coordinates that toWorld places.
func (p *projection) viewOf(toWorld geom.Matrix) kernel.View {
	m := p.view.Mul(toWorld)
	return kernel.View{
		X: linear(m.Row(0), m[0][3], p.focalX), Y: linear(m.Row(1), m[1][3], -p.focalY), Distance: linear(m.Row(2), m[2][3], -1),
		Section: along(p.section, toWorld, p.scale), Projection: p.terms, Margin: max(p.snap, 2),
	}
}

// invertOnce sets inverse to that of a view, unless its Snap shows that it is set.
func (p *projection) invertOnce(inverse *kernel.InverseView, view *kernel.View) {
	if inverse.Snap == 0 {
		*inverse = inverseOf(view, p.snap)
	}
}

// inverseOf inverts a view. A singular one gives infinities or NaN, with which no ray is culled.
func inverseOf(view *kernel.View, snap float32) kernel.InverseView {
	row := func(f *kernel.Linear) geom.Vec3 { return geom.Vec3f{X: f.X, Y: f.Y, Z: f.Z}.Wide() }
	x, y, distance := row(&view.X), row(&view.Y), row(&view.Distance)
	first := y.Cross(distance)
	k := 1 / x.Dot(first)
	return kernel.InverseView{
		X: vec(first.Scale(k)), Y: vec(distance.Cross(x).Scale(k)), Distance: vec(x.Cross(y).Scale(k)), Snap: snap,
	}
}

// depthScale returns the kernel.DepthScale for steps of the given number of samples.
func (p *projection) depthScale(samples float64) kernel.DepthScale {
	step := float32(samples * kernel.Subpixels / p.focalY)
	return kernel.DepthScale{Step: step, Perspective: p.terms.Perspective, Ortho: -p.terms.DepthSlope}
}

// samplesAcross returns how many samples a length in view space spans at a depth.
func (p *projection) samplesAcross(length float64, depth float32) float64 {
	return length * p.focalY / kernel.Subpixels * float64(p.terms.Perspective*depth+p.terms.Ortho)
}

// distanceAt returns how far in front of the eye a depth lies, along the line of sight and in the world's units.
func (p *projection) distanceAt(depth float32) float32 {
	if p.terms.Ortho == 0 {
		return float32(1 / (float64(depth) * p.scale))
	}
	return float32((float64(depth-p.terms.DepthOffset)/float64(p.terms.DepthSlope) - p.shift) / p.scale)
}

// depthAt is the inverse of distanceAt. It is 0 for what lies behind all that the frame can show.
func (p *projection) depthAt(distance float32) float32 {
	d := float32(float64(distance)*p.scale + p.shift)
	if p.terms.Ortho == 0 {
		return max(1/d, 0)
	}
	return max(p.terms.Depth(d), 0)
}

// stretch returns about how much m scales lengths.
func stretch(m geom.Matrix) float64 {
	x, y, z := m.Row(0), m.Row(1), m.Row(2)
	return math.Sqrt((x.Dot(x) + y.Dot(y) + z.Dot(z)) / 3)
}

// clipVertex is a point before the division by w, which is where clipping happens.
// Its fields are the values of a kernel.View's functions.
type clipVertex struct{ x, y, distance, section float64 }

func toClipSpace(view *kernel.View, x, y, z float32) clipVertex {
	at := func(f *kernel.Linear) float64 { return float64(f.At(x, y, z)) }
	return clipVertex{at(&view.X), at(&view.Y), at(&view.Distance), at(&view.Section)}
}

func (p *projection) worldToClip(at geom.Vec3) clipVertex {
	v := p.view.Point(at)
	return clipVertex{x: v.X * p.focalX, y: -v.Y * p.focalY, distance: -v.Z}
}

// intersect returns where a clip plane is crossed between s, which is inside it by
// inside, and t, which is outside by −outside. Neighbours that share the two get the same point.
func (v clipVertex) intersect(t clipVertex, inside, outside float64) clipVertex {
	k := inside / (inside - outside)
	return clipVertex{v.x + (t.x-v.x)*k, v.y + (t.y-v.y)*k, v.distance + (t.distance-v.distance)*k, v.section + (t.section-v.section)*k}
}

// clipPlanes is how many planes clipDistance tells apart. The first depthClipPlanes are the near
// plane and the section. The rest are the guard band, beyond which a vertex cannot be snapped.
const clipPlanes, depthClipPlanes = 6, 2

// clipDistance returns how far s lies inside one of the clip planes of a window.
func (p *projection) clipDistance(s clipVertex, limit int, window *kernel.Window) float64 {
	w := float64(p.terms.Perspective)*s.distance + float64(p.terms.Ortho)
	x, y := s.x-float64(window.Left)*w, s.y-float64(window.Top)*w
	guard := kernel.GuardBand * w
	return [clipPlanes]float64{s.distance - float64(p.terms.Near), -s.section, guard - x, guard + x, guard - y, guard + y}[limit]
}

// divide returns s in subpixels from a window's first sample, with its depth as Z.
func (p *projection) divide(s clipVertex, window *kernel.Window) geom.Vec3 {
	q := 1 / (float64(p.terms.Perspective)*s.distance + float64(p.terms.Ortho))
	depth := (float64(p.terms.DepthOffset) + float64(p.terms.DepthSlope)*s.distance) * q
	return geom.V(s.x*q-float64(window.Left), s.y*q-float64(window.Top), depth)
}

func scaling(s float64) geom.Matrix { return geom.Matrix{{0: s}, {1: s}, {2: s}} }
