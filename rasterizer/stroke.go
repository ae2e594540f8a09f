package rasterizer

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/pixel"
)

// Lines are drawn into a tile's samples, after its surfaces. A segment is clipped to the near plane and the section.
// Then, as in Wu's algorithm, it steps along its longer axis and covers the samples across it by area. Each step
// takes one depth test, with a bias so that a line on a surface shows.

// stroke is an antialiased line. Its ends are in samples from the picture's first, with their depths as Z.
type stroke struct {
	from, to geom.Vec3
	width    float64
	color    uint32
	// shown and hidden are its opacity, from 0 to 256, in front of the model and behind it.
	shown, hidden float64
	// overlay marks one of Options.Lines.
	overlay bool
	// layered marks a line of a mesh, which goes into the lineLayer.
	layered bool
}

// overlaid is the ID of a sample that an overlay covers. No triangle has it.
const overlaid = 1

// place sets the stroke's ends to the part of a segment that exists, and reports whether any does.
func (s *stroke) place(p *projection, a, b clipVertex) bool {
	for limit := range depthClipPlanes {
		switch inA, inB := p.clipDistance(a, limit, &p.picture), p.clipDistance(b, limit, &p.picture); {
		case inA >= 0 && inB >= 0:
		case inA >= 0:
			b = a.intersect(b, inA, inB)
		case inB >= 0:
			a = b.intersect(a, inB, inA)
		default:
			return false
		}
	}
	s.from, s.to = p.divide(a, &p.picture), p.divide(b, &p.picture)
	s.from.X, s.from.Y = s.from.X/kernel.Subpixels, s.from.Y/kernel.Subpixels
	s.to.X, s.to.Y = s.to.X/kernel.Subpixels, s.to.Y/kernel.Subpixels
	return s.from.Finite() && s.to.Finite()
}

// listStrokes projects and bins Options.Lines.
func (f *frame) listStrokes() {
	f.strokes = f.strokes[:0]
	f.strokeBins.reset(&f.grid)
	for i, line := range f.opt.Lines {
		if i%4096 == 4095 && f.interrupted() {
			return
		}
		s := stroke{width: float64(f.grid.samples), color: pixel.Solid(line.Color), shown: float64(line.Color.A) * 256 / 255, overlay: true}
		s.hidden = s.shown * float64(min(max(line.Hidden, 0), 1))
		if line.Width > 0 {
			s.width *= float64(line.Width)
		}
		if !s.place(&f.projection, f.worldToClip(line.From), f.worldToClip(line.To)) {
			continue
		}
		// Square caps join lines at their corners, and make a dot of one that has no length.
		span := s.to.Sub(s.from)
		length := math.Hypot(span.X, span.Y)
		reach := geom.V(s.width/2, 0, 0)
		if length > 1e-6 {
			reach = geom.V(span.X, span.Y, 0).Scale(s.width / 2 / length)
		}
		s.from, s.to = s.from.Sub(reach), s.to.Add(reach)
		top, bottom := max(min(s.from.Y, s.to.Y)-s.width, 0), min(max(s.from.Y, s.to.Y)+s.width+1, float64(f.picture.Height))
		if top < bottom {
			f.strokeBins.add(&f.grid, int32(len(f.strokes)), int(top), int(bottom)+1)
			f.strokes = append(f.strokes, s)
		}
	}
}

// overlap returns how much of the sample at i lies between from and to.
func overlap(i int, from, to float64) float64 {
	low, high := float64(i)-0.5, float64(i)+0.5
	if from > low {
		low = from
	}
	if to < high {
		high = to
	}
	return high - low
}

// samplesBetween returns the first and the last of size samples that overlap a range.
func samplesBetween(from, to float64, size int) (first, last int) {
	if !(from < float64(size) && to > -0.5) {
		return 0, -1
	}
	first, last = 0, size-1
	if from > 0 {
		first = int(from + 0.5)
	}
	if to < float64(last) {
		last = int(to + 0.5)
	}
	return first, last
}

func (t *tile) drawStroke(s *stroke) {
	origin := geom.V(float64(t.samples.Min.X), float64(t.samples.Min.Y), 0)
	t.drawSegment(s, s.from.Sub(origin), s.to.Sub(origin))
}

// hiddenColumns returns for how many of n columns, from the sample at on, both samples beside a line are nearer than a depth.
func (t *tile) hiddenColumns(at, n, rows, stepX, stepY int, y, slope float64, depth float32) int {
	const one = 1 << 32
	depths, limit := &t.target.Opaque.Depth, math.Float32bits(max(depth, 0))
	fixed, rise := int64(y*one), int64(slope*one)
	for i := range n {
		row := int(fixed >> 32)
		upper, lower := uint(at+min(max(row, 0), rows-1)*stepY), uint(at+min(max(row+1, 1), rows-1)*stepY)
		if min(math.Float32bits(depths[upper%kernel.TileSamples]), math.Float32bits(depths[lower%kernel.TileSamples])) <= limit {
			return i
		}
		at, fixed = at+stepX, fixed+rise
	}
	return n
}

