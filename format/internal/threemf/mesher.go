package threemf

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"iter"
	"slices"
	"strconv"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

// mesher turns objects into meshes, one for each surface.
type mesher struct {
	palette *palette
	// filamentColors is empty if filaments are not shown.
	filamentColors []color.NRGBA
	built          map[*settings]bool
	// atlases counts the volumes whose paint is finer than their triangles.
	atlases   int
	materials map[materialKey]*scene.Material
}

// materialKey is all that tells materials apart.
type materialKey struct {
	surface
	name  string
	color color.NRGBA
}

func newMesher(a *archive, uses []use) *mesher {
	m := &mesher{palette: newPalette(a), built: map[*settings]bool{}, materials: map[materialKey]*scene.Material{}}
	for _, u := range uses {
		if u.hasFinePaint() {
			m.atlases++
		}
	}
	return m
}

func (u use) hasFinePaint() bool {
	paint := u.object.mesh.paint
	paint = paint[min(int(u.volume.first), len(paint)):min(int(u.volume.last)+1, len(paint))]
	return slices.ContainsFunc(paint, func(n paintNode) bool { return !n.isLeaf() })
}

// meshes returns those of one volume. Their vertex IDs are the file's indices, by which 3MF defines an edge.
func (m *mesher) meshes(u use) (meshes []*scene.Mesh, err error) {
	src, stored := m.palette.archive.src, u.object.mesh
	if len(stored.beams) > 0 && u.volume.first == 0 {
		meshes = append(meshes, &scene.Mesh{Kind: scene.Lines, Positions: stored.positions, Indices: stored.beams})
	}
	whole := stored.volume(u.volume)
	if whole.Count() == 0 {
		return meshes, nil
	}
	if m.built[u.volume] || len(whole.Indices) < len(stored.triangles) { // it is a copy, in another filament or of a part
		if err := src.Unpack(int64(4*len(whole.Indices) + 16*len(whole.Positions))); err != nil {
			return nil, fmt.Errorf("%s: object %d: %w", u.object.model.name, u.object.id, err)
		}
	}
	m.built[u.volume] = true
	appearances := m.appearances(u)
	if len(stored.properties) == 0 && len(stored.paint) == 0 {
		for _, l := range appearances {
			if l.mapping == nil { // all triangles look like the first
				whole.Material = m.material(materialKey{l.surface, l.name, l.corners[0].color})
				return append(meshes, whole), nil
			}
			break
		}
	}
	for _, p := range split(whole, appearances) {
		p.Material = m.material(materialKey{p.surface, p.name, p.takeBaseColor()})
		meshes = append(meshes, &p.Mesh)
	}
	return meshes, src.Context().Err()
}

// appearances yields one for each of a volume's triangles, counted from its first. Each is valid until the next.
func (m *mesher) appearances(u use) iter.Seq2[int, *appearance] {
	paint := m.bakePaint(u)
	return func(yield func(int, *appearance) bool) {
		type choice struct {
			properties
			filament
		}
		var (
			stored      = u.object.mesh
			last        choice
			base, final appearance
			warned      bool
		)
		for triangle := int(u.volume.first); triangle <= int(u.volume.last); triangle++ {
			c := choice{at(stored.properties, triangle), u.filament}
			if root := at(stored.paint, triangle); root.isLeaf() {
				c.filament = cmp.Or(root.filament(), c.filament)
			}
			if c != last {
				var ok bool
				base, ok = m.appearanceOf(u.object, c.properties, c.filament)
				if !ok && !warned {
					u.object.model.warnf("triangle %d of object %d has a colour or texture that is not defined", triangle, u.object.id)
					warned = true
				}
				last = c
			}
			final = base
			if paint != nil && base.colored && base.mapping == nil {
				paint.apply(&final, triangle)
			}
			if !yield(triangle-int(u.volume.first), &final) {
				return
			}
		}
	}
}

// bakePaint returns the atlas of a volume, or nil if it needs none or the textures are past their limit.
func (m *mesher) bakePaint(u use) *atlas {
	if len(m.filamentColors) == 0 || !u.hasFinePaint() {
		return nil
	}
	var colors [maxFilament + 1]color.NRGBA
	for f := range colors {
		colors[f] = cmp.Or(at(m.filamentColors, cmp.Or(f, int(u.filament))-1), assemble.Unpainted)
	}
	a := newAtlas(u.object.mesh, u.volume, paintTexels/m.atlases)
	paintRow := func(canvas *image.NRGBA, y int) { a.paintRow(canvas, y, u.object.mesh, &colors) }
	a.mapping = &scene.Map{Texture: m.palette.archive.src.PaintTexture("paint", a.size, paintRow), WrapU: scene.Clamp, WrapV: scene.Clamp}
	if a.mapping.Texture == nil {
		return nil
	}
	return a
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
		material.Name, material.BaseColor, material.BaseColorMap = f.name, srgb.DecodeColor(f.color), f.mapping
		m.materials[f] = material
	}
	return m.materials[f]
}
