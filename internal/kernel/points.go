package kernel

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
