package scene

import (
	"errors"
	"fmt"
)

// The limits that [Scene.Validate] holds a scene to. Counts are as drawn, with each instance counted.
const (
	// MaxTriangles bounds triangles and lines together.
	MaxTriangles = 200_000_000
	// MaxPoints bounds the points of point clouds.
	MaxPoints = 200_000_000
	// MaxInstances bounds the places at which meshes are drawn.
	MaxInstances = 2_000_000
	// MaxNodeDepth bounds the length of a chain of parents.
	MaxNodeDepth = 4096
	// MaxDeformedVertices bounds the vertices that skins and morph targets move, each of which a Pose copies.
	MaxDeformedVertices = 30_000_000
	// MaxDeformTerms bounds those vertices times their morph targets and sets of joints.
	MaxDeformTerms = 1_000_000_000
	// MaxTransform bounds each number in a transform to the world.
	MaxTransform = 1e30
)

// ErrLimit is wrapped by the errors of a scene that is past a limit.
var ErrLimit = errors.New("past the limit")

// totals counts what a scene draws, in float64 so that no product overflows.
type totals struct{ triangles, points, instances, deformed, terms float64 }

func (t *totals) add(node *Node, weighted bool) {
	copies := float64(max(len(node.Copies), 1))
	for _, m := range node.Meshes {
		t.instances += copies
		if m.Kind == Points {
			t.points += copies * float64(m.Count())
		} else {
			t.triangles += copies * float64(m.Count())
		}
		if node.skins(m) || weighted && len(m.Targets) > 0 {
			t.deformed += copies * float64(len(m.Positions))
			t.terms += float64(max(len(m.Positions), 1)) * float64(len(m.Targets)+len(m.Influences))
		}
	}
}

func (t *totals) check() error {
	for _, total := range [...]struct {
		count, limit float64
		what         string
	}{
		{t.instances, MaxInstances, "instances"},
		{t.triangles, MaxTriangles, "triangles and lines"},
		{t.points, MaxPoints, "points"},
		{t.deformed, MaxDeformedVertices, "skinned or morphed vertices"},
		{t.terms, MaxDeformTerms, "morph offsets and joint sets"},
	} {
		if total.count > total.limit {
			return fmt.Errorf("%w of %.0f %s", ErrLimit, total.limit, total.what)
		}
	}
	return nil
}
