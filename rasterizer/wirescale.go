package rasterizer

import (
	"math"
	"slices"

	"example.com/termrast/scene"
)

// depthOctave returns the power of two by which things at a depth look larger than at the camera's target.
// It is 1 over a range that holds all of a model that the camera frames and turns about.
func depthOctave(f *frame, depth float32) float64 {
	scale := min(float64(f.terms.Perspective*depth+f.terms.Ortho), 1<<10)
	if scale < 1 {
		scale = min(max(1.5*scale, 0x1p-20), 1)
	}
	return math.Float64frombits(math.Float64bits(scale) &^ (1<<52 - 1))
}

// instanceScale relates the lengths in an instance's undeformed mesh to the picture.
type instanceScale struct {
	instance *scene.Instance
	// pixelLength is the length that a pixel spans at the camera's target. axisScales
	// corrects it for each axis, where the instance is stretched more along some.
	pixelLength float64
	axisScales  [3]float64
	// pixels is the length of its diagonal there.
	pixels float64
}

func (s *instanceScale) set(f *frame, in *instance) {
	s.instance = in.source
	perUnit := f.samplesAcross(in.size, 1) / float64(f.grid.samples)
	s.pixelLength, s.pixels = 1/(perUnit*deformedScale(in)), perUnit*in.mesh.bounds.Size().Len()
	for axis := range s.axisScales {
		s.axisScales[axis] = in.size / f.scale / in.source.World.Column(axis).Len()
	}
}

// deformedScale returns how much a skin scales its mesh, as one that is bound in other units does.
// It is the median over a few edges, to an eighth of an octave, which bending does not change.
func deformedScale(in *instance) float64 {
	if !in.source.Deformed {
		return 1
	}
	var ratios [15]float64
	mesh, posed := in.mesh.source, in.source.Positions
	for i := range ratios {
		ends := mesh.Indices[mesh.Count()*i/len(ratios)*3:]
		ratios[i] = posed[ends[0]].Sub(posed[ends[1]]).Len() / mesh.Positions[ends[0]].Sub(mesh.Positions[ends[1]]).Len()
	}
	slices.Sort(ratios[:])
	if median := ratios[len(ratios)/2]; median > 0 && median < math.MaxFloat32 {
		return math.Exp2(math.Round(8*math.Log2(median)) / 8)
	}
	return 1
}
