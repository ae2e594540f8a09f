// Package threemf reads the 3D Manufacturing Format: its core, its materials and
// production extensions, and the projects of PrusaSlicer, Bambu Studio,
// OrcaSlicer and Cura, of which it keeps what gets printed.
package threemf

import (
	"errors"
	"fmt"
	"slices"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// Read reads a 3MF archive. Each item of the build is a top-level node, with its components or volumes below it.
func Read(src *source.Source) (*scene.Scene, error) {
	a, err := openArchive(src)
	if err != nil {
		return nil, err
	}
	root, parts, err := a.readModels()
	if err != nil {
		return nil, err
	}
	project, err := a.readProject()
	if err != nil {
		return nil, err
	}
	s, err := buildScene(a, root, parts, project)
	switch {
	case err != nil:
		return nil, err
	case len(s.Nodes) > 0:
		return s, nil
	case len(a.withExtension(".gcode")) > 0:
		return nil, errors.New("it is a sliced plate, with G-code and no mesh: open the project that it was sliced from")
	}
	return nil, fmt.Errorf("%s: the build has no triangles", root.name)
}

// readModels reads the root model and every part that it leads to, by their keys.
func (a *archive) readModels() (root *model, parts map[string]*model, err error) {
	rootKey, err := a.rootKey()
	if err != nil {
		return nil, nil, err
	}
	parts = map[string]*model{}
	for pending := []string{rootKey}; len(pending) > 0; {
		for _, key := range pending {
			if err := a.reserve(key); err != nil {
				return nil, nil, err
			}
			parts[key] = newModel(a, key)
		}
		failures := make([]error, len(pending))
		parallel.Each(len(pending), func(i int) { failures[i] = a.scan(pending[i], parts[pending[i]].read) })
		var next []string
		for i, key := range pending {
			if failures[i] != nil {
				return nil, nil, failures[i]
			}
			for needed := range parts[key].needs {
				if parts[needed] == nil {
					next = append(next, needed)
				}
			}
		}
		slices.Sort(next)
		pending = slices.Compact(next)
	}
	return parts[rootKey], parts, nil
}
