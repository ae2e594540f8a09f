package rasterizer

import (
	"image/color"
	"math"

	"example.com/termrast/internal/pixel"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/rasterizer/internal/kernel"
	"example.com/termrast/scene"
)

// pointSizes returns the range of widths, in samples, that a point is drawn at.
func (f *frame) pointSizes() (least, most float64) {
	samples := float64(f.grid.samples)
	return samples, samples * max(float64(f.grid.size.Y)/80, 1.5)
}

// pointLength returns how wide an actor's points are in view space: a cloud's
// close up into a surface, and a mesh's vertices stay apart.
func pointLength(a *instance) float64 {
	if a.mesh.bounds.Min == a.mesh.bounds.Max {
		return 1 // a lone point has no spacing, and is drawn at the largest size
	}
	if a.mesh.source.Kind == scene.Points {
		return 1.3 * a.mesh.spacing * a.size
	}
	return 0.35 * a.mesh.spacing * a.size
}

// widestPoint returns a width in samples that none of an actor's points exceeds.
func (f *frame) widestPoint(a *instance) float64 {
	center, bounds := a.mesh.bounds.Center().Narrow(), a.mesh.bounds
	nearest := float64(a.view.Distance.At(center.X, center.Y, center.Z)) - bounds.Size().Len()*a.size
	least, most := f.pointSizes()
	return min(max(f.samplesAcross(pointLength(a), 1/max(float32(nearest), 1e-9)), least), most)
}

// drawPoints draws a cluster's vertices as discs that face the eye.
func (t *tile) drawPoints(v *clusterRef) {
	t.project(v)
	f, from, opaque := t.frame, &t.vertices, &t.target.Opaque
	least, most := f.pointSizes()
	smallest, largest := int32(least), int32(most+0.5)
	across := float32(f.samplesAcross(pointLength(v.instance), 1))
	width, height := t.window.Width, t.window.Height
	heights := along(f.up, v.instance.mesh.toWorld(v.instance.source.World), 1)
	for i := range v.cluster().vertexCount {
		i := uint8(i)
		if v.clip && from.Outside[i]&kernel.Clipping != 0 {
			continue
		}
		z := from.Depth[i]
		size := max(int32(min(int64(across*(f.terms.Perspective*z+f.terms.Ortho)+0.5), int64(largest))), smallest)
		left := (from.X[i] + (2-size)*kernel.Subpixels/2) >> kernel.SubpixelBits
		top := (from.Y[i] + (2-size)*kernel.Subpixels/2) >> kernel.SubpixelBits
		var shown uint32
		for y := max(top, 0); y < min(top+size, height); y++ {
			inset := discInset(size, y-top)
			for at, end := y*width+max(left+inset, 0), y*width+min(left+size-inset, width); at < end; at++ {
				if z > opaque.Depth[at] {
					if shown == 0 {
						shown = pointColor(v, i, &heights)
					}
					opaque.Depth[at], opaque.ID[at], t.color[at] = z, 0, shown
				}
			}
		}
	}
}

// discInset returns how many samples a disc leaves out at each end of a row of its square.
func discInset(size, row int32) int32 {
	if size < 4 {
		return 0
	}
	dy := 2*row + 1 - size
	return int32((float64(size) - math.Sqrt(float64(size*size-dy*dy)) + 1) / 2)
}

// pointColor returns a vertex's own colour, or one for its height if it has none.
func pointColor(v *clusterRef, vertex uint8, heights *kernel.Linear) uint32 {
	if l := v.instance.mesh.material; l.colored || !l.plain && l.maps.base == nil {
		return pixel.Solid(vertexColor(v, vertex))
	}
	const steps = len(heightRamp) - 1
	at := min(max(int(heights.At(v.position(vertex))*float32(steps<<8)), 0), steps<<8-1)
	return kernel.Blend(pixel.Solid(heightRamp[at>>8]), pixel.Solid(heightRamp[at>>8+1]), uint32(at&255))
}

// vertexColor returns the base colour at a vertex, without textures.
func vertexColor(v *clusterRef, vertex uint8) color.NRGBA {
	l, c := v.instance.mesh.material, color.NRGBA{255, 255, 255, 255}
	if l.colored {
		c = v.instance.mesh.source.Colors[v.vertex(vertex)]
	}
	if !l.plain {
		own, base := linearOf(c), l.base.Color
		c.R, c.G, c.B = srgb.Encode(own.X*base.X), srgb.Encode(own.Y*base.Y), srgb.Encode(own.Z*base.Z)
	}
	return c
}
