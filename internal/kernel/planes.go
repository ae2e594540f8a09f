package kernel

// An attribute divided by w is linear across the picture, and so is 1/w. Each becomes a plane, and a sample
// gets its perspective-correct value as the quotient of the two. The planes come from homogeneous corners
// (Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997), so they need no clipping.

// MaxPrepared is the most triangles whose attributes are prepared in one call.
const MaxPrepared = 64

// Attribute holds one attribute of each triangle: first its values at the three
// corners, then the plane of attribute/w as its value at the window's first
// sample and its steps for a column and a row.
type Attribute = [3][MaxPrepared]float32

// Planes holds eight of a triangle's planes, one in each lane of its three vectors.
type Planes = [3][Lanes]float32

// PlanesSize is the size of a Planes in bytes.
const PlanesSize = 3 * Lanes * 4

// Corners holds the triangles that attributes are prepared for.
type Corners struct {
	// Position holds X, Y and Z in the mesh. BarycentricPlanes turns them into view space.
	Position [3]Attribute
	// Second and Third are the planes of those corners' barycentric weights/w, and Sum is that of 1/w.
	Second, Third, Sum Attribute
	// Density is the barycentric area of a sample, over w³.
	Density [MaxPrepared]float32
	// Side is −1 where TransformNormals turned the normals round, and otherwise 1.
	Side [MaxPrepared]float32
}

// NormalTransform is what takes one mesh's normals to the frame that they are shaded in.
type NormalTransform struct {
	// Normals takes a normal to view space.
	Normals Basis
	// UnitX and UnitY take the results of View.X and View.Y to view space.
	UnitX, UnitY float32
	// Outward is −1 where a mirror reverses the order of corners, and otherwise 1.
	Outward float32
	// Flip is 1 to reverse the normals of a triangle that is seen from behind, and otherwise 0.
	Flip float32
	// Lean is 1 to turn normals with the line of sight, and otherwise 0.
	Lean float32
}

func (c *Corners) corner(k, i int) Vec {
	return Vec{c.Position[0][k][i], c.Position[1][k][i], c.Position[2][k][i]}
}

// homogeneous takes corner k of triangle i to view space, and returns it in samples times w.
// It snaps as project does, so that a covered sample's weights lie between 0 and 1.
func (c *Corners) homogeneous(k, i int, view *View, window *Window, o *NormalTransform) Vec {
	p := c.corner(k, i)
	x, y, d := view.X.At(p.X, p.Y, p.Z), view.Y.At(p.X, p.Y, p.Z), view.Distance.At(p.X, p.Y, p.Z)
	c.Position[0][k][i], c.Position[1][k][i], c.Position[2][k][i] = x*o.UnitX, y*o.UnitY, -d
	w := view.Projection.W(d)
	q := 1 / w
	u, v := x-window.Left*w, y-window.Top*w
	if abs(u)+abs(v) < GuardBand*w {
		u, v = float32(snap(float32(x*q), window.Left))*w, float32(snap(float32(y*q), window.Top))*w
	}
	return Vec{u * (1.0 / Subpixels), v * (1.0 / Subpixels), w}
}

func setPlane(c *Attribute, i int, p Vec) { c[0][i], c[1][i], c[2][i] = p.Z, p.X, p.Y }

// barycentricPlanes finds the barycentric planes of the first n triangles.
//
//kernel:lanes
func barycentricPlanes(c *Corners, view *View, window *Window, o *NormalTransform, n int) {
	for i := range n {
		first := c.homogeneous(0, i, view, window, o)
		second := c.homogeneous(1, i, view, window, o).sub(first)
		third := c.homogeneous(2, i, view, window, o).sub(first)
		sum := second.cross(third)
		density := 1 / first.dot(sum)
		setPlane(&c.Sum, i, sum.scale(density))
		setPlane(&c.Second, i, third.cross(first).scale(density))
		setPlane(&c.Third, i, first.cross(second).scale(density))
		c.Density[i] = density
	}
}

// attributePlanes turns an attribute's values at the corners of the first n triangles into planes.
//
//kernel:lanes
func attributePlanes(a *Attribute, c *Corners, n int) {
	for i := range n {
		first := a[0][i]
		second, third := a[1][i]-first, a[2][i]-first
		a[0][i] = first*c.Sum[0][i] + second*c.Second[0][i] + third*c.Third[0][i]
		a[1][i] = first*c.Sum[1][i] + second*c.Second[1][i] + third*c.Third[1][i]
		a[2][i] = first*c.Sum[2][i] + second*c.Second[2][i] + third*c.Third[2][i]
	}
}

// transformNormals takes the corner normals of the first n triangles to the frame that
// they are shaded in. A triangle whose normals are zero gets its own.
//
// With Lean, a normal is turned as the line of sight to its corner is turned from the
// picture's centre. Lighting then needs no view vector, and the lights act as
// lamps near the eye, which draw gradients across flat faces.
//
//kernel:lanes
func transformNormals(normals *[3]Attribute, c *Corners, view *View, o *NormalTransform, n int) {
	for i := range n {
		p, perspective := c.corner(0, i), view.Projection.Perspective
		face := c.corner(1, i).sub(p).cross(c.corner(2, i).sub(p)).unit().scale(o.Outward)
		n0 := o.Normals.apply(Vec{normals[0][0][i], normals[1][0][i], normals[2][0][i]})
		n1 := o.Normals.apply(Vec{normals[0][1][i], normals[1][1][i], normals[2][1][i]})
		n2 := o.Normals.apply(Vec{normals[0][2][i], normals[1][2][i], normals[2][2][i]})
		sum := n0.add(n1).add(n2)
		if !(sum.dot(sum) > 1e-20) {
			n0, n1, n2, sum = face, face, face, face
		}
		side := float32(1)
		if (face.Z*view.Projection.Ortho-face.dot(p)*perspective)*face.dot(sum)*o.Flip < 0 {
			side = -1
		}
		c.Side[i] = side
		lean := perspective * o.Lean
		normals[0][0][i], normals[1][0][i], normals[2][0][i] = towardViewRay(n0.scale(side), p, lean)
		normals[0][1][i], normals[1][1][i], normals[2][1][i] = towardViewRay(n1.scale(side), c.corner(1, i), lean)
		normals[0][2][i], normals[1][2][i], normals[2][2][i] = towardViewRay(n2.scale(side), c.corner(2, i), lean)
	}
}

// towardViewRay is linear in p, so that a flat face is shaded the same however it is cut into triangles.
func towardViewRay(n, p Vec, lean float32) (x, y, z float32) {
	px, py, w := p.X*lean, p.Y*lean, 1-lean-p.Z*lean
	return n.X*w + px*n.Z, n.Y*w + py*n.Z, n.Z*w - px*n.X - py*n.Y
}

// packPlanes copies eight attributes into the planes of the first n triangles.
// records must have room for n rounded up to whole vectors.
//
//kernel:twin exact
func packPlanes(records []Planes, columns *[Lanes]Attribute, n int) {
	for i := range records[:n] {
		r := &records[i]
		for lane := range Lanes {
			c := &columns[lane]
			r[0][lane], r[1][lane], r[2][lane] = c[0][i], c[1][i], c[2][i]
		}
	}
}
