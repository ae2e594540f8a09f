package scene

import (
	"cmp"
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
	// MaxMorphWeights bounds the morph weights of nodes, counted for each mesh and each channel.
	MaxMorphWeights = 30_000_000
	// MaxTransform bounds each number in a transform to the world.
	MaxTransform = 1e30
)

// ErrLimit is wrapped by the errors of a scene that is past a limit.
var ErrLimit = errors.New("past the limit")

// checkLimits comes before any check that walks through vertices, which would take too long
// in a scene that is past them. It counts in float64 so that no product overflows.
func (s *Scene) checkLimits() error {
	var triangles, points, instances, deformed, terms, weights float64
	for i := range s.Nodes {
		weights += float64(len(s.Nodes[i].Weights)) * float64(max(len(s.Nodes[i].Meshes), 1))
		instances += float64(len(s.Nodes[i].Meshes)) * float64(max(len(s.Nodes[i].Copies), 1))
	}
	for _, animation := range s.Animations {
		for _, c := range animation.Channels {
			if c.Property == Weights {
				weights += float64(len(s.Nodes[c.Node].Weights))
			}
		}
	}
	if err := cmp.Or(within(instances, MaxInstances, "instances"), within(weights, MaxMorphWeights, "morph weights")); err != nil {
		return err
	}
	for i, weighted := range s.weightedNodes() {
		node := &s.Nodes[i]
		copies := float64(max(len(node.Copies), 1))
		for _, m := range node.Meshes {
			switch {
			case m == nil || m.Kind > Points:
				continue
			case m.Kind == Points:
				points += copies * float64(m.Count())
			default:
				triangles += copies * float64(m.Count())
			}
			if node.skins(m) || weighted && len(m.Targets) > 0 {
				deformed += copies * float64(len(m.Positions))
				terms += float64(max(len(m.Positions), 1)) * float64(len(m.Targets)+len(m.Influences))
			}
		}
	}
	return cmp.Or(
		within(triangles, MaxTriangles, "triangles and lines"),
		within(points, MaxPoints, "points"),
		within(deformed, MaxDeformedVertices, "skinned or morphed vertices"),
		within(terms, MaxDeformTerms, "morph offsets and joint sets"),
	)
}

func within(count, limit float64, what string) error {
	if count > limit {
		return fmt.Errorf("%.0f %s are %w of %.0f", count, what, ErrLimit, limit)
	}
	return nil
}
