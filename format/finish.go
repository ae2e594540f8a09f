package format

import (
	"errors"
	"fmt"
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
)

// finish makes what any reader returned fit to draw. Preview is as in [Options].
func finish(src *source.Source, s *scene.Scene, ownShading bool, preview func(*scene.Scene)) error {
	if err := src.Context().Err(); err != nil {
		return err
	}
	meshes := source.Meshes(s)
	var dropped [scene.Points + 1]int
	broken := make([]int, len(meshes))
	parallel.Spans(len(meshes), len(meshes)/64+1, func(from, to int) {
		for i, m := range meshes[from:to] {
			broken[from+i] = m.DropBroken()
			if !ownShading && m.Count() > 0 {
				assemble.Shade(m)
			}
		}
	})
	for i, m := range meshes {
		dropped[m.Kind] += broken[i]
	}
	for kind, noun := range [...]string{scene.Triangles: "triangle", scene.Lines: "line", scene.Points: "point"} {
		if dropped[kind] > 0 {
			src.Warnf("left out %s with coordinates that are not finite", printable.Count(dropped[kind], noun))
		}
	}
	if !slices.ContainsFunc(meshes, func(m *scene.Mesh) bool { return m.Count() > 0 }) {
		if dropped != [len(dropped)]int{} {
			return errors.New("nothing to draw: its coordinates are not finite")
		}
		return source.ErrEmpty
	}
	offerPreview(src, s, preview)
	if err := src.FinishTextures(s); err != nil {
		return err
	}
	return validate(s)
}

// validate names a faulty node as the file does, since its place in the scene means nothing there.
func validate(s *scene.Scene) error {
	for i := range s.Nodes { // a file may scale a node to nothing, and that is not a forgotten transform
		if node := &s.Nodes[i]; node.Transform == (geom.Matrix{}) && node.Rest == nil {
			node.Rest = &scene.Parts{}
		}
	}
	err := s.Validate()
	fault, inNode := errors.AsType[*scene.NodeError](err)
	switch {
	case !inNode:
		return err
	case s.Nodes[fault.Node].Name == "":
		return fault.Err
	}
	return fmt.Errorf("node %s: %w", source.Quote(s.Nodes[fault.Node].Name), fault.Err)
}
