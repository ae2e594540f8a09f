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

// Cast is what the rays at one set of boxes share.
type Cast struct {
	// Start is the distance that they start at. It is near the boxes, which keeps rounding small.
	Start float32
	// Snap is the most that snapping changes a View's X and Y in the boxes, and Growth is how far that moves a vertex along each axis.
	Snap   float32
	Growth Vec
}

// Set makes ready for rays at boxes that are nowhere nearer than a depth.
func (c *Cast) Set(boxes *Boxes, view *View, inverse *InverseView, depth float32) {
	*c = inverse.cast(view.Projection.distance(depth), view.greatestW(boxes.Whole.Center, boxes.Whole.Half))
}

// cast returns what rays share that start at a distance, and go no farther than some w.
func (v *InverseView) cast(start, w float32) Cast {
	snap := float32(v.Snap * w)
	return Cast{start, snap, Vec{growth(snap, v.X.X, v.Y.X), growth(snap, v.X.Y, v.Y.Y), growth(snap, v.X.Z, v.Y.Z)}}
}

// AimedRays holds rays in a mesh. Distances along them are counted from a Cast's start.
type AimedRays struct {
	// Place holds the column and the row of each in two bytes, and then their complements.
	Place [rayRoom]uint32
	// Retreat is −1 over each component of Direction.
	Origin, Direction, Retreat [3][rayRoom]float32
	// End is the distance beyond which all is hidden.
	End [rayRoom]float32
}

// ray is one of AimedRays.
type ray struct {
	origin, direction, retreat Vec
	end                        float32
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

// aim returns a sample's ray in the mesh, from a distance up to the depth that the sample has.
func (v *View) aim(inverse *InverseView, window *Window, column, row int32, start, depth float32) ray {
	p := &v.Projection
	x, y, w := float32(column<<SubpixelBits)+window.Left, float32(row<<SubpixelBits)+window.Top, p.W(start)
	o := inverse.step(float32(x*w)-v.X.Offset, float32(y*w)-v.Y.Offset, start-v.Distance.Offset)
	d := inverse.step(float32(x*p.Perspective), float32(y*p.Perspective), 1)
	return ray{o, d, Vec{-1 / d.X, -1 / d.Y, -1 / d.Z}, p.distance(float32(depth*(1/depthSlack))) - start}
}

// aimRays takes those of the first n rays to the mesh that reach the volume around the boxes, and returns how many they are.
//
//kernel:lanes exact
func aimRays(out *AimedRays, rays *Rays, boxes *Boxes, view *View, inverse *InverseView, window *Window, cast *Cast, n int) int {
	whole, count := boxes.Whole.grown(inverse, cast), 0
	for i := range n {
		r := view.aim(inverse, window, rays.Column[i], rays.Row[i], cast.Start, rays.Depth[i])
		o, d := r.origin, r.direction
		if s := whole.along(r); s.enter <= s.exit {
			place := uint32(rays.Column[i] | rays.Row[i]<<8)
			out.Place[count], out.End[count] = place|^place<<16, r.end
			out.Origin[0][count], out.Origin[1][count], out.Origin[2][count] = o.X, o.Y, o.Z
			out.Direction[0][count], out.Direction[1][count], out.Direction[2][count] = d.X, d.Y, d.Z
			out.Retreat[0][count], out.Retreat[1][count], out.Retreat[2][count] = r.retreat.X, r.retreat.Y, r.retreat.Z
			count++
		}
	}
	return count
}

// interval is a range of distances along a ray.
type interval struct{ enter, exit float32 }

// clip returns the part that lies within half of a plane. The ray starts past that by gap, which falls by 1 in a distance
// of pace. A ray parallel to the plane gives infinities or NaN, which leave the interval as it is.
func (s interval) clip(gap, half, pace float32) interval {
	middle, reach := float32(gap*pace), float32(half*abs(pace))
	return interval{greater(middle-reach, s.enter), lesser(middle+reach, s.exit)}
}

// grownVolume is a Volume with room for snapping.
type grownVolume struct {
	center, half, normal Vec
	mid, thickness       float32
}

func (v Volume) grown(inverse *InverseView, cast *Cast) grownVolume {
	normal := Vec{signedByte(v.Normal << 24), signedByte(v.Normal << 16), signedByte(v.Normal << 8)}
	thickness := v.Thickness + growth(cast.Snap, normal.exactDot(inverse.X), normal.exactDot(inverse.Y))
	return grownVolume{v.Center, v.Half.add(cast.Growth), normal, v.Mid, thickness}
}

// growth returns how far a function may be off if X and Y, which change it by byX and byY, are off by snap.
func growth(snap, byX, byY float32) float32 { return float32(snap * (abs(byX) + abs(byY))) }

// along returns the part of a ray that lies in the volume.
func (v grownVolume) along(r ray) interval {
	s, gap := interval{0, r.end}, r.origin.sub(v.center)
	pace, past := -1/v.normal.exactDot(r.direction), v.normal.exactDot(gap)-v.mid // first, since they take longest
	s = s.clip(gap.X, v.half.X, r.retreat.X)
	s = s.clip(gap.Y, v.half.Y, r.retreat.Y)
	if s.enter > s.exit && !vectorized {
		return s
	}
	s = s.clip(gap.Z, v.half.Z, r.retreat.Z)
	return s.clip(past, v.thickness, pace)
}

// castRays is frustumCull for boxes that need no clipping and can show only along the first count rays.
// It bounds the samples whose rays reach each box and its slab, and the depth at which they do.
//
//kernel:lanes exact
func castRays(out *ScreenBounds, boxes *Boxes, rays *AimedRays, p *Projection, inverse *InverseView, cast *Cast, count, n int) {
	for i := range n {
		v := boxes.at(i).grown(inverse, cast)
		sides, first := uint32(math.MaxUint32), float32(farAway)
		for k := range count {
			s := v.along(ray{vecAt(&rays.Origin, k), vecAt(&rays.Direction, k), vecAt(&rays.Retreat, k), rays.End[k]})
			if s.enter <= s.exit {
				sides, first = leastBytes(rays.Place[k], sides), lesser(s.enter, first)
			}
		}
		if !(v.center.X <= math.MaxFloat32) {
			sides = math.MaxUint32
		}
		out.Left[i], out.Top[i], out.Right[i], out.Bottom[i] = int32(sides&255), int32(sides>>8&255), 256-int32(sides>>16&255), 256-int32(sides>>24)
		out.Depth[i], out.Clip[i] = p.Depth(cast.Start+first)/p.W(cast.Start+first)*depthSlack, 0
	}
}

// farAway is a distance whose depth is not subnormal, which would be slow to compute.
const farAway = 1e18

// signedByte returns the high byte of a word.
func signedByte(word uint32) float32 { return float32(int32(word) >> 24) }
