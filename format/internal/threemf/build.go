package threemf

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/scene"
)

// instanced is a mesh object as the build uses it, with all its places.
type instanced struct {
	use
	name string
	// origin takes the mesh's positions back to where the file has them.
	origin geom.Matrix
	places []geom.Matrix
}

// use is an object, with the filament that it takes where it names none.
type use struct {
	object   *object
	filament filament
}

// extent is what an object amounts to with all its components.
type extent struct {
	// placements counts the objects at every level. Both counts are float64 so that no sum overflows.
	placements, triangles float64
	// depth is 0 while the object's components are being measured.
	depth int
}

// assembler follows the build down to the meshes.
type assembler struct {
	root    *model
	parts   map[string]*model
	project *project
	extents map[*object]extent
	shapes  []*instanced
	byUse   map[use]*instanced
}

func buildNodes(a *archive, root *model, parts map[string]*model, project *project) (nodes []scene.Node, err error) {
	as := &assembler{root: root, parts: parts, project: project, extents: map[*object]extent{}, byUse: map[use]*instanced{}}
	build := &object{model: root, id: none, components: root.build}
	if len(build.components) == 0 {
		build.components = root.unusedObjects()
	}
	whole, err := as.measure(build, 0)
	if err != nil {
		return nil, err
	}
	if err := a.src.Unpack(int64(whole.placements) * source.InstanceBytes); err != nil {
		return nil, fmt.Errorf("%s: the build has %.0f instances: %w", root.name, whole.placements, err)
	}
	as.place(use{build, 1}, "", geom.Identity())
	m := mesher{palette: newPalette(a), built: map[*mesh]bool{}, materials: map[materialKey]*scene.Material{}}
	if as.usesSeveralFilaments() { // one filament tells what was in the printer, and nothing about the model
		m.filamentColors = project.colors
	}
	for _, s := range as.shapes {
		meshes, err := m.meshes(s.use, as.settingsOf(s.object).runs)
		if err != nil {
			return nil, err
		}
		node := scene.Node{Name: s.name, Parent: scene.Root, Transform: s.places[0], Meshes: meshes}
		if len(s.places) > 1 {
			node.Transform, node.Copies = geom.Identity(), s.places
		}
		if len(meshes) > 0 {
			nodes = append(nodes, node)
		}
	}
	return nodes, nil
}

// unusedObjects stands in for a build without items.
func (m *model) unusedObjects() (items []reference) {
	used := map[int32]bool{}
	for _, o := range m.ordered {
		for _, c := range o.components {
			used[c.id] = used[c.id] || c.part == m.key
		}
	}
	for _, o := range m.ordered {
		if !used[o.id] {
			m.warnf("the build is empty, so all objects are shown")
			items = append(items, reference{m.key, o.id, geom.Identity()})
		}
	}
	return items
}

// measure checks all that o refers to, and holds it to the limits before anything multiplies.
func (as *assembler) measure(o *object, level int) (extent, error) {
	fail := func(format string, args ...any) (extent, error) {
		owner := fmt.Sprintf("object %d", o.id)
		if o.id == none {
			owner = "the build"
		}
		return extent{}, fmt.Errorf("%s: %s %w", o.model.name, owner, fmt.Errorf(format, args...))
	}
	e, seen := as.extents[o]
	switch {
	case seen && e.depth == 0:
		return fail("contains itself: its components form a cycle")
	case level+e.depth > scene.MaxNodeDepth:
		return fail("is %w of %d nested components", scene.ErrLimit, scene.MaxNodeDepth)
	case seen:
		return e, nil
	}
	as.extents[o], e.depth = extent{}, 1
	if o.mesh != nil {
		e.triangles = float64(len(o.mesh.triangles)/3 + len(o.mesh.beams)/2)
	}
	for _, c := range o.components {
		child := as.parts[c.part].objects[c.id]
		if child == nil {
			return fail("uses object %d, which %s does not define", c.id, as.parts[c.part].name)
		}
		inner, err := as.measure(child, level+1)
		if err != nil {
			return e, err
		}
		e = extent{e.placements + 1 + inner.placements, e.triangles + inner.triangles, max(e.depth, 1+inner.depth)}
	}
	switch {
	case e.placements > scene.MaxInstances:
		return fail("has components that multiply %w of %d instances", scene.ErrLimit, scene.MaxInstances)
	case e.triangles > scene.MaxTriangles:
		return fail("has components that multiply %w of %d triangles", scene.ErrLimit, scene.MaxTriangles)
	}
	as.extents[o] = e
	return e, nil
}

var noSettings settings

func (as *assembler) settingsOf(o *object) *settings {
	if set := as.project.objects[o.id]; set != nil && o.model == as.root {
		return set
	}
	return &noSettings
}

func (as *assembler) place(u use, name string, transform geom.Matrix) {
	o, set := u.object, as.settingsOf(u.object)
	u.filament, name = cmp.Or(set.filament, u.filament), cmp.Or(set.name, o.name, name)
	if own := cmp.Or(set.byID[o.id], &noSettings); o.mesh != nil && !o.isHelper && !own.isHelper {
		as.addPlace(use{o, cmp.Or(own.filament, u.filament)}, name, transform)
	}
	for i, c := range o.components {
		if part := cmp.Or(set.part(i, c.id), &noSettings); !part.isHelper {
			child := use{as.parts[c.part].objects[c.id], cmp.Or(part.filament, u.filament)}
			as.place(child, cmp.Or(part.name, name), transform.Mul(c.transform))
		}
	}
}

func (as *assembler) addPlace(u use, name string, transform geom.Matrix) {
	if int(u.filament) > len(as.project.colors) { // slicers fall back on the first
		u.filament = 1
	}
	s := as.byUse[u]
	if s == nil {
		s = &instanced{use: u, name: name, origin: u.object.mesh.origin.Transform()}
		as.byUse[u], as.shapes = s, append(as.shapes, s)
	}
	s.places = append(grow.By(s.places, 1), transform.Mul(s.origin))
}

func (as *assembler) usesSeveralFilaments() bool {
	for _, s := range as.shapes {
		differs := func(f filament) bool { return f != 0 && f != as.shapes[0].filament }
		runDiffers := func(run *settings) bool { return !run.isHelper && differs(run.filament) }
		if differs(s.filament) || slices.ContainsFunc(s.object.mesh.paint, differs) || slices.ContainsFunc(as.settingsOf(s.object).runs, runDiffers) {
			return true
		}
	}
	return false
}
