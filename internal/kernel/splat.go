package kernel

import "math"

// The rows of a cluster of splats. Each has a word for each splat.
const (
	SplatScale    = 0 // three floats
	SplatRotation = 3 // two pairs of int16: x and y, then z and w
	SplatColor    = 5 // red, green, blue and opacity, from the low byte
	// PlainSplatRows is how many rows there are without harmonics.
	PlainSplatRows = 6
	SplatUnit      = 6 // a float that scales the harmonics
	SplatHarmonics = 7 // 48 signed bytes: red, green and blue for each of 16
	SplatRows      = 19
)

const (
	// SplatCutoff is how many standard deviations a splat reaches.
	SplatCutoff = 3
	// SplatFilter is the variance, in samples squared, of the filter against aliasing
	// (Yu and others, "Mip-Splatting", 2024). It widens a splat, and keeps its weight.
	SplatFilter = 0.1
	// CellSide is the side of a cell: a square of samples that are blended together.
	CellSide = 4
	// CellSamples is the number of samples in a cell.
	CellSamples = CellSide * CellSide
)

// Splat is a Gaussian in a window. At the sample (x, y), u = UX×x + UY×y + U0 and
// v = VY×y + V0. It reaches those where u² + v² < 1.
type Splat struct {
	UX, UY, U0, VY, V0 float32
	Opacity            float32
	Color              Vec
	Depth              float32
	ID                 uint32
	// Cells holds the first and last row of cells that it reaches, and then the first and last column, in a byte each.
	Cells uint32
}

// ProjectedSplats holds the fields of [Splat] for a cluster.
type ProjectedSplats struct {
	UX, UY, U0, VY, V0, Opacity, Depth [MaxVertices]float32
	Color                              [3][MaxVertices]float32
	Cells                              [MaxVertices]uint32
	// Shown lists those that reach a sample.
	Shown [MaxVertices + Widest]int32
}

// SplatView is what splats need besides a [View].
type SplatView struct {
	// The line of sight to a position p is p×Projection.Perspective + Sight, in the mesh's coordinates.
	Sight Vec
	// LimitX and LimitY bound where, in subpixels, the projection is made linear. Far outside the picture it would stretch splats over it.
	LimitX, LimitY float32
	// Opacity multiplies that of each splat.
	Opacity float32
}

func signedBits(word uint32, shift, bits int) float32 {
	return float32(int32(word<<(32-shift-bits)) >> (32 - bits))
}

// gradient returns how a place in the picture changes, in samples, with a position that shows at it.
func gradient(axis *Linear, view *View, at, limit, inverseW float32) Vec {
	g := axis.minus(lesser(greater(at, -limit), limit)*view.Projection.Perspective, &view.Distance)
	return Vec{g.X, g.Y, g.Z}.scale(inverseW * (1.0 / Subpixels))
}

// cellsOf returns the first and last cell whose samples lie within reach of a center, in two bytes, and whether there are any.
func cellsOf(center, reach float32, samples int32) (cells uint32, some bool) {
	first := -int32(floor(-lesser(greater(center-reach, 0), float32(samples))))
	last := int32(floor(lesser(greater(center+reach, -1), float32(samples-1))))
	return uint32(first)/CellSide | uint32(last)/CellSide<<8, first <= last
}

