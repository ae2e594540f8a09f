package kernel

// These kernels list the samples at which something may yet show, as rays, and test triangles against them.

// Band is the part of a rectangle of samples that lies between two parallel lines, and in front of a plane.
type Band struct {
	// Left, Top, Right and Bottom bound the rectangle, which is not empty. Stride is the width of its window.
	Left, Top, Right, Bottom, Stride int32
	// In the top row, the band runs from column ⌊From⌋ up to ⌊To⌋. It moves by Slant a row. All three have BandBits binary places.
	From, To, Slant int32
	// Depth is the plane's at the window's first sample. It grows by DepthX a column and DepthY a row.
	Depth, DepthX, DepthY float32
}

// listRays sets the rays to the samples of a band at which the layer is no nearer than it, and returns
// how many they are. If there are more than MaxRays, it returns MaxRays+1.
//
//kernel:twin exact
func listRays(rays *Rays, layer *Layer, band *Band) int {
	n, from, to := 0, band.From, band.To
	for y := band.Top; y < band.Bottom; y++ {
		plane := band.Depth + float32(float32(y)*band.DepthY)
		for x := max(from>>BandBits, band.Left); x < min(to>>BandBits, band.Right); x++ {
			depth := layer.Depth[y*band.Stride+x]
			rays.Column[n], rays.Row[n], rays.Depth[n] = x, y, depth
			if depth <= plane+float32(float32(x)*band.DepthX) {
				n++
			}
			if n > MaxRays {
				return n
			}
		}
		from, to = from+band.Slant, to+band.Slant
	}
	return n
}

// Slopes is how a band's column changes with the row, and its depth with each, all for a subpixel.
type Slopes struct{ Column, DepthX, DepthY float32 }

// boundBand returns the least and the greatest X, and the greatest depth, that the first n vertices
// have when they are moved along the slopes: X to the window's first row, and the depth to its first sample.
//
//kernel:lanes exact
func boundBand(vertices *Vertices, s *Slopes, n int) (float32, float32, float32) {
	from, to, depth := float32(2*GuardBand*TileWidth), float32(-2*GuardBand*TileWidth), float32(-1e30)
	for i := range n {
		x, y := float32(vertices.X[i]), float32(vertices.Y[i])
		column := x - float32(y*s.Column)
		from, to = lesser(column, from), greater(column, to)
		depth = greater(vertices.Depth[i]-(float32(x*s.DepthX)+float32(y*s.DepthY)), depth)
	}
	return from, to, depth
}

// cullByRays keeps those of the first n triangles that cover the sample of one of the first count rays, and returns how many they are.
//
//kernel:lanes exact
func cullByRays(kept, indices *[MaxTriangles]uint32, vertices *Vertices, rays *Rays, facing *Facing, count, n int) int {
	total := 0
	for i := range n {
		packed := indices[i]
		p, q, r := packed&(MaxShared-1), packed>>8&(MaxShared-1), packed>>16&(MaxShared-1)
		a, b, c := point{vertices.X[p], vertices.Y[p]}, point{vertices.X[q], vertices.Y[q]}, point{vertices.X[r], vertices.Y[r]}
		ab, bc, ac := b.minus(a), c.minus(b), c.minus(a)
		winding := windingOf(cross(ab, ac))
		first, firstX, firstY := edge(a, -ab.y*winding, ab.x*winding)
		second, secondX, secondY := edge(b, -bc.y*winding, bc.x*winding)
		third, _, _ := edge(c, ac.y*winding, -ac.x*winding)
		// The three edge functions have the same sum everywhere.
		sum, misses := first+second+third, int32(-1)
		for k := range count {
			x, y := rays.Column[k], rays.Row[k]
			e, f := first+x*firstX+y*firstY, second+x*secondX+y*secondY
			misses &= e | f | (sum - e - f)
		}
		if misses >= 0 && winding != facing.Culled {
			kept[total] = packed
			total++
		}
	}
	return total
}
