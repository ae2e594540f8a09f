package rasterizer

import (
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer/internal/kernel"
)

// wideEdge is an edge function in 64 bits, as in kernel.Patches but from the tile's first sample.
type wideEdge struct {
	at           int64
	stepX, stepY int32
	perRow       float64 // 1/stepY
}

// cutIntoStrips makes patches one block wide for staged triangle i, each with only the rows
// that the triangle can cover there, and returns how many. Within one, edges fit 32 bits.
func (t *tile) cutIntoStrips(i int, facing kernel.Facing) (count int) {
	in, out := &t.staged, &t.strips
	x, y := [3]int32{in.X[0][i], in.X[1][i], in.X[2][i]}, [3]int32{in.Y[0][i], in.Y[1][i], in.Y[2][i]}
	area := int64(x[1]-x[0])*int64(y[2]-y[0]) - int64(x[2]-x[0])*int64(y[1]-y[0])
	winding := int32(area>>63 | 1)
	if area == 0 || winding == facing.Culled {
		return 0
	}
	var edges [3]wideEdge
	for k, next := range [3]int{1, 2, 0} {
		dx, dy := (y[k]-y[next])*winding, (x[next]-x[k])*winding
		at := int64(kernel.EdgeBias(dx, dy)) - int64(dx)*int64(x[k]) - int64(dy)*int64(y[k])
		edges[k] = wideEdge{at >> kernel.SubpixelBits, dx, dy, 1 / float64(dy)}
	}
	z := geom.Vec3f{X: in.Depth[0][i], Y: in.Depth[1][i], Z: in.Depth[2][i]}
	if winding == facing.Back {
		z = z.Scale(kernel.BackBias)
	}
	// The edge that faces a corner, over the area, is that corner's weight.
	second, third := float64(z.Y-z.X)/float64(area*int64(winding)), float64(z.Z-z.X)/float64(area*int64(winding))
	depthX := float64(second*float64(edges[2].stepX)) + float64(third*float64(edges[0].stepX))
	depthY := float64(second*float64(edges[2].stepY)) + float64(third*float64(edges[0].stepY))
	far, near := min(z.X, z.Y, z.Z), max(z.X, z.Y, z.Z)

	width, height := t.window.Width, t.window.Height
	first, last := kernel.SamplesBefore(min(y[0], y[1], y[2]), height), kernel.SamplesBefore(max(y[0], y[1], y[2]), height)
	end := kernel.SamplesBefore(max(x[0], x[1], x[2]), width)
	for left := kernel.SamplesBefore(min(x[0], x[1], x[2]), width) &^ (kernel.Lanes - 1); left < end; left += kernel.Lanes {
		top, bottom := rowsCovered(&edges, left, first, last)
		if top >= bottom {
			continue
		}
		for k := range edges {
			e := &edges[k]
			at := e.at + int64(e.stepX)*int64(left) + int64(e.stepY)*int64(top)
			out.Edge[k][count], out.EdgeX[k][count], out.EdgeY[k][count] = int32(min(max(at, -1<<30), 1<<30)), e.stepX, e.stepY
		}
		rise := float64(depthX*float64(left<<kernel.SubpixelBits-x[0])) + float64(depthY*float64(top<<kernel.SubpixelBits-y[0]))
		out.Depth[count], out.Far[count], out.Near[count] = float32(float64(z.X)+rise), far, near
		out.DepthX[count], out.DepthY[count] = float32(depthX*kernel.Subpixels), float32(depthY*kernel.Subpixels)
		out.Start[count], out.Blocks[count], out.Rows[count], out.Winding[count] = top*width+left, 1, bottom-top, winding
		count++
	}
	return count
}

// rowsCovered narrows a range of rows to those where the block at left may be inside all edges.
func rowsCovered(edges *[3]wideEdge, left, top, bottom int32) (int32, int32) {
	from, to := int64(top), int64(bottom)
	for k := range edges {
		e := &edges[k]
		best := e.at + int64(e.stepX)*int64(left) + int64(max(e.stepX, 0))*(kernel.Lanes-1)
		switch crossing := -float64(best) * e.perRow; {
		case e.stepY > 0:
			from = max(from, int64(crossing+0.999))
		case e.stepY < 0:
			to = min(to, int64(crossing+1.001))
		case best < 0:
			return 0, 0
		}
	}
	return int32(min(from, int64(bottom))), int32(max(to, 0))
}
