package kernel

// maxStretch bounds how much a texture that is seen at a slant is blurred.
const maxStretch = 6

func setConstant(c *Attribute, i int, value float32) { c[0][i], c[1][i], c[2][i] = value, 0, 0 }

// textureFootprint sets the third attribute from the U and V at the corners in the first
// two. Times w³, it gives the area of texture that a sample needs: the area
// that it covers, times how stretched that is at the triangle's middle.
// It returns the greatest that any sample needs.
//
//kernel:lanes
func textureFootprint(uv *[3]Attribute, c *Corners, p *Projection, n int) float32 {
	most := float32(0)
	for i := range n {
		u1, u2 := uv[0][1][i]-uv[0][0][i], uv[0][2][i]-uv[0][0][i]
		v1, v2 := uv[1][1][i]-uv[1][0][i], uv[1][2][i]-uv[1][0][i]
		thirdX, thirdY := c.Sum[1][i]*(1.0/3), c.Sum[2][i]*(1.0/3)
		x1, x2 := c.Second[1][i]-thirdX, c.Third[1][i]-thirdX
		y1, y2 := c.Second[2][i]-thirdY, c.Third[2][i]-thirdY
		ux, vx, uy, vy := u1*x1+u2*x2, v1*x1+v2*x2, u1*y1+u2*y2, v1*y1+v2*y2
		stretch := lesser(greater(ux*ux+vx*vx, uy*uy+vy*vy)/abs(ux*vy-uy*vx), maxStretch)
		footprint := abs((u1*v2-u2*v1)*c.Density[i]) * stretch
		setConstant(&uv[2], i, footprint)
		w := p.W(-lesser(c.corner(0, i).Z, lesser(c.corner(1, i).Z, c.corner(2, i).Z)))
		most = greater(footprint*w*w*w, most)
	}
	return most
}

// tangents sets six attributes to the directions, in view space, of a texture's right and its top.
//
//kernel:lanes
func tangents(out *[6]Attribute, uv *[3]Attribute, c *Corners, n int) {
	for i := range n {
		p := c.corner(0, i)
		e1, e2 := c.corner(1, i).sub(p), c.corner(2, i).sub(p)
		u1, u2 := uv[0][1][i]-uv[0][0][i], uv[0][2][i]-uv[0][0][i]
		v1, v2 := uv[1][1][i]-uv[1][0][i], uv[1][2][i]-uv[1][0][i]
		handed := c.Side[i]
		if u1*v2 < u2*v1 {
			handed = -handed
		}
		right := e1.scale(v2).sub(e2.scale(v1)).unit().scale(handed)
		top := e1.scale(u2).sub(e2.scale(u1)).unit().scale(handed)
		setConstant(&out[0], i, right.X)
		setConstant(&out[1], i, right.Y)
		setConstant(&out[2], i, right.Z)
		setConstant(&out[3], i, top.X)
		setConstant(&out[4], i, top.Y)
		setConstant(&out[5], i, top.Z)
	}
}

// transformAxis takes a stored tangent or bitangent at the corners of the first n triangles to view space.
//
//kernel:lanes
func transformAxis(axis *[3]Attribute, c *Corners, toView *Basis, n int) {
	for i := range n {
		for k := range 3 {
			v := toView.apply(Vec{axis[0][k][i], axis[1][k][i], axis[2][k][i]}).scale(c.Side[i])
			axis[0][k][i], axis[1][k][i], axis[2][k][i] = v.X, v.Y, v.Z
		}
	}
}
