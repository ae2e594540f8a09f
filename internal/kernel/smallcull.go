package kernel

// MaxShared is the most vertices that a cluster of triangles holds, so that two vectors hold a byte of each.
const MaxShared = 128

// Rect is the samples from Left and Top up to Right and Bottom.
type Rect struct{ Left, Top, Right, Bottom int32 }

// cullSmall keeps the triangles whose bounds hold a sample of a rectangle, in a window that is filled, and returns how many they are.
// There must be at most MaxTriangles. The low three bytes of each index word are its corners, among the first count vertices.
// The kernel also prefetches next, or some of it.
//
//kernel:twin exact
func cullSmall(kept *[MaxTriangles]uint32, indices, next []uint32, vertices *Vertices, r *Rect, count int) int {
	prefetch(next)
	// A vertex's cell is how many of the columns lie to its left, and of the rows above it. The corners must differ in both.
	var cells [MaxShared]uint16
	for i := range cells[:count] {
		column, row := samplesBefore(vertices.X[i]-r.Left*Subpixels, r.Right-r.Left), samplesBefore(vertices.Y[i]-r.Top*Subpixels, r.Bottom-r.Top)
		cells[i] = uint16(column | row<<8)
	}
	n := uint32(0)
	for _, packed := range indices {
		first := cells[packed%MaxShared]
		apart := uint32((first ^ cells[packed>>8%MaxShared]) | (first ^ cells[packed>>16%MaxShared]))
		kept[n%MaxTriangles] = packed
		n += -(apart & 0xff * (apart >> 8)) >> 31
	}
	return int(n)
}

// assemble sets n triangles, from the first on, to those of a cluster that have these index words. n is not 0,
// and there must be room for it rounded up to a multiple of Widest.
//
//kernel:twin exact
func assemble(out *Triangles, indices *[MaxTriangles]uint32, vertices *Vertices, cluster int32, first, n int) {
	for i := range n {
		packed := indices[i]
		out.Indices[i+first], out.Cluster[i+first] = packed, cluster
		for k := range 3 {
			corner := packed & (MaxShared - 1)
			out.X[k][i+first], out.Y[k][i+first], out.Depth[k][i+first] = vertices.X[corner], vertices.Y[corner], vertices.Depth[corner]
			packed >>= 8
		}
	}
}
