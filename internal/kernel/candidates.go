package kernel

// Where boxes are about as small as the spacing of samples, each holds none or a few. Casting every ray at a group of them would be
// a short loop that waits on its own results. So each box is only projected, and those that hold a sample are collected from many
// groups. Each is then tested against that sample's ray, with a box and a ray in each lane.

// MaxCandidates is the most that are tested in one call.
const MaxCandidates = 208

// Candidates holds volumes of one mesh, each with samples that its box holds.
type Candidates struct {
	Center, Half   [3][MaxCandidates]float32
	Normal         [MaxCandidates]uint32
	Mid, Thickness [MaxCandidates]float32
	// Samples has the first column and row of each in its low bytes, and then how many more columns and rows there are.
	Samples [MaxCandidates]uint32
	// Number is that of its Boxes times MaxBoxes, plus its index in them.
	Number [MaxCandidates]int32
	// Depth is as in ScreenBounds, or 0 for one that cannot show.
	Depth [MaxCandidates]float32
	// Planes holds the terms of a Linear for X and one for Y. It is from 1 to 2 where a vertex of the box may snap to the first sample.
	Planes [2][4][MaxCandidates]float32
}

// oneSample is the greatest of Candidates.Samples that has no more columns or rows.
const oneSample = 0xffff

func (c *Candidates) at(i int) Volume {
	center, half := Vec{c.Center[0][i], c.Center[1][i], c.Center[2][i]}, Vec{c.Half[0][i], c.Half[1][i], c.Half[2][i]}
	return Volume{center, half, c.Normal[i], c.Mid[i], c.Thickness[i]}
}

// sample returns a candidate's first column and row.
func (c *Candidates) sample(i int) point {
	return point{int32(c.Samples[i] & 255), int32(c.Samples[i] >> 8 & 255)}
}

// Rect returns all of a candidate's samples.
func (c *Candidates) Rect(i int) Rect {
	first, more := c.sample(i), int32(c.Samples[i]>>16)
	return Rect{first.x, first.y, first.x + 1 + more&255, first.y + 1 + more>>8}
}

// KeepFirstSample drops a candidate's other samples.
func (c *Candidates) KeepFirstSample(i int) { c.Samples[i] &= oneSample }

// Set sets a candidate to one sample of the box that has some Number. It counts as one that may show.
func (c *Candidates) Set(i int, b *Boxes, number, column, row int32) {
	k := uint32(number) % MaxBoxes
	c.Center[0][i], c.Center[1][i], c.Center[2][i] = b.Center[0][k], b.Center[1][k], b.Center[2][k]
	c.Half[0][i], c.Half[1][i], c.Half[2][i] = b.Half[0][k], b.Half[1][k], b.Half[2][k]
	c.Normal[i], c.Mid[i], c.Thickness[i] = b.Normal[k], b.Mid[k], b.Thickness[k]
	c.Samples[i], c.Number[i], c.Depth[i] = uint32(column|row<<8), number, 1
}

// CandidateList holds indices of candidates.
type CandidateList = [MaxCandidates]uint32

// listSeveral lists those of the first n candidates that have several samples, and returns how many they are.
//
//kernel:lanes exact
func listSeveral(list *CandidateList, c *Candidates, n int) int {
	count := 0
	for i := range n {
		if c.Samples[i] > oneSample {
			list[count] = uint32(i)
			count++
		}
	}
	return count
}

// listShown lists those of the first n candidates that may show, and returns how many they are.
//
//kernel:lanes exact
func listShown(list *CandidateList, c *Candidates, n int) int {
	count := 0
	for i := range n {
		if c.Depth[i] > 0 {
			list[count] = uint32(i)
			count++
		}
	}
	return count
}

// screenAxis is what boxes share when they are bounded along an axis of the picture.
type screenAxis struct {
	// spread bounds how far a step in the mesh moves a point off the plane of any column or row in question, times w.
	spread Vec
	// first and last are those columns or rows, and origin is where the window begins, in samples.
	first, last, origin float32
}

