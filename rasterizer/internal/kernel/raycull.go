package kernel

// A patch of a dense mesh is smaller than a sample's spacing, and most hold no sample. The rectangle
// around a patch's box says so poorly, since it is several times as large. So where that rectangle has at
// most 2×2 samples, their rays are tested against the box and a slab that holds the patch (Kay and Kajiya,
// "Ray Tracing Complex Scenes", 1986). Both are grown by as much as snapping can move a vertex.

// Rays holds the inverse of a View.
type Rays struct {
	// X, Y and Distance are the steps in the mesh that add 1 to that function of the View, and nothing to the others.
	X, Y, Distance Vec
	// Snap is the most that a vertex moves in the picture, in subpixels.
	Snap float32
}

// quad is 2×2 rays near a box. Distances along them are counted from the box's centre.
type quad struct {
	// x and y are the rays' offsets from the centre, times w.
	x, y [2]float32
	// slantX and slantY are how far they move across for each unit of distance.
	slantX, slantY float32
	// margin is how far a ray may be from a surface that covers its sample, times w.
	margin float32
	// enter and exit bound what is left of each ray, row by row.
	enter, exit [4]float32
}

// clip returns the part of the rays where a function of position lies within half of mid. The function is 0 at the
// box's centre, and grows by x, y and distance with those of the View. A ray parallel to the slab gives
// infinities or NaN, which leave it as it is.
func (q quad) clip(x, y, distance, mid, half float32) quad {
	k := 1 / (distance + float32(x*q.slantX) + float32(y*q.slantY))
	reach := float32((half + float32(q.margin*(abs(x)+abs(y)))) * abs(k))
	xk, yk, midK := float32(x*k), float32(y*k), float32(mid*k)
	for row := range 2 {
		for column := range 2 {
			middle, ray := (midK-float32(yk*q.y[row]))-float32(xk*q.x[column]), 2*row+column
			q.enter[ray], q.exit[ray] = greater(middle-reach, q.enter[ray]), lesser(middle+reach, q.exit[ray])
		}
	}
	return q
}

// signedByte returns the high byte of a word.
func signedByte(word uint32) float32 { return float32(int32(word) >> 24) }

// rayCull shrinks the first n bounds, where they are small, to the samples whose rays meet the box and its slab.
// It lowers their depths to where the nearest ray does.
//
//kernel:lanes exact
func rayCull(out *ScreenBounds, boxes *Boxes, view *View, rays *Rays, window *Window, n int) {
	for i := range n {
		left, top, right, bottom, depth := out.Left[i], out.Top[i], out.Right[i], out.Bottom[i], out.Depth[i]
		if (uint32(right-left-1)|uint32(bottom-top-1))>>1|out.Clip[i] == 0 {
			p := &view.Projection
			c := Vec{boxes.Center[0][i], boxes.Center[1][i], boxes.Center[2][i]}
			half := Vec{boxes.Half[0][i], boxes.Half[1][i], boxes.Half[2][i]}
			d, deep := view.Distance.At(c.X, c.Y, c.Z), view.Distance.radius(half)
			w, x, y := p.W(d), view.X.At(c.X, c.Y, c.Z), view.Y.At(c.X, c.Y, c.Z)
			var q quad
			q.x = [2]float32{offset(left, window.Left, w, x), offset(right-1, window.Left, w, x)}
			q.y = [2]float32{offset(top, window.Top, w, y), offset(bottom-1, window.Top, w, y)}
			// The rays are taken as parallel to the one through the centre. The margin makes up for that.
			slant := p.Perspective / w
			apart := greater(greater(-q.x[0], q.x[1]), greater(-q.y[0], q.y[1]))
			q.slantX, q.slantY = float32(x*slant), float32(y*slant)
			q.margin = float32(rays.Snap*p.W(d+deep)) + float32(float32(apart*slant)*deep)
			q.enter, q.exit = [4]float32{-deep, -deep, -deep, -deep}, [4]float32{deep, deep, deep, deep}

			q = q.clip(rays.X.X, rays.Y.X, rays.Distance.X, 0, half.X)
			q = q.clip(rays.X.Y, rays.Y.Y, rays.Distance.Y, 0, half.Y)
			q = q.clip(rays.X.Z, rays.Y.Z, rays.Distance.Z, 0, half.Z)
			word := boxes.Normal[i]
			normal := Linear{signedByte(word << 24), signedByte(word << 16), signedByte(word << 8), 0}
			q = q.clip(normal.dot(rays.X), normal.dot(rays.Y), normal.dot(rays.Distance), boxes.Mid[i], boxes.Thickness[i])

			hits, bit, enter := uint32(0), uint32(1), deep
			for ray := range 4 {
				if q.enter[ray] <= q.exit[ray] {
					hits, enter = hits|bit, lesser(q.enter[ray], enter)
				}
				bit <<= 1
			}
			left, right = left+int32(bitIf(hits&5 == 0, 1)), right-int32(bitIf(hits&10 == 0, 1))
			top, bottom = top+int32(bitIf(hits&3 == 0, 1)), bottom-int32(bitIf(hits&12 == 0, 1))
			depth = p.Depth(d+enter) / p.W(d+enter) * depthSlack
		}
		out.Left[i], out.Top[i], out.Right[i], out.Bottom[i], out.Depth[i] = left, top, right, bottom, depth
	}
}

// offset returns how far a sample lies from a projected coordinate, both times w.
func offset(sample int32, origin, w, at float32) float32 {
	return float32((float32(sample<<SubpixelBits)+origin)*w) - at
}

func (f Linear) dot(v Vec) float32 { return float32(f.X*v.X) + float32(f.Y*v.Y) + float32(f.Z*v.Z) }
