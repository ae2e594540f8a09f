package kernel

// Grid is a cube of cells.
type Grid struct {
	Origin Vec
	// Scale is the number of cells in a unit of length.
	Scale float32
}

// spreadBits puts two zeros after each of the low eight bits.
func spreadBits(x uint32) uint32 {
	x = (x | x<<8) & 0x00f00f
	x = (x | x<<4) & 0x0c30c3
	return (x | x<<2) & 0x249249
}

// mortonCodes sets the Morton codes of the first n points' cells, in a grid of up to 256 a side. Outside it, the top bit is set too.
//
//kernel:lanes exact
func mortonCodes(out *[MaxVertices]uint32, points *[3][MaxVertices]float32, grid *Grid, side float32, n int) {
	for i := range n {
		var code, outside uint32
		for axis, origin := range [3]float32{grid.Origin.X, grid.Origin.Y, grid.Origin.Z} {
			at := float32((points[axis][i] - origin) * grid.Scale)
			code = code<<1 | spreadBits(uint32(int32(lesser(greater(at, 0), lesser(greater(side-1, 0), 255)))))
			outside |= bitIf(at < 0 || at >= side, 1<<31)
		}
		out[i] = code | outside
	}
}

// PointSizes says how wide points are, in samples: Across at a w of 1, and from Least to Most.
type PointSizes struct {
	Across, Least, Most float32
	// Clipping holds the bits of Vertices.Outside that hide a point.
	Clipping uint32
}

// Squares holds the squares of samples about the points that reach into a window.
type Squares struct {
	Left, Top, Side [MaxVertices + Widest]int32
	Vertex          [MaxVertices + Widest]uint32
}

// placePoints lists the squares of the first n vertices, and returns how many there are.
//
//kernel:lanes exact
func placePoints(out *Squares, from *Vertices, sizes *PointSizes, projection *Projection, window *Window, n int) int {
	count := 0
	for i := range n {
		across := float32(sizes.Across * (float32(projection.Perspective*from.Depth[i]) + projection.Ortho))
		side := int32(lesser(greater(lesser(greater(across, sizes.Least), sizes.Most), 1), 1<<15) + 0.5)
		offset := (2 - side) * (Subpixels / 2)
		left, top := (from.X[i]+offset)>>SubpixelBits, (from.Y[i]+offset)>>SubpixelBits
		if left < window.Width && top < window.Height && min(left, top)+side > 0 && from.Outside[i]&sizes.Clipping == 0 {
			out.Left[count], out.Top[count], out.Side[count], out.Vertex[count] = left, top, side, uint32(i)
			count++
		}
	}
	return count
}
