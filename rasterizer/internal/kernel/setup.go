package kernel

// MaxTriangles is the most that a cluster holds and that are set up in one call.
const MaxTriangles = 128

// Triangles holds snapped triangles in a window, by corner.
type Triangles struct {
	X, Y  [3][MaxTriangles]int32
	Depth [3][MaxTriangles]float32
	// Tag is the caller's name for the triangle.
	Tag [MaxTriangles]uint32
}

// Patches holds rectangles of whole blocks, each with the triangle to fill in it.
type Patches struct {
	// Edge is not negative, for all three edges, where the triangle covers a sample. It is
	// given at the patch's first sample, and grows by EdgeX a column and EdgeY a row.
	Edge, EdgeX, EdgeY [3][MaxTriangles]int32
	// Depth, DepthX and DepthY are a plane likewise, to be kept from Far to Near.
	Depth, DepthX, DepthY, Far, Near [MaxTriangles]float32
	// Start is the index of the first sample.
	Start, Blocks [MaxTriangles]int32
	// Rows is 0 if there is nothing to fill, and Unwieldy if the triangle must be cut into strips.
	Rows [MaxTriangles]int32
	// Winding is 1 if the corners run clockwise in the picture, and otherwise −1.
	Winding [MaxTriangles]int32
}

const (
	// Unwieldy marks a triangle that overflows 32 bits or covers little of its rectangle.
	Unwieldy = -1
	// widest is the largest extent, in subpixels, whose edge functions fit 32 bits.
	widest = 120 * Subpixels
	// BackBias pushes back faces behind front faces that lie in the same plane.
	BackBias = 1 - 1.0/(1<<18)
)

// Facing says which triangles show their backs, and whether those are left out.
type Facing struct {
	// Back is the Winding of a back face.
	Back int32
	// Culled is Back, or 0 to keep all.
	Culled int32
}

// EdgeBias is added to an edge function whose gradient is (dx, dy). By the
// top-left rule, a sample on the edge is covered only if that is a left or a top edge.
func EdgeBias(dx, dy int32) int32 { return (dx + int32(uint32(-dy)>>31) - 1) >> 31 }

// setup makes a patch of each of the first n triangles.
//
//kernel:lanes
func setup(out *Patches, in *Triangles, window *Window, facing *Facing, n int) {
	for i := range n {
		x0, x1, x2, y0, y1, y2 := in.X[0][i], in.X[1][i], in.X[2][i], in.Y[0][i], in.Y[1][i], in.Y[2][i]
		minX, maxX, minY, maxY := min(x0, x1, x2), max(x0, x1, x2), min(y0, y1, y2), max(y0, y1, y2)
		left, top := SamplesBefore(minX, window.Width)&^(Lanes-1), SamplesBefore(minY, window.Height)
		blocks := (SamplesBefore(maxX, window.Width) - left + Lanes - 1) >> 3
		rows := SamplesBefore(maxY, window.Height) - top
		area := (x1-x0)*(y2-y0) - (x2-x0)*(y1-y0)
		winding := area>>31 | 1
		if area == 0 || winding == facing.Culled || blocks == 0 {
			rows = 0
		}
		if max(maxX-minX, maxY-minY) > widest || blocks*rows > (area*winding)>>17+48 {
			rows = Unwieldy
		}
		out.Start[i], out.Blocks[i], out.Rows[i], out.Winding[i] = top*window.Width+left, blocks, rows, winding

		left, top = left<<SubpixelBits, top<<SubpixelBits
		x0, x1, x2, y0, y1, y2 = x0-left, x1-left, x2-left, y0-top, y1-top, y2-top
		out.Edge[0][i], out.EdgeX[0][i], out.EdgeY[0][i] = edge(x0, y0, (y0-y1)*winding, (x1-x0)*winding)
		out.Edge[1][i], out.EdgeX[1][i], out.EdgeY[1][i] = edge(x1, y1, (y1-y2)*winding, (x2-x1)*winding)
		out.Edge[2][i], out.EdgeX[2][i], out.EdgeY[2][i] = edge(x2, y2, (y2-y0)*winding, (x0-x2)*winding)

		bias := float32(1)
		if winding == facing.Back {
			bias = BackBias
		}
		z0, z1, z2 := float32(in.Depth[0][i]*bias), float32(in.Depth[1][i]*bias), float32(in.Depth[2][i]*bias)
		inverse := 1 / float32(area)
		dx := (float32((z1-z0)*float32(y2-y0)) - float32((z2-z0)*float32(y1-y0))) * inverse
		dy := (float32((z2-z0)*float32(x1-x0)) - float32((z1-z0)*float32(x2-x0))) * inverse
		out.Depth[i] = z0 - (float32(dx*float32(x0)) + float32(dy*float32(y0)))
		out.DepthX[i], out.DepthY[i] = dx*Subpixels, dy*Subpixels
		out.Far[i], out.Near[i] = lesser(z0, lesser(z1, z2)), greater(z0, greater(z1, z2))
	}
}

// edge returns, at the origin, the function with gradient (dx, dy) that is zero at (x, y).
// Samples lie whole Subpixels apart, so dropping the bits below that keeps its sign at each.
func edge(x, y, dx, dy int32) (at, stepX, stepY int32) {
	return (EdgeBias(dx, dy) - dx*x - dy*y) >> SubpixelBits, dx, dy
}
