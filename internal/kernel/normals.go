package kernel

import "math"

// Faces holds the measures of triangles. Each is measured in a unit of its own, so that none is too small or too large for float32.
type Faces struct {
	// Normal has length 1. It is zero, as is Area, for a triangle that has none.
	Normal Columns
	// Area is twice the area, in squares of Unit.
	Area, Unit [MaxGathered]float32
	// Dot is, for each corner, that of the sides that run into and out of it. Share is the corner's part of the triangle, times 4.
	Dot, Share [3][MaxGathered]float32
}

func (a Vec) roundedDot(b Vec) float32 { return float32(a.X*b.X) + float32(a.Y*b.Y) + float32(a.Z*b.Z) }

func (a Vec) roundedScale(s float32) Vec {
	return Vec{float32(a.X * s), float32(a.Y * s), float32(a.Z * s)}
}

func (a Vec) roundedCross(b Vec) Vec {
	return Vec{float32(a.Y*b.Z) - float32(a.Z*b.Y), float32(a.Z*b.X) - float32(a.X*b.Z), float32(a.X*b.Y) - float32(a.Y*b.X)}
}

// exponent returns the bits of the greatest exponent among a vector's components.
func (a Vec) exponent() uint32 {
	const mask = 255 << 23
	return max(math.Float32bits(a.X)&mask, math.Float32bits(a.Y)&mask, math.Float32bits(a.Z)&mask)
}

// measureFaces measures the first n triangles. A corner's share is the part that is nearest to it, bounded as in
// Meyer et al., "Discrete Differential-Geometry Operators": an obtuse corner counts as a right one.
//
//kernel:lanes exact
func measureFaces(f *Faces, corners *[3]Columns, n int) {
	for i := range n {
		a, b, c := corners[0].at(i), corners[1].at(i), corners[2].at(i)
		ab, bc, ca := b.sub(a), c.sub(b), a.sub(c)
		// A power of two scales with no rounding.
		unit := min(max(ab.exponent(), bc.exponent(), 1<<23), 253<<23)
		inverse := math.Float32frombits(254<<23 - unit)
		ab, bc, ca = ab.roundedScale(inverse), bc.roundedScale(inverse), ca.roundedScale(inverse)
		atA, atB, atC := ca.roundedDot(ab), ab.roundedDot(bc), bc.roundedDot(ca)
		f.Dot[0][i], f.Dot[1][i], f.Dot[2][i], f.Unit[i] = atA, atB, atC, math.Float32frombits(unit)

		// The sides at the widest corner have the product that loses least to rounding.
		from, to := ca, ab
		if atB > atA {
			from, to = ab, bc
		}
		if atC > greater(atA, atB) {
			from, to = bc, ca
		}
		normal := from.roundedCross(to)
		area := sqrt(normal.roundedDot(normal))
		normal = normal.roundedScale(1 / area)
		atA, atB, atC = lesser(atA, 0), lesser(atB, 0), lesser(atC, 0)
		bc2, ca2, ab2 := float32(atB*atC), float32(atC*atA), float32(atA*atB)
		scale := 1 / (bc2 + ca2 + ab2 + 1e-36)
		if !(area > 1e-18 && area < 1e18) {
			normal, area, bc2, ca2, ab2, scale = Vec{}, 0, 0, 0, 0, 0
		}
		f.Normal.set(i, normal)
		f.Area[i], f.Share[0][i], f.Share[1][i], f.Share[2][i] = area, 1+float32(bc2*scale), 1+float32(ca2*scale), 1+float32(ab2*scale)
	}
}

// A packed normal holds three signed numbers of ten bits, in which packedUnit stands for 1.
// Its product with a unit vector is within packedError of the true one's.
const packedUnit, packedError = 511, 1.75 / packedUnit

// weighNormals sets, for each corner of the first n faces, the normal times the area and the corner's share.
// It also packs each normal into a word.
//
//kernel:lanes exact
func weighNormals(out *[3]Columns, packed []uint32, f *Faces, n int) {
	for i := range n {
		rough := f.Normal.at(i).roundedScale(packedUnit)
		packed[i] = uint32(int32(rough.X))<<22 | uint32(int32(rough.Y))<<22>>10 | uint32(int32(rough.Z))<<22>>20
		normal := f.Normal.at(i).roundedScale(float32(f.Area[i]*f.Unit[i]) * f.Unit[i])
		for k := range 3 {
			out[k].set(i, normal.roundedScale(f.Share[k][i]))
		}
	}
}

// inverseLengths sets 1 over the length of each of the first n vectors.
//
//kernel:lanes exact
func inverseLengths(out *[MaxGathered]float32, vectors *Columns, n int) {
	for i := range n {
		out[i] = 1 / sqrt(vectors.at(i).roundedDot(vectors.at(i)))
	}
}

// listStrays takes the packed normals of the first n faces, and the normals at one corner of each. It lists and counts
// the corners where the cosine between the two may not be above least.
//
//kernel:lanes exact
func listStrays(corners *[MaxGathered + Widest]uint32, packed []uint32, normals *Columns, corner uint32, least float32, n int) int {
	count, limit := 0, float32((least+packedError)*packedUnit)
	for i := range n {
		word := int32(packed[i])
		face := Vec{float32(word >> 22), float32(word << 10 >> 22), float32(word << 20 >> 22)}
		if !(face.roundedDot(normals.at(i)) > limit) {
			corners[count] = 3*uint32(i) + corner
			count++
		}
	}
	return count
}