func (v *View) screenAxis(axis *Linear, origin float32, from, to int32) screenAxis {
	middle := float32(float32((from+to-1)<<(SubpixelBits-1))+origin) * v.Projection.Perspective
	reach := float32((to-1-from)<<(SubpixelBits-1)) * v.Projection.Perspective
	f, d := axis.minus(middle, &v.Distance), &v.Distance
	spread := Vec{abs(f.X) + float32(reach*abs(d.X)), abs(f.Y) + float32(reach*abs(d.Y)), abs(f.Z) + float32(reach*abs(d.Z))}
	return screenAxis{spread, float32(from), float32(to - 1), float32(origin * (1.0 / Subpixels))}
}

// span returns the first column or row that a box can cover, and how many more. That is negative or NaN if there is none.
func (a *screenAxis) span(at, margin, scale float32, half Vec) (first, more float32) {
	radius := half.exactDot(a.spread) + margin
	first = greater(a.first, -floor(float32((radius-at)*scale)+a.origin))
	return first, lesser(a.last, floor(float32((at+radius)*scale)-a.origin)) - first
}

// listCandidates appends to count candidates those of the first n boxes that hold a sample of a rectangle, and returns how many
// there then are. The boxes have a number, and must need no clipping. snap is the most that a vertex moves in the picture.
//
//kernel:lanes exact
func listCandidates(out *Candidates, boxes *Boxes, view *View, window *Window, r *Rect, snap float32, number int32, count, n int) int {
	across, down := view.screenAxis(&view.X, window.Left, r.Left, r.Right), view.screenAxis(&view.Y, window.Top, r.Top, r.Bottom)
	margin := float32(snap * view.greatestW(boxes.Whole.Center, boxes.Whole.Half))
	for i := range n {
		v := boxes.at(i)
		c := v.Center
		scale := (1.0 / Subpixels) / view.Projection.W(view.Distance.At(c.X, c.Y, c.Z))
		column, columns := across.span(view.X.At(c.X, c.Y, c.Z), margin, scale, v.Half)
		row, rows := down.span(view.Y.At(c.X, c.Y, c.Z), margin, scale, v.Half)
		if columns >= 0 && rows >= 0 {
			out.Center[0][count], out.Center[1][count], out.Center[2][count] = c.X, c.Y, c.Z
			out.Half[0][count], out.Half[1][count], out.Half[2][count] = v.Half.X, v.Half.Y, v.Half.Z
			out.Normal[count], out.Mid[count], out.Thickness[count] = v.Normal, v.Mid, v.Thickness
			out.Samples[count] = uint32(int32(column+float32(row*256)) | int32(columns+float32(rows*256))<<16)
			out.Number[count] = number*MaxBoxes + int32(i)
			count++
		}
	}
	return count
}

// testCandidates sets the depths of the first n candidates. One of a single sample cannot show unless that sample's ray reaches it.
//
//kernel:lanes exact
func testCandidates(c *Candidates, layer *Layer, view *View, inverse *InverseView, window *Window, n int) {
	for i := range n {
		v, sample, p := c.at(i), c.sample(i), &view.Projection
		nearest := view.Distance.At(v.Center.X, v.Center.Y, v.Center.Z) - view.Distance.radius(v.Half)
		start := nearest - float32(1e-6*(abs(nearest)+abs(view.Distance.Offset))) // rounding must not start the ray inside the box
		cast := inverse.cast(start, view.greatestW(v.Center, v.Half))
		r := view.aim(inverse, window, sample.x, sample.y, start, layer.Depth[sample.y*window.Width+sample.x])
		s := v.grown(inverse, &cast).along(r)
		c.Depth[i] = p.Depth(nearest) / p.W(nearest) * depthSlack
		if c.Samples[i] <= oneSample && !(s.enter <= s.exit) {
			c.Depth[i] = 0
		}
	}
}
