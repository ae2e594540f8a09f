package draco

import (
	"math"
	"math/bits"
)

// vector is a quantized position, or a product of them. Its arithmetic wraps, as the encoder's does.
type vector struct{ x, y, z int64 }

func (a vector) add(b vector) vector { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector) sub(b vector) vector { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vector) mul(s int64) vector  { return vector{a.x * s, a.y * s, a.z * s} }
func (a vector) div(s int64) vector  { return vector{a.x / s, a.y / s, a.z / s} }
func (a vector) dot(b vector) int64  { return a.x*b.x + a.y*b.y + a.z*b.z }

func (a vector) cross(b vector) vector {
	return vector{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

func (a *attribute) positionAt(corner int32) vector {
	p := a.integers[3*int(a.order.entryAt(corner)):][:3]
	return vector{int64(p[0]), int64(p[1]), int64(p[2])}
}

// restoreTexCoords predicts that each triangle has the same shape in the texture as in space.
func (a *attribute) restoreTexCoords(positions *attribute) {
	// Each flag says that the side stays the same, and the last side is used first.
	sides, side := make([]bool, a.sides.count), true
	for i := range sides {
		side = side == a.sides.next()
		sides[i] = side
	}
	values := a.integers
	uvOf := func(entry int32) (u, v int64) { return int64(values[2*int(entry)]), int64(values[2*int(entry)+1]) }
	for i, corner := range a.order.corners {
		entry := int32(i)
		after, before := around(corner)
		from, to := a.order.entryAt(after), a.order.entryAt(before)
		var u, v int64
		if from < entry {
			u, v = uvOf(from)
		} else if entry > 0 {
			u, v = uvOf(entry - 1)
		}
		if toU, toV := uvOf(to); from < entry && to < entry && (toU != u || toV != v) {
			origin := positions.positionAt(after)
			edge := positions.positionAt(before).sub(origin)
			if scale := edge.dot(edge); scale != 0 {
				if len(sides) == 0 {
					a.outOfFlags = true
					return
				}
				along, across := project(positions.positionAt(corner).sub(origin), edge, scale)
				if !sides[len(sides)-1] {
					across = -across
				}
				sides = sides[:len(sides)-1]
				du, dv := toU-u, toV-v
				u, v = (u*scale+along*du+across*dv)/scale, (v*scale+along*dv-across*du)/scale
			}
		}
		values[2*i] = a.span.correct(int32(u), values[2*i])
		values[2*i+1] = a.span.correct(int32(v), values[2*i+1])
	}
}

// project returns how far tip lies along and across an edge, in edge lengths times scale, the edge's squared length.
func project(tip, edge vector, scale int64) (along, across int64) {
	along = edge.dot(tip)
	offset := tip.sub(edge.mul(along).div(scale))
	return along, int64(squareRoot(uint64(offset.dot(offset) * scale)))
}

// squareRoot rounds down. Near 2⁶⁴ the encoder's Newton steps overflow and
// stop early, so large numbers take the same steps.
func squareRoot(n uint64) uint64 {
	if n < 1<<52 {
		return uint64(int64(math.Sqrt(float64(int64(n)))))
	}
	for root := uint64(1) << (bits.Len64(n) / 2); ; {
		root = (root + n/root) / 2
		if root*root <= n {
			return root
		}
	}
}
