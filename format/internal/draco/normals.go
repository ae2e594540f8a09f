// Normals use the octahedral mapping (Cigolle et al., "A Survey of Efficient
// Representations for Independent Unit Vectors", 2014), on integers.

package draco

import (
	"math"
	"math/bits"
)

// octahedron stores a direction as a point (s, t) of a square. The diamond
// inside the square is the half with positive x, and the other half is folded
// out into its corners. Both s and t run from 0 to twice the radius.
type octahedron struct{ radius int32 }

func (r *reader) octahedron() octahedron {
	period := r.uint32()
	r.uint32() // the radius again
	width := bits.Len32(period)
	if width < 2 || width > 30 || period%2 == 0 {
		r.failf("normals cannot be quantized to %d steps", period)
	}
	return octahedron{1<<max(width-1, 0) - 1}
}

func abs[T int32 | int64](x T) T { return max(x, -x) }

// fold swaps the diamond and the corners, for a point that is measured from the centre.
func (o octahedron) fold(s, t int32) (int32, int32) {
	switch r := o.radius; {
	case s >= 0 && t >= 0:
		return r - t, r - s
	case s <= 0 && t <= 0:
		return -r - t, -r - s
	case s > 0:
		return t + r, s - r
	default:
		return t - r, s + r
	}
}

func (o octahedron) wrap(x int32) int32 {
	if x > o.radius {
		return x - (2*o.radius + 1)
	}
	if x < -o.radius {
		return x + (2*o.radius + 1)
	}
	return x
}

// correct applies a correction, which was measured with the prediction folded
// into the diamond and turned into its lower left quarter.
func (o octahedron) correct(s, t, ds, dt int32) (int32, int32) {
	s, t = s-o.radius, t-o.radius
	outside := abs(s)+abs(t) > o.radius
	if outside {
		s, t = o.fold(s, t)
	}
	switch {
	case s >= 0 && t < 0:
		ds, dt = -dt, ds
	case s > 0:
		ds, dt = -ds, -dt
	case t > 0:
		ds, dt = dt, -ds
	}
	s, t = o.wrap(s+ds), o.wrap(t+dt)
	if outside {
		s, t = o.fold(s, t)
	}
	return s + o.radius, t + o.radius
}

// scale returns the point of the octahedron in a direction.
func (o octahedron) scale(v vector) vector {
	const roomy = 1 << 29
	length := func() int64 {
		sum := uint64(abs(v.x)) + uint64(abs(v.y))
		return int64(min(min(sum, math.MaxInt64)+uint64(abs(v.z)), math.MaxInt64))
	}
	if sum := length(); sum > roomy {
		v = v.div(sum / roomy)
	}
	sum, radius := length(), int64(o.radius)
	if sum == 0 {
		return vector{x: radius}
	}
	x, y := v.x*radius/sum, v.y*radius/sum
	z := radius - abs(x) - abs(y)
	if v.z < 0 {
		z = -z
	}
	return vector{x, y, z}
}

// flatten returns a point of the octahedron as (s, t). Of the places on the square's rim that mean the same, it picks the encoder's.
func (o octahedron) flatten(v vector) (s, t int32) {
	y, z, radius, side := int32(v.y), int32(v.z), o.radius, 2*o.radius
	s, t = y+radius, z+radius
	if v.x < 0 {
		s = abs(z)
		if y >= 0 {
			s = side - s
		}
		t = abs(y)
		if z >= 0 {
			t = side - t
		}
	}
	switch {
	case s == 0 && (t == 0 || t == side), s == side && t == 0:
		return side, side
	case s == 0 && t > radius, s == side && t < radius:
		return s, side - t
	case t == side && s < radius, t == 0 && s > radius:
		return side - s, t
	}
	return s, t
}

// restoreNormals predicts each normal as the sum of its triangles', weighted by area.
func (a *attribute) restoreNormals(positions *attribute) {
	sums := make([]vector, a.order.vertices)
	for first := int32(0); int(first) < len(a.order.vertex); first += 3 {
		origin := positions.positionAt(first)
		normal := positions.positionAt(first + 1).sub(origin).cross(positions.positionAt(first + 2).sub(origin))
		for _, v := range a.order.vertex[first : first+3] {
			sum := &sums[a.order.entries[v]]
			*sum = sum.add(normal)
		}
	}
	for entry, sum := range sums {
		predicted := a.octahedron.scale(sum)
		if a.sides.next() {
			predicted = predicted.mul(-1)
		}
		s, t := a.octahedron.flatten(predicted)
		value := a.integers[2*entry:][:2]
		value[0], value[1] = a.octahedron.correct(s, t, value[0], value[1])
	}
}

// unitVector returns the direction of a point of the square from −1 to 1.
func unitVector(s, t float32) (x, y, z float32) {
	magnitude := func(f float32) float32 { return math.Float32frombits(math.Float32bits(f) &^ (1 << 31)) }
	x, y, z = 1-magnitude(s)-magnitude(t), s, t
	if x < 0 {
		y, z = y+x, z+x
		if s < 0 {
			y = s - x
		}
		if t < 0 {
			z = t - x
		}
	}
	scale := 1 / float32(math.Sqrt(float64(float32(x*x)+float32(y*y)+float32(z*z))))
	return x * scale, y * scale, z * scale
}