// drawSegment draws s with other ends, in samples from the tile's first. It steps along
// the longer axis, here called X, and covers each sample by the area that it overlaps.
func (t *tile) drawSegment(s *stroke, a, b geom.Vec3) {
	columns, rows, stepX, stepY := t.samples.Dx(), t.samples.Dy(), 1, t.samples.Dx()
	if math.Abs(b.Y-a.Y) > math.Abs(b.X-a.X) {
		a.X, a.Y, b.X, b.Y, columns, rows, stepX, stepY = a.Y, a.X, b.Y, b.X, rows, columns, stepY, stepX
	}
	if a.X > b.X {
		a, b = b, a
	}
	above, below := -1-s.width, float64(rows)+s.width
	if a.X == b.X || a.X > float64(columns) || b.X < -1 || a.Y < above && b.Y < above || a.Y > below && b.Y > below {
		return
	}
	step := b.Sub(a).Scale(1 / (b.X - a.X))
	half := s.width / 2 * math.Sqrt(1+step.Y*step.Y)
	first, last := samplesBetween(a.X, b.X, columns)
	if last-first > kernel.Lanes {
		enters, leaves := a.X+(above-a.Y)/step.Y, a.X+(below-a.Y)/step.Y
		first, last = samplesBetween(max(a.X, min(enters, leaves)), min(b.X, max(enters, leaves)), columns)
	}
	bias, wide := t.frame.lineBias, spreadWide(s.color)
	if s.layered {
		bias.Step = 0 // it is in the depths
	}
	if s.hidden == 0 && last > first {
		// Most lines of a dense mesh are hidden from end to end, which a tighter loop finds.
		nearest := float32(max(a.Z, b.Z))
		y := a.Y + step.Y*(float64(first)-a.X)
		first += t.hiddenColumns(first*stepX, last+1-first, rows, stepX, stepY, y, step.Y, nearest+bias.Unit(nearest))
	}
	for x := first; x <= last; x++ {
		y, z, opacity := a.Y+step.Y*(float64(x)-a.X), float32(a.Z+step.Z*(float64(x)-a.X)), s.shown
		top, bottom := samplesBetween(y-half, y+half, rows)
		if s.hidden != s.shown && top <= bottom {
			// A line on a surface is in front of one of the two samples beside it, give or take the bias.
			row := min(max(int(y), 0), rows-1)
			depth, beside := &t.target.Opaque.Depth, min(row+1, rows-1)
			limit := z + bias.Unit(z)
			if one, other := depth[x*stepX+row*stepY], depth[x*stepX+beside*stepY]; one > limit && other > limit && one > 0 && other > 0 {
				opacity = s.hidden
			}
		}
		opacity *= overlap(x, a.X, b.X)
		for row := top; row <= bottom && opacity > 0; row++ {
			at, cover := x*stepX+row*stepY, opacity*overlap(row, y-half, y+half)
			if s.layered {
				t.addInk(uint(at), int32(cover*(fullCover/256)+0.5), wide)
				t.lines.noteDepth(uint(at), z)
				continue
			}
			if s.overlay && t.passes&linePass != 0 && t.lines.nearest[at] > max(z+bias.Unit(z), 0) {
				cover = s.hidden * overlap(x, a.X, b.X) * overlap(row, y-half, y+half)
			}
			share := uint32(int(cover + 0.5))
			t.color[at] = kernel.Blend(t.color[at], s.color, share)
			if s.overlay && share >= 100 {
				t.target.Opaque.ID[at] = overlaid
			}
		}
	}
}

// strokeBetween draws s between two vertices of a cluster that is projected.
func (t *tile) strokeBetween(s *stroke, v *clusterRef, from, to uint8) {
	p := &t.vertices
	if v.clip && (p.Outside[from]|p.Outside[to])&kernel.Clipping != 0 {
		x0, y0, z0 := v.position(from)
		x1, y1, z1 := v.position(to)
		if s.place(&t.frame.projection, toClipSpace(&t.view, x0, y0, z0), toClipSpace(&t.view, x1, y1, z1)) {
			t.drawStroke(s)
		}
		return
	}
	end := func(i uint8) geom.Vec3 {
		return geom.V(float64(p.X[i])/kernel.Subpixels, float64(p.Y[i])/kernel.Subpixels, float64(p.Depth[i]))
	}
	t.drawSegment(s, end(from), end(to))
}