// projectSplats projects the first n splats, with the projection taken as linear about each
// (Zwicker and others, "EWA Splatting", 2002). It returns the length of out.Shown.
//
//kernel:lanes
func projectSplats(
	out *ProjectedSplats, xs, ys, zs []float32, rows []uint32, view *View, splats *SplatView, window *Window, stride, n int,
) int {
	count := 0
	for i := range n {
		px, py, pz := xs[i], ys[i], zs[i]
		distance := view.Distance.At(px, py, pz)
		inverseW := 1 / view.Projection.W(distance)
		x, y := view.X.At(px, py, pz)*inverseW, view.Y.At(px, py, pz)*inverseW

		// The rows of the 2×3 matrix that takes a unit ball to the splat's ellipse.
		xy, zw := rows[i+SplatRotation*stride], rows[i+(SplatRotation+1)*stride]
		shape := ellipsoid{
			axis: Vec{signedBits(xy, 0, 16), signedBits(xy, 16, 16), signedBits(zw, 0, 16)}, real: signedBits(zw, 16, 16),
			scale: Vec{
				math.Float32frombits(rows[i]), math.Float32frombits(rows[i+stride]), math.Float32frombits(rows[i+2*stride]),
			},
		}
		across := shape.apply(gradient(&view.X, view, x, splats.LimitX, inverseW))
		down := shape.apply(gradient(&view.Y, view, y, splats.LimitY, inverseW))

		// The determinant comes from a cross product, since that of the covariance cancels for a needle.
		normal := across.cross(down)
		varianceX, varianceY, sharp := across.dot(across)+SplatFilter, down.dot(down)+SplatFilter, normal.dot(normal)
		inverseDeterminant := 1 / (sharp + SplatFilter*(varianceX+varianceY-SplatFilter))
		color := rows[i+SplatColor*stride]
		opacity := lesser(0.99, fraction(color>>24)*sqrt(sharp*inverseDeterminant)) * splats.Opacity

		x, y = (x-window.Left)*(1.0/Subpixels), (y-window.Top)*(1.0/Subpixels)
		reachY := SplatCutoff * sqrt(varianceY)
		vy, ux := 1/reachY, sqrt(varianceY*inverseDeterminant)*(1.0/SplatCutoff)
		uy := -ux * across.dot(down) * vy * vy * (SplatCutoff * SplatCutoff)
		out.UX[i], out.UY[i], out.U0[i], out.VY[i], out.V0[i] = ux, uy, -ux*x-uy*y, vy, -vy*y
		out.Opacity[i], out.Depth[i] = opacity, view.Projection.Depth(distance)*inverseW
		out.Color[0][i], out.Color[1][i], out.Color[2][i] = fraction(color), fraction(color>>8), fraction(color>>16)

		columns, anyColumn := cellsOf(x, SplatCutoff*sqrt(varianceX), window.Width)
		cellRows, anyRow := cellsOf(y, reachY, window.Height)
		out.Cells[i] = cellRows | columns<<16
		if anyColumn && anyRow && opacity > 1e-6 && distance >= view.Projection.Near && view.Section.At(px, py, pz) <= 0 {
			out.Shown[count] = int32(i)
			count++
		}
	}
	return count
}

// splatExtent returns the range of one coordinate over balls that hold the first n splats. An invisible one counts as a point.
//
//kernel:lanes
func splatExtent(centers []float32, rows []uint32, stride, n int) (float32, float32) {
	least, most := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	for i := range n {
		var radius float32
		for axis := range 3 {
			radius = greater(SplatCutoff*abs(math.Float32frombits(rows[i+(SplatScale+axis)*stride])), radius)
		}
		if rows[i+SplatColor*stride]>>24 == 0 {
			radius = 0
		}
		least, most = lesser(centers[i]-radius, least), greater(centers[i]+radius, most)
	}
	return least, most
}

// NearestDepth returns a depth that is no less than any in one of the boxes.
func (b *Boxes) NearestDepth(i int, view *View) float32 {
	distance := view.Distance.At(b.Center[0][i], b.Center[1][i], b.Center[2][i])
	distance = greater(distance-view.Distance.radius(Vec{b.Half[0][i], b.Half[1][i], b.Half[2][i]}), view.Projection.Near)
	return view.Projection.Depth(distance) / view.Projection.W(distance) * depthSlack
}

// ellipsoid is a splat's shape: its scales, and a quaternion of any length.
type ellipsoid struct {
	axis, scale Vec
	real        float32
}

// apply turns a gradient into the splat's own axes, and scales it by them.
func (e ellipsoid) apply(v Vec) Vec {
	twice := e.axis.cross(v).scale(2 / (e.axis.dot(e.axis) + e.real*e.real + 1e-9))
	v = v.add(e.axis.cross(twice)).sub(twice.scale(e.real))
	return Vec{v.X * e.scale.X, v.Y * e.scale.Y, v.Z * e.scale.Z}
}

// harmonicsAt returns the real spherical harmonics up to degree 3, with the Condon-Shortley phase, for a unit direction.
func harmonicsAt(d Vec) [16]float32 {
	x, y, z := d.X, d.Y, d.Z
	xx, yy, zz := x*x, y*y, z*z
	return [16]float32{
		0.28209479,
		-0.48860251 * y, 0.48860251 * z, -0.48860251 * x,
		1.0925484 * x * y, -1.0925484 * y * z, 0.31539157 * (3*zz - 1), -1.0925484 * x * z, 0.54627422 * (xx - yy),
		-0.59004359 * y * (3*xx - yy), 2.8906114 * x * y * z, -0.45704580 * y * (5*zz - 1), 0.37317633 * z * (5*zz - 3),
		-0.45704580 * x * (5*zz - 1), 1.4453057 * z * (xx - yy), -0.59004359 * x * (xx - 3*yy),
	}
}

