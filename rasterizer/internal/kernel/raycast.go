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

// Ray is a sample of a window, with the depth that it has so far.
type Ray struct{ Column, Row, Depth float32 }

// parallelRays is a window's rays near a box, taken as parallel to the one through its centre.
// Distances along them are counted from there.
type parallelRays struct {
	// x and y are the first sample's offset from the centre, and spacing is that of the samples, all times w.
	x, y, spacing float32
	// slantX and slantY are how far a ray moves across for each unit of distance.
	slantX, slantY float32
	// margin is how far a ray may be from a surface that covers its sample, times w.
	margin float32
}

// crossing is where the first sample's ray enters and leaves a slab, and how much sooner the next column's and row's do.
type crossing struct{ enter, exit, perColumn, perRow float32 }

// cross returns where a function of position lies within half of mid. The function is 0 at the box's centre, and grows
// by x, y and distance with those of the View. Rays parallel to the slab give infinities or NaN, which cull nothing.
func (r parallelRays) cross(x, y, distance, mid, half float32) crossing {
	k := 1 / (distance + float32(x*r.slantX) + float32(y*r.slantY))
	middle := float32((mid - float32(x*r.x) - float32(y*r.y)) * k)
	reach := float32((half + float32(r.margin*(abs(x)+abs(y)))) * abs(k))
	return crossing{middle - reach, middle + reach, float32(x*r.spacing) * k, float32(y*r.spacing) * k}
}

// castRays is frustumCull for boxes that need no clipping and can show only at the given samples.
// It bounds those whose rays reach each box and its slab, and the depth at which they do.
//
//kernel:lanes exact
func castRays(out *ScreenBounds, boxes *Boxes, rays []Ray, view *View, inverse *InverseView, window *Window, n int) {
	for i := range n {
		p := &view.Projection
		c := Vec{boxes.Center[0][i], boxes.Center[1][i], boxes.Center[2][i]}
		half := Vec{boxes.Half[0][i], boxes.Half[1][i], boxes.Half[2][i]}
		d, deep := view.Distance.At(c.X, c.Y, c.Z), view.Distance.radius(half)
		w, x, y := p.W(d), view.X.At(c.X, c.Y, c.Z), view.Y.At(c.X, c.Y, c.Z)
		slant, snap := p.Perspective/w, float32(inverse.Snap*p.W(d+deep))
		r := parallelRays{float32(window.Left*w) - x, float32(window.Top*w) - y, w * Subpixels, float32(x * slant), float32(y * slant), 0}
		// A ray that meets the box is no farther from the centre than this, which bounds how far from parallel it is.
		apart := greater(view.X.radius(half), view.Y.radius(half)) + float32(greater(abs(r.slantX), abs(r.slantY))*deep) + snap
		r.margin = snap + float32(apart*(p.Perspective*deep/p.W(d-deep)))

		word := boxes.Normal[i]
		normal := Linear{signedByte(word << 24), signedByte(word << 16), signedByte(word << 8), 0}
		slabs := [4]crossing{
			r.cross(inverse.X.X, inverse.Y.X, inverse.Distance.X, 0, half.X),
			r.cross(inverse.X.Y, inverse.Y.Y, inverse.Distance.Y, 0, half.Y),
			r.cross(inverse.X.Z, inverse.Y.Z, inverse.Distance.Z, 0, half.Z),
			r.cross(normal.dot(inverse.X), normal.dot(inverse.Y), normal.dot(inverse.Distance), boxes.Mid[i], boxes.Thickness[i]),
		}
		left, top, right, bottom, first := float32(TileWidth), float32(TileHeight), float32(-1), float32(-1), deep
		for k := range rays {
			ray := &rays[k]
			enter, exit := -deep, lesser(deep, p.distance(float32(ray.Depth*(1/depthSlack)))-d)
			for j := range 4 {
				sooner := float32(slabs[j].perColumn*ray.Column) + float32(slabs[j].perRow*ray.Row)
				enter, exit = greater(slabs[j].enter-sooner, enter), lesser(slabs[j].exit-sooner, exit)
			}
			if enter <= exit {
				left, top = lesser(ray.Column, left), lesser(ray.Row, top)
				right, bottom = greater(ray.Column, right), greater(ray.Row, bottom)
				first = lesser(enter, first)
			}
		}
		out.Left[i], out.Top[i], out.Right[i], out.Bottom[i] = int32(left), int32(top), int32(right)+1, int32(bottom)+1
		out.Depth[i], out.Clip[i] = p.Depth(d+first)/p.W(d+first)*depthSlack, 0
	}
}

// signedByte returns the high byte of a word.
func signedByte(word uint32) float32 { return float32(int32(word) >> 24) }

func (f Linear) dot(v Vec) float32 { return float32(f.X*v.X) + float32(f.Y*v.Y) + float32(f.Z*v.Z) }
