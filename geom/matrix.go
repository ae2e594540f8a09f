package geom

import "math"

// Matrix is an affine transform: three rows that multiply the column (x, y, z, 1).
type Matrix [3][4]float64

// Identity returns the transform that changes nothing.
func Identity() Matrix { return Translation(Vec3{}) }

// Translation returns the transform that moves by v.
func Translation(v Vec3) Matrix { return FromColumns(X.Vec(), Y.Vec(), Z.Vec(), v) }

// FromColumns returns the transform that takes the axes to x, y and z and the origin to origin.
func FromColumns(x, y, z, origin Vec3) Matrix {
	return Matrix{{x.X, y.X, z.X, origin.X}, {x.Y, y.Y, z.Y, origin.Y}, {x.Z, y.Z, z.Z, origin.Z}}
}

// Compose returns the transform that scales, then rotates, then translates.
func Compose(translation Vec3, rotation Quat, scale Vec3) Matrix {
	return FromColumns(rotation.Rotate(Vec3{X: scale.X}), rotation.Rotate(Vec3{Y: scale.Y}), rotation.Rotate(Vec3{Z: scale.Z}), translation)
}

// Column returns column i: the image of an axis for 0 to 2, of the origin for 3.
func (m Matrix) Column(i int) Vec3 { return Vec3{m[0][i], m[1][i], m[2][i]} }

// Row returns the linear part of row i.
func (m Matrix) Row(i int) Vec3 { return Vec3{m[i][0], m[i][1], m[i][2]} }

// Mul returns the transform that applies n first and then m.
func (m Matrix) Mul(n Matrix) Matrix {
	var product Matrix
	for r := range 3 {
		for c := range 4 {
			product[r][c] = m[r][0]*n[0][c] + m[r][1]*n[1][c] + m[r][2]*n[2][c]
		}
		product[r][3] += m[r][3]
	}
	return product
}

// Point transforms a position.
func (m Matrix) Point(p Vec3) Vec3 {
	return Vec3{
		m[0][0]*p.X + m[0][1]*p.Y + m[0][2]*p.Z + m[0][3],
		m[1][0]*p.X + m[1][1]*p.Y + m[1][2]*p.Z + m[1][3],
		m[2][0]*p.X + m[2][1]*p.Y + m[2][2]*p.Z + m[2][3],
	}
}

// Direction transforms a difference of positions, which no translation moves.
func (m Matrix) Direction(d Vec3) Vec3 {
	return Vec3{
		m[0][0]*d.X + m[0][1]*d.Y + m[0][2]*d.Z,
		m[1][0]*d.X + m[1][1]*d.Y + m[1][2]*d.Z,
		m[2][0]*d.X + m[2][1]*d.Y + m[2][2]*d.Z,
	}
}

// Det returns the factor by which m changes volume. It is negative for a mirror.
func (m Matrix) Det() float64 { return m.Row(0).Dot(m.Row(1).Cross(m.Row(2))) }

// Normals returns the transform that m gives to normals, up to their length.
// It exists even where m flattens space.
func (m Matrix) Normals() Matrix {
	x, y, z := m.Column(0), m.Column(1), m.Column(2)
	sign := math.Copysign(1, m.Det())
	return FromColumns(y.Cross(z).Scale(sign), z.Cross(x).Scale(sign), x.Cross(y).Scale(sign), Vec3{})
}

// Normal transforms one normal as [Matrix.Normals] does.
func (m Matrix) Normal(n Vec3) Vec3 {
	x, y, z := Vec3{m[0][0], m[0][1], m[0][2]}, Vec3{m[1][0], m[1][1], m[1][2]}, Vec3{m[2][0], m[2][1], m[2][2]}
	yz := y.Cross(z)
	return Vec3{yz.Dot(n), z.Cross(x).Dot(n), x.Cross(y).Dot(n)}.Scale(math.Copysign(1, x.Dot(yz)))
}

// Inverse returns the transform that undoes m. It is not finite if Det is 0.
func (m Matrix) Inverse() Matrix {
	x, y, z, s := m.Row(0), m.Row(1), m.Row(2), 1/m.Det()
	linear := FromColumns(y.Cross(z).Scale(s), z.Cross(x).Scale(s), x.Cross(y).Scale(s), Vec3{})
	return linear.Mul(Translation(m.Column(3).Scale(-1)))
}

// Decompose undoes [Compose], for a matrix without shear. A mirror goes into the scale along X.
func (m Matrix) Decompose() (translation Vec3, rotation Quat, scale Vec3) {
	mirror := math.Copysign(1, m.Det())
	x, y, z := m.Column(0).Unit().Scale(mirror), m.Column(1).Unit(), m.Column(2).Unit()
	// Each row is the quaternion times one of its own components. The largest is the most exact.
	rows := [4][4]float64{
		{1 + x.X - y.Y - z.Z, x.Y + y.X, z.X + x.Z, y.Z - z.Y},
		{x.Y + y.X, 1 - x.X + y.Y - z.Z, y.Z + z.Y, z.X - x.Z},
		{z.X + x.Z, y.Z + z.Y, 1 - x.X - y.Y + z.Z, x.Y - y.X},
		{y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + x.X + y.Y + z.Z},
	}
	best := 0
	for i := range rows {
		if rows[i][i] > rows[best][best] {
			best = i
		}
	}
	q := rows[best]
	scale = V(mirror*m.Column(0).Len(), m.Column(1).Len(), m.Column(2).Len())
	return m.Column(3), Quat{q[0], q[1], q[2], q[3]}.Unit(), scale
}
