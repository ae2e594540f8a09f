package kernel

// A patch of a dense mesh is about as small as a sample's spacing. The rectangle around its box says poorly whether it
// shows, since that is several times as large. So where few samples are in question, their rays are tested against the
// box and a slab that holds the patch (Kay and Kajiya, "Ray Tracing Complex Scenes", 1986), as far as what each
// shows so far. Box and slab are grown by as much as snapping can move a vertex.

import "math"

// InverseView takes a View's functions back to its mesh.
type InverseView struct {
	// X, Y and Distance are the steps in the mesh that add 1 to that function, and nothing to the others.
	X, Y, Distance Vec
	// Snap is the most that a vertex moves in the picture, in subpixels.
	Snap float32
}

// MaxRays is the most that are cast in one call.
const MaxRays = 64

// Rays holds those of some samples of a window.
type Rays struct {
	// Column and Row place each sample, and Depth is what it has so far.
	Column, Row [rayRoom]int32
	Depth       [rayRoom]float32
}

const rayRoom = MaxRays + Widest

// AimedRays holds rays in a mesh, row by row. Distances along them are counted from one that is given.
type AimedRays struct {
	Column, Row [rayRoom]int32
	// Reciprocal is that of each component of Direction.
	Origin, Direction, Reciprocal [3][rayRoom]float32
	// End is the distance beyond which all is hidden.
	End [rayRoom]float32
}

// ray is one of AimedRays.
type ray struct {
	origin, direction, reciprocal Vec
	end                           float32
}

func vecAt(columns *[3][rayRoom]float32, i int) Vec {
	return Vec{columns[0][i], columns[1][i], columns[2][i]}
}

// step returns that in the mesh which adds so much to each function.
func (v *InverseView) step(x, y, distance float32) Vec {
	at := Vec{x, y, distance}
	return Vec{at.exactDot(Vec{v.X.X, v.Y.X, v.Distance.X}), at.exactDot(Vec{v.X.Y, v.Y.Y, v.Distance.Y}), at.exactDot(Vec{v.X.Z, v.Y.Z, v.Distance.Z})}
}

// exactDot is dot with the same bits on every CPU.
func (a Vec) exactDot(b Vec) float32 { return float32(a.X*b.X) + float32(a.Y*b.Y) + float32(a.Z*b.Z) }

// aimRays takes those of the first n rays to the mesh that reach the volume around the boxes, and returns how many
// they are. They start at a depth near the boxes, which keeps rounding small.
//
//kernel:lanes exact
func aimRays(out *AimedRays, rays *Rays, boxes *Boxes, view *View, inverse *InverseView, window *Window, depth float32, n int) int {
	p, count := &view.Projection, 0
	start, whole := p.distance(depth), boxes.Whole.grown(inverse, boxes.Whole.snap(view, inverse))
	for i := range n {
		x, y, w := float32(rays.Column[i]<<SubpixelBits)+window.Left, float32(rays.Row[i]<<SubpixelBits)+window.Top, p.W(start)
		o := inverse.step(float32(x*w)-view.X.Offset, float32(y*w)-view.Y.Offset, start-view.Distance.Offset)
		d := inverse.step(float32(x*p.Perspective), float32(y*p.Perspective), 1)
		r := ray{o, d, Vec{1 / d.X, 1 / d.Y, 1 / d.Z}, p.distance(float32(rays.Depth[i]*(1/depthSlack))) - start}
		if s := whole.along(r); s.enter <= s.exit {
			out.Column[count], out.Row[count], out.End[count] = rays.Column[i], rays.Row[i], r.end
			out.Origin[0][count], out.Origin[1][count], out.Origin[2][count] = o.X, o.Y, o.Z
			out.Direction[0][count], out.Direction[1][count], out.Direction[2][count] = d.X, d.Y, d.Z
			out.Reciprocal[0][count], out.Reciprocal[1][count], out.Reciprocal[2][count] = r.reciprocal.X, r.reciprocal.Y, r.reciprocal.Z
			count++
		}
	}
	return count
}

