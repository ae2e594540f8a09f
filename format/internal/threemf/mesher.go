package threemf

import (
	"cmp"
	"fmt"
	"image/color"
	"iter"
	"slices"
	"strconv"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// mesher turns objects into meshes, one for each surface.
type mesher struct {
	palette *palette
	// filamentColors is empty if filaments are not shown.
	filamentColors []color.NRGBA
	built          map[*mesh]bool
	materials      map[materialKey]*scene.Material
}

// materialKey is all that tells materials apart.
type materialKey struct {
	surface
	name  string
	color color.NRGBA
}

// meshes returns what an object looks like without the helpers among its runs.
func (m *mesher) meshes(u use, runs []*settings) (meshes []*scene.Mesh, err error) {
	stored := u.object.mesh
	if m.built[stored] { // in another filament
		if err := m.palette.archive.src.Unpack(int64(12 * (len(stored.triangles) + len(stored.positions)))); err != nil {
			return nil, fmt.Errorf("%s: object %d: %w", u.object.model.name, u.object.id, err)
		}
	}
	m.built[stored] = true
	if len(stored.beams) > 0 {
		meshes = append(meshes, &scene.Mesh{Kind: scene.Lines, Positions: stored.positions, Indices: stored.beams})
	}
	if len(stored.triangles) == 0 {
		return meshes, nil
	}
	looks := m.appearances(u, runs)
	if len(stored.properties) == 0 && len(stored.paint) == 0 && len(runs) <= 1 && !slices.ContainsFunc(runs, func(run *settings) bool { return run.isHelper }) {
		for _, l := range looks {
			if l.mapping == nil { // all triangles appearance like the first
				return append(meshes, &scene.Mesh{Positions: stored.positions, Indices: stored.triangles, Material: m.material(materialKey{l.surface, l.name, l.corners[0].color})}), nil
			}
			break
		}
	}
	for _, p := range split(stored, looks) {
		p.Material = m.material(materialKey{p.surface, p.name, p.takeBaseColor()})
		meshes = append(meshes, &p.Mesh)
	}
	return meshes, m.palette.archive.src.Context().Err()
}

// appearances yields the triangles that are printed. An appearance is valid until the next.
func (m *mesher) appearances(u use, runs []*settings) iter.Seq2[int, *appearance] {
	return func(yield func(int, *appearance) bool) {
		type choice struct {
			properties
			filament
		}
		var (
			stored, runs = u.object.mesh, runs
			last         choice
			l            appearance
			warned       bool
		)
		for triangle := range len(stored.triangles) / 3 {
			for len(runs) > 0 && int(runs[0].last) < triangle {
				runs = runs[1:]
			}
			run := &noSettings
			if len(runs) > 0 && int(runs[0].first) <= triangle {
				run = runs[0]
			}
			if run.isHelper {
				continue
			}
			if c := (choice{at(stored.properties, triangle), cmp.Or(at(stored.paint, triangle), run.filament, u.filament)}); c != last {
				var ok bool
				l, ok = m.appearanceOf(u.object, c.properties, c.filament)
				if !ok && !warned {
					u.object.model.warnf("triangle %d of object %d has a colour or texture that is not defined", triangle, u.object.id)
					warned = true
				}
				last = c
			}
			if !yield(triangle, &l) {
				return
			}
		}
	}
}

func (m *mesher) appearanceOf(o *object, p properties, f filament) (l appearance, ok bool) {
	if !p.given || p.group == none {
		p.group = o.group
	}
	if !p.given || p.corners[0] == none {
		p.corners = [3]int32{}
		if p.group == o.group {
			p.corners = [3]int32{o.property, o.property, o.property}
		}
	}
	switch {
	case p.group != none:
		return m.palette.appearanceOf(o.model.groups[p.group], p.corners)
	case int(f) <= len(m.filamentColors):
		return solid(filamentName(f), m.filamentColors[f-1]), true
	}
	return l, true
}

func filamentName(f filament) string { return "Filament " + strconv.Itoa(int(f)) }

// material returns nil for a plain surface.
func (m *mesher) material(f materialKey) *scene.Material {
	if f.colored && m.materials[f] == nil {
		material := scene.NewMaterial()
		material.Name, material.BaseColor, material.BaseColorMap = f.name, source.BaseColor(f.color), f.mapping
		m.materials[f] = material
	}
	return m.materials[f]
}
