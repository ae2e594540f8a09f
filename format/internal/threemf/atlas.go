// Paint that is finer than a triangle is baked into a texture atlas, so that the mesh
// keeps the file's own triangles, and with them its counts, edges and volume.
//
// Each divided triangle gets a square chart whose side is a power of two. The charts are
// packed from the largest down in Morton order, which leaves no gaps and aligns each to
// its own size, so a mipmap mixes two only once they are smaller than a texel. The
// triangle keeps its shape there, or a sliver would be drawn from a blurred mipmap, and the
// rest of the chart repeats its edges. The last chart is white, and is for the triangles
// that take their colour from their vertices.

package threemf

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"math/bits"
	"slices"
	"sort"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

const (
	// paintDetail is the most texels along a volume's diagonal.
	paintDetail = 1024
	// paintTexels is what the atlases of one file share, but for charts that cannot shrink.
	paintTexels  = 1 << 22
	minChartSide = 4
)

type atlas struct {
	charts []chart
	// byTriangle holds indices into charts.
	byTriangle map[int]int
	size       image.Point
	mapping    *scene.Map
}

type chart struct {
	triangle int
	// The triangle's longest edge runs from corner first, along the chart's top, and is this long.
	first  int
	length float64
	// apexX and apexY place the third corner, in lengths of that edge.
	apexX, apexY float32
	// start is the Morton index of its first texel.
	start, side int
}

// newAtlas lays out the divided triangles of a volume within a number of texels.
func newAtlas(stored *mesh, v *settings, texels int) *atlas {
	a, bounds := &atlas{byTriangle: map[int]int{}}, geom.EmptyBox()
	for triangle := int(v.first); triangle <= int(v.last); triangle++ {
		corner := func(k int) geom.Vec3 { return stored.positions[stored.triangles[3*triangle+k]].Wide() }
		p, q, r := corner(0), corner(1), corner(2)
		if !p.Add(q).Add(r).Finite() {
			continue
		}
		bounds = bounds.With(p).With(q).With(r)
		if !at(stored.paint, triangle).isLeaf() {
			a.charts = append(a.charts, newChart(triangle, [3]geom.Vec3{p, q, r}))
		}
	}
	slices.SortStableFunc(a.charts, func(c, d chart) int { return cmp.Compare(d.length, c.length) })
	a.charts = append(a.charts, chart{triangle: none})
	density := paintDetail / max(bounds.Size().Len(), math.SmallestNonzeroFloat32)
	total := a.pack(density)
	for total > texels && a.charts[0].side > minChartSide {
		density /= math.Sqrt2
		total = a.pack(density)
	}
	order := bits.Len(uint(total - 1))
	a.size = image.Pt(1<<((order+1)/2), 1<<(order/2))
	for i, c := range a.charts {
		a.byTriangle[c.triangle] = i
	}
	return a
}

func newChart(triangle int, corners [3]geom.Vec3) chart {
	const least = 1e-6 // keeps a degenerate triangle from dividing by zero
	c := chart{triangle: triangle, apexX: 0.5, apexY: least}
	for k, from := range corners {
		edge, toApex := corners[(k+1)%3].Sub(from), corners[(k+2)%3].Sub(from)
		if edge.Len() > c.length {
			c.first, c.length = k, edge.Len()
			c.apexX = float32(min(max(toApex.Dot(edge)/edge.Dot(edge), least), 1-least))
			c.apexY = float32(max(toApex.Cross(edge).Len()/edge.Dot(edge), least))
		}
	}
	return c
}

// barycentric returns the point of the triangle that lies straight above or below (x, y), in lengths of its longest edge.
func (c *chart) barycentric(x, y float32) (point [3]float32) {
	x = source.Unit(x)
	apex := min(source.Unit(y/c.apexY), x/c.apexX, (1-x)/(1-c.apexX))
	second := x - apex*c.apexX
	point[c.first], point[(c.first+1)%3], point[(c.first+2)%3] = 1-second-apex, second, apex
	return point
}

// pack sizes the charts for so many texels a unit, and returns how many they take.
func (a *atlas) pack(density float64) (total int) {
	for i := range a.charts {
		c := &a.charts[i]
		c.start, c.side = total, max(1<<bits.Len(uint(c.length*density)), minChartSide)
		total += c.side * c.side
	}
	return total
}

// morton interleaves the bits of x and y, and unmorton takes x from that.
func morton(x, y int) (index int) {
	for bit := 0; (x|y)>>bit != 0; bit++ {
		index |= (x>>bit&1 | y>>bit&1<<1) << (2 * bit)
	}
	return index
}

func unmorton(index int) (x int) {
	for bit := 0; index>>(2*bit) != 0; bit++ {
		x |= index >> (2 * bit) & 1 << bit
	}
	return x
}

// inset returns the width of the gutter, and the length of the triangle's longest edge within it.
func (c *chart) inset() (gutter, leg float32) {
	gutter = max(float32(c.side)/8, 0.5)
	return gutter, float32(c.side) - 2*gutter
}

// apply lays the atlas on a triangle of one colour. One that has a chart gives up that colour.
func (a *atlas) apply(l *appearance, triangle int) {
	i, divided := a.byTriangle[triangle]
	if !divided {
		i = len(a.charts) - 1
	}
	c := &a.charts[i]
	gutter, leg := c.inset()
	x, y := float32(unmorton(c.start))+gutter, float32(unmorton(c.start>>1))+gutter
	uv := func(dx, dy float32) scene.UV {
		return scene.UV{U: (x + dx) / float32(a.size.X), V: (y + dy) / float32(a.size.Y)}
	}
	l.mapping = a.mapping
	for k, corner := range [3]scene.UV{uv(0, 0), uv(leg, 0), uv(c.apexX*leg, c.apexY*leg)} {
		if divided {
			l.corners[(c.first+k)%3] = cornerAttributes{white, corner}
		} else {
			l.corners[k].uv = uv(leg/2, leg/2)
		}
	}
}

// paintRow fills one row of the atlas.
func (a *atlas) paintRow(canvas *image.NRGBA, y int, stored *mesh, colors *[maxFilament + 1]color.NRGBA) {
	for left := 0; left < a.size.X; {
		index := morton(left, y)
		c := &a.charts[sort.Search(len(a.charts), func(i int) bool { return a.charts[i].start > index })-1]
		gutter, leg := c.inset()
		v := (float32(y%c.side) + 0.51 - gutter) / leg // just off centre, or rounding would dot a border at 45°
		for x := range c.side {
			texel := white
			if c.triangle != none {
				u := (float32(x) + 0.5 - gutter) / leg
				texel = colors[stored.trees.at(stored.paint[c.triangle], c.barycentric(u, v))]
			}
			canvas.SetNRGBA(left+x, y, texel)
		}
		left += c.side
	}
}