// addHarmonics adds to the colours of the first n splats what depends on the line of sight.
//
//kernel:lanes
func addHarmonics(out *ProjectedSplats, xs, ys, zs []float32, rows []uint32, view *View, splats *SplatView, stride, n int) {
	for i := range n {
		basis := harmonicsAt(Vec{xs[i], ys[i], zs[i]}.scale(view.Projection.Perspective).add(splats.Sight).unit())
		var sums [3]float32
		for row := range SplatRows - SplatHarmonics {
			word := rows[i+(SplatHarmonics+row)*stride]
			for k := range 4 {
				sums[(4*row+k)%3] += basis[(4*row+k)/3] * signedBits(word, 8*k, 8)
			}
		}
		unit := math.Float32frombits(rows[i+SplatUnit*stride])
		for channel := range sums {
			out.Color[channel][i] = saturate(out.Color[channel][i] + unit*sums[channel])
		}
	}
}

// selectSplats keeps, of the first n splats, those whose low two bytes of cells span a row or column.
// It drops those bytes, and returns how many it kept.
//
//kernel:lanes
func selectSplats(keptSlots, keptCells, slots, cells []uint32, at int32, n int) int {
	count := 0
	for i := range n {
		if span := int32(cells[i]); span&255 <= at && at <= span>>8&255 {
			keptSlots[count], keptCells[count] = slots[i], cells[i]>>16
			count++
		}
	}
	return count
}

// Cell holds the splats that are blended so far at its samples, row by row.
type Cell struct {
	// Color is weighted by alpha, and Transmittance is the share that shows of what lies behind.
	Color         [3][CellSamples]float32
	Transmittance [CellSamples]float32
	// A splat counts if its depth is above Far and at most Near.
	Far, Near [CellSamples]float32
	// Depth and ID are those of the splat that took Transmittance to a half or less, once it is there.
	Depth [CellSamples]float32
	ID    [CellSamples]uint32
	// Pixels is for compositeCell.
	Pixels [CellSamples]uint32
}

var (
	cellColumn = [CellSamples]float32{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3}
	cellRow    = [CellSamples]float32{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3}
)

// falloff returns the Gaussian where 1 − u² − v² is t.
// It falls to 0 at the cut-off, where the Gaussian is 0.011, and is nowhere further off.
func falloff(t float32) float32 {
	return t * (0.04712 + t*(0.74736+t*(-1.88583+t*2.09135)))
}

// blendSplats blends the splats in some slots, nearest first, behind what a cell holds.
// Its first sample lies at (left, top). It returns the greatest transmittance.
//
//kernel:lanes
func blendSplats(cell *Cell, splats []Splat, slots []uint32, left, top float32, n int) float32 {
	var most float32
	for i := range n {
		x, y, far, near := left+cellColumn[i], top+cellRow[i], cell.Far[i], cell.Near[i]
		red, green, blue, through := cell.Color[0][i], cell.Color[1][i], cell.Color[2][i], cell.Transmittance[i]
		depth, id := cell.Depth[i], cell.ID[i]
		for _, slot := range slots {
			s := &splats[slot]
			u, v := s.UX*x+(s.UY*y+s.U0), s.VY*y+s.V0
			inside := greater(1-u*u-v*v, 0)
			if !vectorized && inside == 0 {
				continue
			}
			var alpha float32
			if s.Depth > far && s.Depth <= near {
				alpha = s.Opacity * falloff(inside)
			}
			if through > 0.5 {
				depth, id = s.Depth, s.ID
			}
			weight := alpha * through
			red, green, blue = red+weight*s.Color.X, green+weight*s.Color.Y, blue+weight*s.Color.Z
			through -= alpha * through
		}
		cell.Color[0][i], cell.Color[1][i], cell.Color[2][i], cell.Transmittance[i] = red, green, blue, through
		cell.Depth[i], cell.ID[i] = depth, id
		most = greater(through, most)
	}
	return most
}

// compositeCell lays a cell's splats over its Pixels. Like the splats, it blends sRGB levels.
//
//kernel:lanes
func compositeCell(cell *Cell, n int) {
	for i := range n {
		under, through := cell.Pixels[i], cell.Transmittance[i]
		word := level(1-through+through*fraction(under>>24)) << 24
		for channel := range cell.Color {
			word |= min(level(cell.Color[channel][i]+through*fraction(under>>(8*channel))), word>>24) << (8 * channel)
		}
		cell.Pixels[i] = word
	}
}
