package kernel

// Triangle set-up turns snapped corners into three integer edge functions and a depth plane (Pineda, "A Parallel
// Algorithm for Polygon Rasterization", 1988). Coverage is exact and follows the top-left rule, so
// triangles that share an edge leave no gap and cover no sample twice.

import "math"

// MaxTriangles is the most that a cluster holds and that are set up in one call.
const MaxTriangles = 128

// Triangles holds snapped triangles in a window, by corner.
type Triangles struct {
	X, Y  [3][MaxTriangles]int32
	Depth [3][MaxTriangles]float32
	// Number is set by CullTriangles to the index that each had before.
	Number [MaxTriangles]uint32
	// Indices and Cluster say what each is part of. Culling leaves them where they are.
	Indices [MaxTriangles]uint32
	Cluster [MaxTriangles]int32
}

func (t *Triangles) corners(i int) (a, b, c point) {
	return point{t.X[0][i], t.Y[0][i]}, point{t.X[1][i], t.Y[1][i]}, point{t.X[2][i], t.Y[2][i]}
}

// TriangleSetup holds rectangles of whole blocks, each with the triangle to fill in it.
type TriangleSetup struct {
	// Edge is not negative, for all three edges, where the triangle covers a sample. It is
	// given at the rectangle's first sample, and grows by EdgeX a column and EdgeY a row.
	Edge, EdgeX, EdgeY [3][MaxTriangles]int32
	// Depth, DepthX and DepthY are a plane likewise, to be kept from Far to Near.
	Depth, DepthX, DepthY, Far, Near [MaxTriangles]float32
	// Start is the index of the first sample.
	Start, Blocks [MaxTriangles]int32
	// Rows is 0 if there is nothing to fill, and the other fields are then unspecified.
	Rows [MaxTriangles]int32
	// In each column of blocks, the triangle lies from the greater of its first two limits down to the lesser of the
	// last two. Limit holds them in the first column, and they move by Slant with each, which keeps slivers and
	// large triangles cheap. Both are in rows, with BandBits binary places that are rounded down.
	// Only a triangle of ManyRows needs them.
	Limit, Slant [4][MaxTriangles]int32
	// Winding is 1 if the corners run clockwise in the picture, and otherwise −1.
	Winding [MaxTriangles]int32
}

// BandBits is the number of binary places in the position of a line that bounds samples.
const BandBits = 12

// Facing says which triangles show their backs, and whether those are left out.
type Facing struct {
	// Back is the Winding of a back face.
	Back int32
	// Culled is Back, or 0 to keep all.
	Culled int32
	// FrontBias and BackBias multiply the depths, which settles ties between surfaces in one plane.
	FrontBias, BackBias float32
}

// point is a snapped corner, in subpixels.
type point struct{ x, y int32 }

func (a point) minus(b point) point { return point{a.x - b.x, a.y - b.y} }

// ordered returns two points from left to right.
func ordered(a, b point) (first, second point) {
	if b.x < a.x {
		return b, a
	}
	return a, b
}

// leftToRight is ordered for three.
func leftToRight(a, b, c point) (first, second, third point) {
	a, b = ordered(a, b)
	b, c = ordered(b, c)
	a, b = ordered(a, b)
	return a, b, c
}

// cullTriangles copies those of the first n triangles that may cover a sample, and returns how many they are. It drops
// culled faces, and tests small triangles at each sample in their bounds. Most of a dense mesh's miss them all.
// It also returns how many slivers it met, and the most subpixels of the window that one spans.
//
//kernel:lanes exact
func cullTriangles(out, in *Triangles, window *Window, facing *Facing, n int) (int, int, int32) {
	count, slivers, longest := 0, 0, int32(0)
	for i := range n {
		a, b, c := in.corners(i)
		area := cross(b.minus(a), c.minus(a))
		winding := windingOf(area)
		// The first sample in the bounds becomes the origin.
		const fraction = Subpixels - 1
		first := point{(min(a.x, b.x, c.x) + fraction) &^ fraction, (min(a.y, b.y, c.y) + fraction) &^ fraction}
		p, q, r := a.minus(first), b.minus(first), c.minus(first)
		last := point{max(p.x, q.x, r.x), max(p.y, q.y, r.y)}
		span := max(last.x, last.y)>>SubpixelBits + 1
		if area < 0 {
			q, r = r, q
		}
		e, f, g := edgeAtQuad(p, q), edgeAtQuad(q, r), edgeAtQuad(r, p)
		misses := (e[0] | f[0] | g[0]) & (e[1] | f[1] | g[1]) & (e[2] | f[2] | g[2]) & (e[3] | f[3] | g[3])
		if winding != facing.Culled && area != 0 && (span > 2 || misses >= 0) {
			for k := range 3 {
				out.X[k][count], out.Y[k][count], out.Depth[k][count] = in.X[k][i], in.Y[k][i], in.Depth[k][i]
			}
			out.Number[count] = uint32(i)
			count++
		}
		if winding != facing.Culled && abs(area) < sliverArea {
			wide := min(first.x+last.x, window.Width<<SubpixelBits) - max(first.x, 0)
			high := min(first.y+last.y, window.Height<<SubpixelBits) - max(first.y, 0)
			longest = max(max(wide, high), longest)
			if span > sliverSpan {
				slivers++
			}
		}
	}
	return count, slivers, longest
}

