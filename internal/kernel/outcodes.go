package kernel

// In a small picture of a dense mesh, most clusters can gain only one sample, and nearly all their triangles miss it. Those are
// dropped before any vertex is projected. Two planes meet in the sample's ray, and each vertex gets an outcode, with a bit for each
// plane and side that it lies clear of. A triangle whose corners share a bit misses the sample, as in Cohen and Sutherland's clipping.

import "math"

// findRayPlanes sets the planes of the first n candidates. snap is the most that a vertex moves in the picture, in subpixels.
//
//kernel:lanes exact
func findRayPlanes(c *Candidates, view *View, window *Window, snap float32, n int) {
	for i := range n {
		v, sample := c.at(i), c.sample(i)
		c.setPlane(0, i, &view.X, view, float32(sample.x<<SubpixelBits)+window.Left, v.Center, v.Half, snap)
		c.setPlane(1, i, &view.Y, view, float32(sample.y<<SubpixelBits)+window.Top, v.Center, v.Half, snap)
	}
}

// setPlane sets the plane on which an axis of the picture is at some subpixel.
func (c *Candidates) setPlane(k, i int, axis *Linear, view *View, at float32, center, half Vec, snap float32) {
	p, d := &view.Projection, &view.Distance
	// Rounding grows with the terms of a sum, however small the sum is.
	reach := Vec{abs(center.X), abs(center.Y), abs(center.Z)}.add(half)
	terms := axis.radius(reach) + abs(axis.Offset) + float32(abs(at)*p.W(d.radius(reach)+abs(d.Offset)))
	scale := 0.5 / (float32(snap*view.greatestW(center, half)) + float32(1e-6*terms))
	plane := axis.minus(at*p.Perspective, d)
	c.Planes[k][0][i], c.Planes[k][1][i], c.Planes[k][2][i] = plane.X*scale, plane.Y*scale, plane.Z*scale
	c.Planes[k][3][i] = float32((axis.Offset-float32(at*p.W(d.Offset)))*scale) + 1.5
}

// SpareWords is how far cullByOutcodes may read past a cluster.
const SpareWords = 4 * Widest

// cullByOutcodes returns a bit for each triangle of a cluster, which is set only if that misses the cluster's sample. The bits past
// the last are unspecified. The words are count vertices that need no clipping, laid out as for project, and then the triangles'
// index words. SpareWords must follow them. The kernel also prefetches next.
//
//kernel:twin exact
func cullByOutcodes(words, next []uint32, c *Candidates, cluster, count int) (low, high uint64) {
	prefetch(next)
	var codes [MaxShared]uint8
	xs, ys, zs := words[:count], words[count:][:count], words[2*count:][:count]
	for k := range c.Planes {
		p := &c.Planes[k]
		plane := Linear{p[0][cluster], p[1][cluster], p[2][cluster], p[3][cluster]}
		for i := range codes[:count] {
			side := int32(plane.At(math.Float32frombits(xs[i]), math.Float32frombits(ys[i]), math.Float32frombits(zs[i])))
			codes[i] |= uint8(uint32(side-1)>>31|uint32(1-side)>>31<<1) << (2 * k)
		}
	}
	var dropped [2]uint64
	for i, packed := range words[3*count:] {
		shared := codes[packed%MaxShared] & codes[packed>>8%MaxShared] & codes[packed>>16%MaxShared]
		dropped[i/64%2] |= -uint64(shared) >> 63 << (i % 64)
	}
	return dropped[0], dropped[1]
}
