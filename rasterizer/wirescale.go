package rasterizer

import (
	"math"
	"slices"

	"example.com/termrast/internal/kernel"
	"example.com/termrast/rasterizer/internal/wireframe"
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

// wireScale says which of an instance's wires show at one octave of depth. Lengths are those of the undeformed mesh.
type wireScale struct {
	instance *scene.Instance
	octave   float64
	// pixelLength is the length that a pixel spans at the camera's target.
	pixelLength float64
	// clearance is what an edge needs to be drawn, and least the same as a rank.
	clearance float32
	least     wireframe.Length
	// contours is whether the instance is large enough for any, and slicings places their planes.
	contours bool
	slicings [3]kernel.Slicing

	// wires holds the ranked edges of group's clusters.
	group *group
	wires []clusterWires
}

func (s *wireScale) set(f *frame, in *instance, octave float64) {
	perUnit := f.samplesAcross(in.size, 1) / float64(f.grid.samples)
	if s.instance != in.source {
		s.instance, s.pixelLength = in.source, 1/(perUnit*deformedScale(in))
	}
	s.octave, s.clearance = octave, float32(f.wires.clearance*s.pixelLength/octave)
	s.least = wireframe.LengthOf(s.clearance)
	s.contours = perUnit*in.mesh.bounds.Size().Len()*octave > f.wires.spacing
	if s.contours {
		s.slicings = contourPlanes(f, in, roundSpacing(f.wires.spacing*s.pixelLength)/octave)
	}
}

// unranked stands for a cluster whose edges are not ready.
var unranked clusterWires

// wiresOf sets the scale for a cluster, and returns the cluster's edges.
func (s *wireScale) wiresOf(t *tile, v *clusterRef) *clusterWires {
	f, in := t.frame, v.instance
	if octave := depthOctave(f, v.bounds.depth); s.instance != in.source || s.octave != octave {
		t.wires.tinted = t.wires.tinted || f.tints(in)
		s.set(f, in, octave)
	}
	if !f.wires.ranked {
		return &unranked
	}
	if s.group != v.group {
		s.group, s.wires = v.group, in.mesh.edges.wires[&v.group.clusters[0]]
	}
	return &s.wires[v.index]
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
