package kernel

// MaxShared is the most vertices that a cluster of triangles holds, so that two vectors hold a byte of each.
const MaxShared = 128

// cullSmall keeps the triangles whose bounds hold a sample, and returns how many they are. The low
// three bytes of each index word are its corners. There must be at most MaxTriangles, in a window that is filled.
//
//kernel:twin exact
func cullSmall(kept *[MaxTriangles]uint32, indices []uint32, vertices *Vertices) int {
	cells, n := &vertices.Cell, uint32(0)
	for _, packed := range indices {
		first := cells[uint8(packed)]
		apart := (first ^ cells[uint8(packed>>8)]) | (first ^ cells[uint8(packed>>16)])
		kept[n%MaxTriangles] = packed
		n += -(apart & 0xff00 * (apart >> 24)) >> 31
	}
	return int(n)
}

// assemble sets n triangles, from the first on, to those of a cluster that have these index words.
//
//kernel:lanes exact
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
