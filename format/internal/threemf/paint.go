// A slicer's brush divides a triangle by halving one, two or three of its sides, again
// and again, and gives each leaf a filament. The tree is stored depth first, a node's
// last child first, in hexadecimal digits that are read from the end. The source is
// TriangleSelector in PrusaSlicer, which Bambu Studio and OrcaSlicer share.

package threemf

import "strings"

// filament numbers a slicer's filaments from 1. Zero leaves the choice to the volume or object above.
type filament uint8

const (
	maxFilament = 255
	// maxPaintDepth is how often a triangle may be divided. By then float32 cannot tell its corners apart.
	maxPaintDepth = 64
	maxPaintNodes = 1 << 26
)

// paintNode has in its lowest two bits how many sides are halved, and in the next two the
// corner to count from. The rest is the index of its first child, or a leaf's filament.
type paintNode uint32

func (n paintNode) halvedSides() int   { return int(n & 3) }
func (n paintNode) firstCorner() int   { return int(n>>2&3) % 3 }
func (n paintNode) firstChild() int    { return int(n >> 4) }
func (n paintNode) isLeaf() bool       { return n.halvedSides() == 0 }
func (n paintNode) filament() filament { return filament(n >> 4) }

// paintTrees holds the nodes below the roots of all of a mesh's triangles.
type paintTrees []paintNode

// paintCode is the digits of one triangle.
type paintCode struct {
	digits []byte
	// byPrusa chooses between the two ways to write a filament above 16.
	byPrusa bool
}

// next returns 0, an unpainted leaf, where the code has ended or is wrong.
func (c *paintCode) next() int {
	last := len(c.digits) - 1
	if last < 0 {
		return 0
	}
	digit := strings.IndexByte("0123456789abcdef", c.digits[last]|0x20)
	c.digits = c.digits[:last]
	return max(digit, 0)
}

// decode returns the next node, and appends those below it.
func (t *paintTrees) decode(c *paintCode, depth int) paintNode {
	digit := c.next()
	if sides := digit & 3; sides > 0 && depth < maxPaintDepth && len(*t) <= maxPaintNodes {
		first := len(*t)
		*t = append(*t, make([]paintNode, sides+1)...)
		for i := sides; i >= 0; i-- {
			child := t.decode(c, depth+1)
			(*t)[first+i] = child
		}
		return paintNode(first<<4 | digit)
	}
	number := digit >> 2
	for more := number == 3; more; more = digit == 15 {
		digit = c.next()
		number += digit
	}
	if c.byPrusa && number == 17 {
		number += c.next()
		number += c.next() << 4
	}
	return paintNode(min(number, maxFilament) << 4)
}

// at returns the filament at a point of a triangle, given by its barycentric coordinates.
func (t paintTrees) at(n paintNode, point [3]float32) filament {
	for !n.isLeaf() {
		first := n.firstCorner()
		a, b, c := point[first], point[(first+1)%3], point[(first+2)%3]
		var child int
		switch sides := n.halvedSides(); {
		case sides == 1 && b >= c:
			child, point = 0, [3]float32{a, b - c, 2 * c}
		case sides == 1:
			child, point = 1, [3]float32{2 * b, c - b, a}
		case a >= 0.5:
			child, point = 0, [3]float32{2*a - 1, 2 * b, 2 * c}
		case sides == 2 && a >= c:
			child, point = 1, [3]float32{2 * (a - c), b - a + c, 2 * c}
		case sides == 2:
			child, point = 2, [3]float32{b, c - a, 2 * a}
		case b >= 0.5:
			child, point = 1, [3]float32{2 * a, 2*b - 1, 2 * c}
		case c >= 0.5:
			child, point = 2, [3]float32{2 * b, 2*c - 1, 2 * a}
		default:
			child, point = 3, [3]float32{1 - 2*c, 1 - 2*a, 1 - 2*b}
		}
		n = t[n.firstChild()+child]
	}
	return n.filament()
}
