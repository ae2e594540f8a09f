package kernel

// PixelGrid takes a tile's subpixels to its pixels, which have whole coordinates at their centres.
type PixelGrid struct {
	Scale, Offset float32
	// A wire that lies wholly below First, or above LastX or LastY, misses the tile.
	First, LastX, LastY float32
}

// WireVertices is a cluster's vertices in a tile's pixels.
type WireVertices struct {
	X, Y [MaxVertices]float32
	// Cell numbers the square of pixel centres around the vertex. A wire inside one covers no pixel.
	Cell [MaxVertices]uint32
	// Outside has a bit for each side of the tile that the vertex is beyond.
	Outside [MaxVertices]uint32
}

// placeWireVertices converts the first n vertices.
//
//kernel:lanes
func placeWireVertices(out *WireVertices, from *Vertices, grid *PixelGrid, n int) {
	for i := range n {
		x, y := float32(float32(from.X[i])*grid.Scale)+grid.Offset, float32(float32(from.Y[i])*grid.Scale)+grid.Offset
		out.X[i], out.Y[i] = x, y
		out.Cell[i] = uint32(int32(floor(x)))&0xffff | uint32(int32(floor(y)))<<16
		out.Outside[i] = bitIf(x < grid.First, 1) | bitIf(y < grid.First, 2) | bitIf(x > grid.LastX, 4) | bitIf(y > grid.LastY, 8)
	}
}

// Misses reports whether no wire between three unclipped vertices can cover a pixel of the tile. That is so of most on a dense mesh.
func (v *WireVertices) Misses(a, b, c uint32) bool {
	return (v.Cell[a]^v.Cell[b])|(v.Cell[a]^v.Cell[c]) == 0 || v.Outside[a]&v.Outside[b]&v.Outside[c] != 0
}

// cullForWires lists those of n unclipped triangles on which a wire may cover a pixel, and returns how many there are.
// It drops those that run clockwise in the picture if back is 1, and the others if it is −1.
//
//kernel:lanes exact
func cullForWires(out *[MaxTriangles + Widest]uint32, indices []uint32, v *WireVertices, back float32, n int) int {
	count := 0
	for i := range n {
		packed := indices[i]
		a, b, c := packed&(MaxShared-1), packed>>8&(MaxShared-1), packed>>16&(MaxShared-1)
		area := float32((v.X[b]-v.X[a])*(v.Y[c]-v.Y[a])) - float32((v.X[c]-v.X[a])*(v.Y[b]-v.Y[a]))
		if !v.Misses(a, b, c) && back*area <= 0 {
			out[count] = packed
			count++
		}
	}
	return count
}

// Slicing spaces planes across an axis. They lie where coordinate×Scale + Offset is whole.
type Slicing struct{ Scale, Offset float32 }

// SlabField holds a value for each of a cluster's vertices, and that value rounded down.
type SlabField struct {
	Value [MaxVertices]float32
	Slab  [MaxVertices]int32
}

// slabs finds which planes each of the first n vertices lies between.
//
//kernel:lanes
func slabs(out *SlabField, coordinates []float32, s *Slicing, n int) {
	for i := range n {
		value := float32(coordinates[i]*s.Scale) + s.Offset
		out.Value[i], out.Slab[i] = value, int32(floor(lesser(greater(value, -1<<30), 1<<30)))
	}
}

// straddling lists those of n triangles whose corners lie in more than one slab, and returns how many there are.
//
//kernel:lanes
func straddling(out, indices *[MaxTriangles + Widest]uint32, field *SlabField, n int) int {
	count := 0
	for i := range n {
		packed := indices[i]
		a, b, c := field.Slab[packed&(MaxShared-1)], field.Slab[packed>>8&(MaxShared-1)], field.Slab[packed>>16&(MaxShared-1)]
		if (a^b)|(a^c) != 0 {
			out[count] = packed
			count++
		}
	}
	return count
}

// ReliefStyle says how to read the depths around a sample.
type ReliefStyle struct {
	// DepthScale.Step is the distance to the neighbours.
	DepthScale DepthScale
	// Cliff is how many such steps the surface falls away by at a silhouette.
	Cliff float32
	// FarSide is the weight of a silhouette's far side, from 0 to 1. Marking both sides centres the line on it.
	FarSide float32
}

// wireRelief sets the low byte of each of the first n samples to 255 on a silhouette, and the next byte to how dim a
// wire is there. Wires dim as the surface turns from the light and the eye, which shows its form and quiets the
// crowd of them near its outline.
//
//kernel:lanes
func wireRelief(out []uint32, depth, left, right, above, below []float32, s *ReliefStyle, n int) {
	for i := range n {
		z, l, r, a, b := depth[i], left[i], right[i], above[i], below[i]
		nearest := greater(greater(greater(l, r), greater(a, b)), z)
		unit := s.DepthScale.Unit(nearest) + 1e-30
		// Depth is linear across a plane, so no slope alone counts.
		perCliff := 2 / (unit * s.Cliff)
		near, far := saturate((2*z-lesser(l+r, a+b))*perCliff-1.5), saturate((greater(l+r, a+b)-2*z)*perCliff-1.5)
		normal := Vec{(l - r) / unit, (b - a) / unit, 2}.unit()
		lit := saturate(normal.dot(Vec{-0.3, 0.42, 0.86}))
		out[i] = level(greater(near, far*s.FarSide)) | level(0.5-0.5*lit*lit)<<8
	}
}

// WirePalette holds the colours of a drawing, as words.
type WirePalette struct {
	// Ink draws silhouettes, and wires fade towards Dim.
	Ink, Dim uint32
	// Sharpness steepens the coverage of silhouettes.
	Sharpness float32
}

// share256 takes the low byte of a word from a range of 255 to one of 256.
func share256(word uint32) uint32 { return word&255 + word>>7&1 }

// composeWires sets the first n pixels to wires over what is under them.
// The high byte of a wire is its coverage.
//
//kernel:lanes
func composeWires(pixels, under, plain, strong, relief []uint32, p *WirePalette, n int) {
	for i := range n {
		shown := Blend(under[i], Blend(plain[i]|opaque, p.Dim, relief[i]>>8&255), share256(plain[i]>>24))
		ink, cover := strong[i]|opaque, fraction(strong[i]>>24)
		silhouette := saturate((fraction(relief[i])-0.39)*1.3*p.Sharpness + 0.5)
		if strong[i] == 0 {
			ink = p.Ink
		}
		pixels[i] = Blend(shown, ink, share256(level(greater(cover, silhouette))))
	}
}
