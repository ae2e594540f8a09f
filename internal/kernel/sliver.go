package kernel

// CAD models are full of slivers: triangles that are many samples long and far less than one wide. Most pass between
// the samples, and filling finds that out slowly. So a vector of them is walked along its longest edges, a column or
// a row a step, as lines are drawn. Each step asks whether the next sample beside the edge is within the triangle's width.

const (
	// A sliver's bounds span more than sliverSpan samples, and twice its area is less than sliverArea.
	sliverSpan, sliverArea = 3, 3 * Subpixels * Subpixels
	// taperSlack is how many subpixels a sliver's ends are moved out, which bounds how fast its width changes.
	taperSlack = 16
)

// cullSlivers copies those of the first n triangles that may cover a sample, and returns how many they are. It tests all
// whose area is a sliver's. None of those may be flat, or span more of the window's columns or rows than there are steps.
//
//kernel:lanes exact
func cullSlivers(out, in *Triangles, steps, n int) int {
	count := 0
	for i := range n {
		a, b, c := in.corners(i)
		wide, high := max(a.x, b.x, c.x)-min(a.x, b.x, c.x), max(a.y, b.y, c.y)-min(a.y, b.y, c.y)
		if high > wide {
			a, b, c = point{a.y, a.x}, point{b.y, b.x}, point{c.y, c.x}
		}
		a, b, c = leftToRight(a, b, c)
		// The longest edge runs from a to c. The picture is mirrored, if need be, so that b lies below it.
		area, length := cross(c.minus(a), b.minus(a)), float32(c.x-a.x)
		mirror := float32(1)
		if area < 0 {
			mirror = -1
		}
		// From here on, all is in samples. rounding is more than the walk can stray.
		const unit = 1.0 / Subpixels
		column, rounding := max(a.x+(Subpixels-1), 0)&^(Subpixels-1), 1.0/512+float32(length*(unit/(1<<20)))
		slope, width := mirror*float32(c.y-a.y)/length, abs(area)/length
		gap := rounding - float32((float32(mirror*float32(a.y))+float32(slope*float32(column-a.x)))*unit)
		gap -= floor(gap)
		rise, fall := width/float32(b.x-a.x+taperSlack), width/float32(c.x-b.x+taperSlack)
		rising, falling := float32(rise*float32(column-a.x+taperSlack)*unit), float32(fall*float32(c.x-column+taperSlack)*unit)
		nearest := float32(1)
		for range steps {
			nearest = lesser(gap-floor(gap)-lesser(rising, falling), nearest)
			gap, rising, falling = gap-slope, rising+rise, falling-fall
		}
		if nearest <= 2*rounding || abs(area) >= sliverArea {
			for k := range 3 {
				out.X[k][count], out.Y[k][count], out.Depth[k][count] = in.X[k][i], in.Y[k][i], in.Depth[k][i]
			}
			out.Number[count] = in.Number[i]
			count++
		}
	}
	return count
}
