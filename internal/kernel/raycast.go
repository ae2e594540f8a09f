package kernel

// A patch of a dense mesh is about as small as a sample's spacing. The rectangle around its box says poorly whether it
// shows, since that is several times as large. So where few samples are in question, their rays are tested against the
// box and a slab that holds the patch (Kay and Kajiya, "Ray Tracing Complex Scenes", 1986), as far as what each
// shows so far. Box and slab are grown by as much as snapping can move a vertex.

// InverseView takes a View's functions back to its mesh.
type InverseView struct {
	// X, Y and Distance are the steps in the mesh that add 1 to that function, and nothing to the others.
	X, Y, Distance Vec
	// Snap is the most that a vertex moves in the picture, in subpixels.
	Snap float32
}

// MaxRays is the most that are cast in one call.
const MaxRays = 64

// Rays holds those of some samples of a window. Distances along them are counted from one that is given.
type Rays struct {
	// Column and Row place each sample, and Depth is what it has so far. AimRays sets the rest.
	Column, Row [MaxRays + Widest]int32
	Depth       [MaxRays + Widest]float32
	// Origin and Direction are in the mesh. Reciprocal is that of each component of Direction.
	Origin, Direction, Reciprocal [3][MaxRays]float32
	// End is the distance beyond which all is hidden.
	End [MaxRays]float32
}

// step returns that in the mesh which adds so much to each function.
func (v *InverseView) step(x, y, distance float32) Vec {
	at := Vec{x, y, distance}
	return Vec{
		Linear{v.X.X, v.Y.X, v.Distance.X, 0}.dot(at),
		Linear{v.X.Y, v.Y.Y, v.Distance.Y, 0}.dot(at),
		Linear{v.X.Z, v.Y.Z, v.Distance.Z, 0}.dot(at),
	}
}

// aimRays completes the first n rays. They start at a depth near the boxes, which keeps rounding small.
//
//kernel:lanes exact
func aimRays(rays *Rays, view *View, inverse *InverseView, window *Window, depth float32, n int) {
	p := &view.Projection
	start := p.distance(depth)
	for i := range n {
		x, y, w := float32(rays.Column[i]<<SubpixelBits)+window.Left, float32(rays.Row[i]<<SubpixelBits)+window.Top, p.W(start)
		origin := inverse.step(float32(x*w)-view.X.Offset, float32(y*w)-view.Y.Offset, start-view.Distance.Offset)
		d := inverse.step(float32(x*p.Perspective), float32(y*p.Perspective), 1)
		rays.Origin[0][i], rays.Origin[1][i], rays.Origin[2][i] = origin.X, origin.Y, origin.Z
		rays.Direction[0][i], rays.Direction[1][i], rays.Direction[2][i] = d.X, d.Y, d.Z
		rays.Reciprocal[0][i], rays.Reciprocal[1][i], rays.Reciprocal[2][i] = 1/d.X, 1/d.Y, 1/d.Z
		rays.End[i] = p.distance(float32(rays.Depth[i]*(1/depthSlack))) - start
	}
}

// interval is a range of distances along a ray.
type interval struct{ enter, exit float32 }

// clip returns the part that lies within half of a plane. That is ahead by gap, of which a ray closes one unit in a
// distance of pace. A ray parallel to the plane gives infinities or NaN, which leave the interval as it is.
func (s interval) clip(gap, half, pace float32) interval {
	middle, reach := float32(gap*pace), float32(half*abs(pace))
	return interval{greater(middle-reach, s.enter), lesser(middle+reach, s.exit)}
}

// grown returns half a slab's thickness once X and Y, which change its function by byX and byY, may be off by snap.
func grown(half, snap, byX, byY float32) float32 { return half + float32(snap*(abs(byX)+abs(byY))) }

// castRays is frustumCull for boxes that need no clipping and can show only along the first count rays, which were
// aimed at depth. It bounds the samples whose rays reach each box and its slab, and the depth at which they do.
//
//kernel:lanes exact
func castRays(out *ScreenBounds, boxes *Boxes, rays *Rays, view *View, inverse *InverseView, depth float32, count, n int) {
	p := &view.Projection
	start := p.distance(depth)
	for i := range n {
		c := Vec{boxes.Center[0][i], boxes.Center[1][i], boxes.Center[2][i]}
		half, word := Vec{boxes.Half[0][i], boxes.Half[1][i], boxes.Half[2][i]}, boxes.Normal[i]
		normal := Linear{signedByte(word << 24), signedByte(word << 16), signedByte(word << 8), 0}
		d, deep := view.Distance.At(c.X, c.Y, c.Z), view.Distance.radius(half)
		snap := float32(inverse.Snap * p.W(d+deep))
		x, y := inverse.X, inverse.Y
		half = Vec{grown(half.X, snap, x.X, y.X), grown(half.Y, snap, x.Y, y.Y), grown(half.Z, snap, x.Z, y.Z)}
		mid, thickness := boxes.Mid[i], grown(boxes.Thickness[i], snap, normal.dot(x), normal.dot(y))

		whole := interval{d - start - deep, d - start + deep}
		left, top, right, bottom, first := int32(TileWidth), int32(TileHeight), int32(-1), int32(-1), whole.exit
		for k := range count {
			gap := c.sub(Vec{rays.Origin[0][k], rays.Origin[1][k], rays.Origin[2][k]})
			s := interval{whole.enter, lesser(rays.End[k], whole.exit)}
			s = s.clip(gap.X, half.X, rays.Reciprocal[0][k])
			s = s.clip(gap.Y, half.Y, rays.Reciprocal[1][k])
			s = s.clip(gap.Z, half.Z, rays.Reciprocal[2][k])
			s = s.clip(mid+normal.dot(gap), thickness, 1/normal.dot(Vec{rays.Direction[0][k], rays.Direction[1][k], rays.Direction[2][k]}))
			if s.enter <= s.exit {
				column, row := rays.Column[k], rays.Row[k]
				left, top, right, bottom = min(column, left), min(row, top), max(column, right), max(row, bottom)
				first = lesser(s.enter, first)
			}
		}
		out.Left[i], out.Top[i], out.Right[i], out.Bottom[i] = left, top, right+1, bottom+1
		out.Depth[i], out.Clip[i] = p.Depth(start+first)/p.W(start+first)*depthSlack, 0
	}
}

// signedByte returns the high byte of a word.
func signedByte(word uint32) float32 { return float32(int32(word) >> 24) }

func (f Linear) dot(v Vec) float32 { return float32(f.X*v.X) + float32(f.Y*v.Y) + float32(f.Z*v.Z) }