// edgeAtQuad returns the function of the edge from p to q at the 2×2 samples from the origin on. It is negative outside.
func edgeAtQuad(p, q point) [4]int32 {
	at, right, down := (p.x*q.y-p.y*q.x)>>SubpixelBits, p.y-q.y, q.x-p.x
	return [4]int32{at, at + right, at + down, at + right + down}
}

// bounded is a triangle whose corners are counted from the first sample of a rectangle of whole blocks around it.
type bounded struct {
	a, b, c                 point
	left, top, blocks, rows int32
}

func (t *Triangles) bounded(i int, window *Window) bounded {
	a, b, c := t.corners(i)
	left, top := samplesBefore(min(a.x, b.x, c.x), window.Width)&^(Lanes-1), samplesBefore(min(a.y, b.y, c.y), window.Height)
	blocks := (samplesBefore(max(a.x, b.x, c.x), window.Width) - left + Lanes - 1) >> 3
	rows := samplesBefore(max(a.y, b.y, c.y), window.Height) - top
	origin := point{left << SubpixelBits, top << SubpixelBits}
	return bounded{a.minus(origin), b.minus(origin), c.minus(origin), left, top, blocks, rows}
}

// ManyRows is how many rows a triangle must have, in all columns of blocks after the first, for limits to save more than they cost.
const ManyRows = 12

// setup finds the bounds, edge functions and depth plane of the first n triangles.
// It returns the most rows that one has after its first column of blocks. From ManyRows on, SetLimits must follow.
//
//kernel:lanes exact
func setup(out *TriangleSetup, in *Triangles, window *Window, facing *Facing, n int) int32 {
	most := int32(0)
	for i := range n {
		t := in.bounded(i, window)
		a, b, c, rows := t.a, t.b, t.c, t.rows
		ab, bc, ac := b.minus(a), c.minus(b), c.minus(a)
		area := cross(ab, ac)
		winding := windingOf(area)
		if area == 0 || winding == facing.Culled || t.blocks == 0 {
			rows = 0
		}
		out.Rows[i], most = rows, max(rows*(t.blocks-1), most)
		if rows == 0 && !vectorized {
			continue
		}
		out.Start[i], out.Blocks[i], out.Winding[i] = t.top*window.Width+t.left, t.blocks, winding
		out.Edge[0][i], out.EdgeX[0][i], out.EdgeY[0][i] = edge(a, -ab.y*winding, ab.x*winding)
		out.Edge[1][i], out.EdgeX[1][i], out.EdgeY[1][i] = edge(b, -bc.y*winding, bc.x*winding)
		out.Edge[2][i], out.EdgeX[2][i], out.EdgeY[2][i] = edge(c, ac.y*winding, -ac.x*winding)

		bias := facing.FrontBias
		if winding == facing.Back {
			bias = facing.BackBias
		}
		za, zb, zc := float32(in.Depth[0][i]*bias), float32(in.Depth[1][i]*bias), float32(in.Depth[2][i]*bias)
		dx, dy := depthGradient(ab.rising(zb-za), ac.rising(zc-za), area)
		out.Depth[i] = za - (float32(dx*float32(a.x)) + float32(dy*float32(a.y)))
		out.DepthX[i], out.DepthY[i] = dx*Subpixels, dy*Subpixels
		out.Far[i], out.Near[i] = lesser(za, lesser(zb, zc)), greater(za, greater(zb, zc))
	}
	return most
}