// interval is a range of distances along a ray.
type interval struct{ enter, exit float32 }

// clip returns the part that lies within half of a plane. That is ahead by gap, of which a ray closes one unit in a distance of
// pace. A ray parallel to the plane gives infinities or NaN, which leave the interval as it is.
func (s interval) clip(gap, half, pace float32) interval {
	middle, reach := float32(gap*pace), float32(half*abs(pace))
	return interval{greater(middle-reach, s.enter), lesser(middle+reach, s.exit)}
}

// grownVolume is a Volume with room for snapping.
type grownVolume struct {
	center, half, normal Vec
	mid, thickness       float32
}

// snap returns the most that snapping changes a View's X and Y in the volume.
func (v Volume) snap(view *View, inverse *InverseView) float32 {
	return float32(inverse.Snap * view.Projection.W(view.Distance.At(v.Center.X, v.Center.Y, v.Center.Z)+view.Distance.radius(v.Half)))
}

func (v Volume) grown(inverse *InverseView, snap float32) grownVolume {
	x, y, normal := inverse.X, inverse.Y, Vec{signedByte(v.Normal << 24), signedByte(v.Normal << 16), signedByte(v.Normal << 8)}
	half := Vec{grown(v.Half.X, snap, x.X, y.X), grown(v.Half.Y, snap, x.Y, y.Y), grown(v.Half.Z, snap, x.Z, y.Z)}
	return grownVolume{v.Center, half, normal, v.Mid, grown(v.Thickness, snap, normal.exactDot(x), normal.exactDot(y))}
}

// grown returns half a slab's thickness once X and Y, which change its function by byX and byY, may be off by snap.
func grown(half, snap, byX, byY float32) float32 { return half + float32(snap*(abs(byX)+abs(byY))) }

// along returns the part of a ray that lies in the volume.
func (v grownVolume) along(r ray) interval {
	s, gap := interval{0, r.end}, v.center.sub(r.origin)
	pace, ahead := 1/v.normal.exactDot(r.direction), v.mid+v.normal.exactDot(gap) // first, since they take longest
	s = s.clip(gap.X, v.half.X, r.reciprocal.X)
	s = s.clip(gap.Y, v.half.Y, r.reciprocal.Y)
	if s.enter > s.exit && !vectorized {
		return s
	}
	s = s.clip(gap.Z, v.half.Z, r.reciprocal.Z)
	return s.clip(ahead, v.thickness, pace)
}

// castRays is frustumCull for boxes that need no clipping and can show only along the first count rays that were
// aimed at depth. It bounds the samples whose rays reach each box and its slab, and the depth at which they do.
//
//kernel:lanes exact
func castRays(out *ScreenBounds, boxes *Boxes, rays *AimedRays, view *View, inverse *InverseView, depth float32, count, n int) {
	p := &view.Projection
	start, snap := p.distance(depth), boxes.Whole.snap(view, inverse)
	for i := range n {
		v := boxes.at(i).grown(inverse, snap)
		left, top, right, bottom, first := int32(TileWidth), int32(TileHeight), int32(-1), int32(-1), float32(farAway)
		for k := range count {
			s := v.along(ray{vecAt(&rays.Origin, k), vecAt(&rays.Direction, k), vecAt(&rays.Reciprocal, k), rays.End[k]})
			if s.enter <= s.exit {
				column, row := rays.Column[k], rays.Row[k]
				left, top, right, bottom = min(column, left), min(row, top), max(column, right), row
				first = lesser(s.enter, first)
			}
		}
		if !(v.center.X <= math.MaxFloat32) {
			right = -1
		}
		out.Left[i], out.Top[i], out.Right[i], out.Bottom[i] = left, top, right+1, bottom+1
		out.Depth[i], out.Clip[i] = p.Depth(start+first)/p.W(start+first)*depthSlack, 0
	}
}

// farAway is a distance whose depth is not subnormal, which would be slow to compute.
const farAway = 1e18

// signedByte returns the high byte of a word.
func signedByte(word uint32) float32 { return float32(int32(word) >> 24) }
