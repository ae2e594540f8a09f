package assemble

import (
	"math"
	"math/bits"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// GuessUp returns the up axis for a format that states none: z for a point
// cloud that is plainly flat along z, as surveys and floor scans are, and otherwise y.
//
// A cloud is flat if it is a tenth as thick as it is wide, or a third if it also covers
// half of its footprint. A standing figure is as thin as that, but covers less.
func GuessUp(meshes ...*scene.Mesh) geom.Axis {
	if len(meshes) != 1 || meshes[0].Kind != scene.Points {
		return geom.Y
	}
	points := samplePoints(meshes[0].Positions)
	if len(points) == 0 {
		return geom.Y
	}
	left, width := extent(points, geom.X)
	near, depth := extent(points, geom.Y)
	_, height := extent(points, geom.Z)
	var covered uint64 // an 8×8 grid
	for _, p := range points {
		if x, y := (p.X-left)/width, (p.Y-near)/depth; x >= 0 && x < 1 && y >= 0 && y < 1 {
			covered |= 1 << (8*int(8*y) + int(8*x))
		}
	}
	if side := min(width, depth); 10*height < side || 3*height < side && bits.OnesCount64(covered) >= 32 {
		return geom.Z
	}
	return geom.Y
}

// samplePoints returns some finite points. Steps of the golden ratio do not fall in with the rows of a scan.
func samplePoints(positions []geom.Vec3f) (points []geom.Vec3) {
	const samples = 1024
	for i := range min(len(positions), samples) {
		if len(positions) > samples {
			_, share := math.Modf(float64(i) * math.Phi)
			i = int(share * float64(len(positions)))
		}
		if positions[i].Finite() {
			points = append(points, positions[i].Wide())
		}
	}
	return points
}

// extent returns the range of the points along an axis, without 2% at each end, which may be strays.
func extent(points []geom.Vec3, axis geom.Axis) (low, length float64) {
	values := make([]float64, len(points))
	for i, p := range points {
		values[i] = p.Dot(axis.Vec())
	}
	slices.Sort(values)
	strays := len(values) / 50
	return values[strays], values[len(values)-1-strays] - values[strays]
}