// setLimits adds Limit and Slant to the first n triangles that Setup made, and empties those that lie outside their rectangles.
//
//kernel:lanes exact
func setLimits(out *TriangleSetup, in *Triangles, window *Window, n int) {
	for i := range n {
		t, rows := in.bounded(i, window), out.Rows[i]
		if rows == 0 && !vectorized {
			continue
		}
		for k, l := range limitsOf(t.a, t.b, t.c) {
			out.Limit[k][i], out.Slant[k][i] = l.first, l.slant
			drift := l.slant * (t.blocks - 1)
			if k < 2 && l.first+min(drift, 0) >= rows<<BandBits || k >= 2 && l.first+max(drift, 0) < 1<<BandBits {
				rows = 0
			}
		}
		out.Rows[i] = rows
	}
}

// rising returns an edge with its change in depth as Z.
func (a point) rising(depth float32) Vec { return Vec{float32(a.x), float32(a.y), depth} }

// depthGradient returns how depth changes with a subpixel, in the plane of two edges that span twice the area.
// For a sliver the solution is ill-conditioned. One step of refinement along the longer
// edge leaves an error only across it, where it does no harm.
func depthGradient(u, v Vec, area float32) (dx, dy float32) {
	inverse := 1 / area
	dx, dy = float32((float32(u.Z*v.Y)-float32(v.Z*u.Y))*inverse), float32((float32(v.Z*u.X)-float32(u.Z*v.X))*inverse)
	if abs(u.X)+abs(u.Y) < abs(v.X)+abs(v.Y) {
		u = v
	}
	step := (u.Z - (float32(dx*u.X) + float32(dy*u.Y))) / (float32(u.X*u.X) + float32(u.Y*u.Y))
	return dx + float32(step*u.X), dy + float32(step*u.Y)
}

// The products below overflow 32 bits. Wrapped integers give their sum exactly
// where it is small, and floats tell where it is not, which is all that then matters.
const small = 1 << 30

// cross returns twice the signed area between two vectors. Its sign is exact.
func cross(u, v point) float32 {
	rough := float32(float32(u.x)*float32(v.y)) - float32(float32(v.x)*float32(u.y))
	if abs(rough) < small {
		return float32(u.x*v.y - v.x*u.y)
	}
	return rough
}

// windingOf returns TriangleSetup.Winding for a signed area.
func windingOf(area float32) int32 { return int32(math.Float32bits(area))>>31 | 1 }

// edge returns, at the origin, the function with gradient (dx, dy) that is zero at p, in units of
// Subpixels: samples lie that far apart, so the bits below cannot change its sign at any. By the
// top-left rule, a sample on the edge counts as inside only if that is a left or a top edge.
func edge(p point, dx, dy int32) (at, stepX, stepY int32) {
	const fraction = Subpixels - 1
	excluded := (dx + int32(uint32(-dy)>>31) - 1) >> 31
	x, y := p.x>>SubpixelBits, p.y>>SubpixelBits
	at = (excluded-dx*(p.x&fraction)-dy*(p.y&fraction))>>SubpixelBits - dx*x - dy*y
	if rough := float32(float32(dx)*float32(x)) + float32(float32(dy)*float32(y)); abs(rough) > small {
		at = (int32(math.Float32bits(rough))>>31 | 1) * -small
	}
	return at, dx, dy
}

// limit is one of TriangleSetup.Limit, with its Slant.
type limit struct{ first, slant int32 }

// limitAlong returns the limit of an edge that runs from left to right. side is −1 if the triangle is below it, and otherwise 1.
func limitAlong(from, to point, side float32) limit {
	slope := float32(to.y-from.y) / float32(to.x-from.x)
	at := float32((float32(from.y)-float32(slope*float32(from.x)))*(1.0/Subpixels)) + float32(slope*((Lanes-1)/2.0))
	first := at + 1 + float32(side*(float32(abs(slope)*((Lanes-1)/2.0+0.01))+0.015))
	if !(abs(slope) < 16) {
		first, slope = side*TileHeight, 0 // so steep an edge limits little, and might overflow
	}
	return limit{int32(first * (1 << BandBits)), int32(slope * (Lanes << BandBits))}
}

// limitsOf returns those of a triangle's edges. The widest stands twice.
func limitsOf(a, b, c point) [4]limit {
	a, b, c = leftToRight(a, b, c)
	side := float32(windingOf(cross(c.minus(a), b.minus(a))))
	widest, left, right := limitAlong(a, c, -side), limitAlong(a, b, side), limitAlong(b, c, side)
	if side > 0 {
		return [4]limit{widest, widest, left, right}
	}
	return [4]limit{left, right, widest, widest}
}
