// Ear clipping (Meisters, "Polygons Have Ears", 1975). An ear is a convex corner whose
// triangle holds no reflex corner; a k-d tree finds those. Cutting an ear changes only its
// neighbours, so only they are tried again. A polygon of n corners always gives n−2
// triangles: where the search runs out of steps the rest becomes a fan, and is reported.

package polygon

import "context"

// stepsPerCorner bounds the search for ears, so that no polygon takes quadratic time.
const stepsPerCorner = 600

// stepsPerRefill is charged for each corner when all are tried again, which a simple polygon needs once.
const stepsPerRefill = 20

// clipper holds the polygon that is being cut, as a doubly linked ring of corners.
type clipper struct {
	ctx     context.Context
	corners []corner
	finite  bool
	left    int
	queue   []int32
	reflex  kdTree
	// masks gets the diagonals of each triangle that is cut.
	masks []uint8
}

type corner struct {
	point
	vertex         uint32
	previous, next int32
	// queued counts its places in the queue. Only the last is tried, which spreads the cuts round the polygon.
	queued int32
	cut    bool
}

// clip appends the triangles to out. It reports false if it ran out of steps and made a fan of the rest.
func (c *clipper) clip(out []uint32) bool {
	n := int32(len(c.corners))
	for i := range n {
		c.corners[i].previous, c.corners[i].next = (i+n-1)%n, (i+1)%n
	}
	c.left, c.queue = int(n), c.queue[:0]
	c.reflex.build(c.corners, func(i int32) bool { return c.turnAt(i) <= 0 })

	at, budget, leftAtRefill := int32(0), stepsPerCorner*int(n), 0
	for tries := 0; c.left > 3 && c.reflex.steps < budget && (tries%4096 != 0 || c.ctx.Err() == nil); tries++ {
		switch {
		case len(c.queue) > 0:
			i := c.queue[0]
			c.queue = c.queue[1:]
			c.corners[i].queued--
			if c.corners[i].queued == 0 && !c.corners[i].cut && c.isEar(i) {
				out, at = c.cut(out, i)
			}
		case c.left != leftAtRefill:
			leftAtRefill = c.left
			for range c.left {
				c.enqueue(at)
				at = c.corners[at].next
			}
			c.reflex.steps += stepsPerRefill * c.left
		default: // a polygon that crosses itself may have no ear
			for i := 0; i < c.left && c.turnAt(at) <= 0; i++ {
				at = c.corners[at].next
			}
			out, at = c.cut(out, at)
		}
	}
	finished := c.left == 3 || n <= maxFan
	for c.left > 2 {
		out, at = c.cut(out, at)
	}
	return finished
}

func (c *clipper) enqueue(i int32) {
	c.corners[i].queued++
	c.queue = append(c.queue, i)
}

func (c *clipper) triangleAt(i int32) triangle {
	k := &c.corners[i]
	return triangle{c.corners[k.previous].point, k.point, c.corners[k.next].point}
}

func (c *clipper) turnAt(i int32) float64 {
	t := c.triangleAt(i)
	return turn(t.a, t.b, t.c)
}

func (c *clipper) isEar(i int32) bool {
	t := c.triangleAt(i)
	if area := turn(t.a, t.b, t.c); area != 0 {
		return area > 0 && !c.reflex.touches(t)
	}
	// A repeated corner or a spike covers nothing. A corner on a straight edge waits for a real triangle.
	return (t.b.x-t.a.x)*(t.c.x-t.b.x)+(t.b.y-t.a.y)*(t.c.y-t.b.y) <= 0
}

// cut appends corner i's triangle, takes the corner out and returns the one after it.
func (c *clipper) cut(out []uint32, i int32) ([]uint32, int32) {
	k := &c.corners[i]
	previous, next := &c.corners[k.previous], &c.corners[k.next]
	previous.next, next.previous, k.cut = k.next, k.previous, true
	c.left--
	c.masks = append(c.masks, c.diagonal(k.previous, i)|c.diagonal(i, k.next)<<1|c.diagonal(k.next, k.previous)<<2)
	c.reflex.set(i, false)
	for _, neighbour := range [...]int32{k.previous, k.next} {
		c.reflex.set(neighbour, c.turnAt(neighbour) <= 0)
		c.enqueue(neighbour)
	}
	return append(out, previous.vertex, k.vertex, next.vertex), k.next
}

// diagonal returns 1 unless the edge between two corners is one of the polygon's own.
func (c *clipper) diagonal(from, to int32) uint8 {
	if int(from+1)%len(c.corners) == int(to) {
		return 0
	}
	return 1
}
