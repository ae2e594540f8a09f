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

// use is a volume of a mesh object, with the filament that it takes where its paint names none.
type use struct {
	object   *object
	volume   *settings
	filament filament
}

// placement is an object in its place, with what it takes from those that hold it.
type placement struct {
	*object
	name      string
	role      role
	filament  filament
	parent    int
	transform geom.Matrix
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
	volumes map[*object][]*settings

	nodes []scene.Node
	// uses lists each once, and holders has the nodes that are to get its meshes.
	uses    []use
	holders map[use][]int
}

func buildScene(a *archive, root *model, parts map[string]*model, project *project) (*scene.Scene, error) {
	as := &assembler{
		root: root, parts: parts, project: project,
		extents: map[*object]extent{}, volumes: map[*object][]*settings{}, holders: map[use][]int{},
	}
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
	plates, err := project.platesOf(a.src, as.placeItems(build.components))
	if err != nil {
		return nil, err
	}
	m := newMesher(a, as.uses)
	if as.usesSeveralFilaments() { // one filament tells what was in the printer, and nothing about the model
		m.filamentColors = project.colors
	}
	for _, u := range as.uses {
		meshes, err := m.meshes(u)
		if err != nil {
			return nil, err
		}
		for _, node := range as.holders[u] {
			as.nodes[node].Meshes = meshes
		}
	}
	return &scene.Scene{Nodes: as.nodes, Plates: plates, Up: geom.Z, Unit: root.unit}, nil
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
			items = append(items, reference{part: m.key, id: o.id, transform: geom.Identity()})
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
		as.volumes[o] = as.settingsOf(o).volumes(int32(len(o.mesh.triangles) / 3))
		e.placements = float64(max(len(as.volumes[o])-1, 0))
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

// placeItems returns the node of each item that is printed.
func (as *assembler) placeItems(items []reference) map[instance]int {
	anyPrinted := slices.ContainsFunc(items, func(item reference) bool { return !item.unprintable })
	if !anyPrinted && len(items) > 0 {
		as.root.warnf("every object is marked as not printable, so all are shown")
	}
	nodes, counts := map[instance]int{}, map[int32]int32{}
	for _, item := range items {
		first := len(as.nodes)
		if !item.unprintable || !anyPrinted {
			as.place(placement{object: as.parts[item.part].objects[item.id], filament: 1, parent: scene.Root, transform: item.transform})
		}
		if len(as.nodes) > first {
			nodes[instance{item.id, counts[item.id]}] = first
		}
		counts[item.id]++
	}
	return nodes
}

// place adds the nodes of an object. One that has a single component or volume shares its node with
// that, unless it is negative: a negative part cuts its parent, and must not reach other objects.
func (as *assembler) place(p placement) {
	set := as.settingsOf(p.object)
	own := cmp.Or(set.byID[p.id], &noSettings)
	p.name, p.filament = cmp.Or(p.name, set.name, p.object.name), cmp.Or(own.filament, set.filament, p.filament)
	p.role = cmp.Or(p.role, own.role, p.object.role)
	if p.role == modifier || as.extents[p.object].triangles == 0 {
		return
	}
	var components []placement
	for i, c := range p.components {
		if part := cmp.Or(set.part(i, c.id), &noSettings); part.role != modifier {
			child := as.parts[c.part].objects[c.id]
			components = append(components, placement{child, part.name, part.role, part.filament, p.parent, c.transform})
		}
	}
	volumes := as.volumes[p.object]
	count := len(volumes) + len(components)
	if count > 1 || at(components, 0).role == negative || len(volumes) > 0 && volumes[0].role == negative {
		p.parent = as.addNode(cmp.Or(p.name, p.label()), printed, p.parent, p.transform)
		p.name, p.transform = "", geom.Identity()
	}
	for i, v := range volumes {
		name := cmp.Or(p.name, v.name, p.label())
		if count > 1 {
			name = cmp.Or(v.name, fmt.Sprint("Volume ", i+1))
		}
		node := as.addNode(name, cmp.Or(p.role, v.role), p.parent, p.transform.Mul(p.mesh.origin.Transform()))
		as.hold(use{p.object, v, cmp.Or(v.filament, p.filament)}, node)
	}
	for _, c := range components {
		c.name, c.role, c.filament = cmp.Or(p.name, c.name), cmp.Or(p.role, c.role), cmp.Or(c.filament, p.filament)
		c.parent, c.transform = p.parent, p.transform.Mul(c.transform)
		as.place(c)
	}
}

// label stands in for a name.
func (o *object) label() string { return fmt.Sprint("Object ", o.id) }

func (as *assembler) addNode(name string, r role, parent int, transform geom.Matrix) int {
	as.nodes = append(grow.By(as.nodes, 1), scene.Node{Name: name, Role: scene.Role(r), Parent: parent, Transform: transform})
	return len(as.nodes) - 1
}

func (as *assembler) hold(u use, node int) {
	if int(u.filament) > len(as.project.colors) { // slicers fall back on the first
		u.filament = 1
	}
	if as.holders[u] == nil {
		as.uses = append(as.uses, u)
	}
	as.holders[u] = append(as.holders[u], node)
}

func (as *assembler) usesSeveralFilaments() bool {
	var first filament
	differs := func(f filament) bool {
		first = cmp.Or(first, f)
		return f != 0 && f != first
	}
	leafDiffers := func(n paintNode) bool { return n.isLeaf() && differs(n.filament()) }
	searched := map[*mesh]bool{}
	for _, u := range as.uses {
		if as.nodes[as.holders[u][0]].Role == scene.Negative {
			continue
		}
		m := u.object.mesh
		if differs(u.filament) || !searched[m] && (slices.ContainsFunc(m.paint, leafDiffers) || slices.ContainsFunc(m.trees, leafDiffers)) {
			return true
		}
		searched[m] = true
	}
	return false
}
