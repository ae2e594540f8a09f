// Package solid finds out whether triangles enclose a solid, what is wrong with them if not, and its volume.
//
// Each shape is inspected once, however many objects show it: half-edges give its faulty edges and
// its shells, and shells make up bodies. Open objects that close each other are then sewn together.
// The material is the union of the bodies, less cavities and negative objects.
package solid

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/parallel"
)

// Piece is one mesh of a shape. It has at least one face.
type Piece struct {
	mesh.Triangles
	// Posed, which all pieces of a shape have or none, is where the vertices are now.
	// Positions, which no skinning has rounded apart, still say which are one.
	Posed []geom.Vec3f
	// IDs, if all pieces of a shape have them, say which vertices are one in place of Positions.
	IDs []uint32
}

// Shape is meshes that are judged together. Objects share one by its address.
type Shape struct{ Pieces []Piece }

// Object is a shape at a place in the world.
type Object struct {
	Shape *Shape
	World geom.Matrix
	// Part is the number under which the object is reported.
	Part int
	// Support objects count only for their area.
	Support bool
	// A Negative object is subtracted from the objects whose index is from Cuts[0] up to Cuts[1].
	Negative bool
	Cuts     [2]int
}

// Kind is a kind of thing that inspection counts.
type Kind uint8

// The kinds. The edges come first.
const (
	OpenEdge Kind = iota
	NonManifoldEdge
	FlippedEdge
	FlippedFace
	DegenerateFace
	InsideOutShell
	Shell
	kinds
)

// Tally is what inspection finds in a part, or in all.
type Tally struct {
	Area   float64
	Counts [kinds]int
	// Volume is nil if the faces enclose none.
	Volume *Volume
}

// ErrTooComplex is wrapped by the errors that say which measure could not be found in reasonable time or memory.
var ErrTooComplex = errors.New("too complex")

// Model is objects after inspection. Its methods use the context that made it.
type Model struct {
	ctx     context.Context
	objects []Object
	// placed has an entry for each object that is no support, but only one for objects that are sewn together.
	placed []*placed
	areas  []float64
	// unsewn says why objects were not joined, or is nil.
	unsewn error
}

// placed is a surface in the world.
type placed struct {
	*surface
	Object
	// index is the object's own, and worldBox bounds it.
	index    int
	worldBox geom.Box
	// parts is nil, or holds the part of each piece of a surface that was sewn.
	parts []int
	// cutters are the negative objects that may take something away.
	cutters []*placed
	// net is the volume less the cutters, once it is known.
	net *Volume
}

// Inspect works out the topology of objects. Its only error is the context's.
func Inspect(ctx context.Context, objects []Object) (*Model, error) {
	numbers := map[*Shape]int{}
	var shapes []*Shape
	for _, o := range objects {
		if _, known := numbers[o.Shape]; !known {
			numbers[o.Shape] = len(shapes)
			shapes = append(shapes, o.Shape)
		}
	}
	surfaces := make([]*surface, len(shapes))
	if err := each(ctx, len(shapes), func(i int) { surfaces[i] = newSurface(ctx, shapes[i], len(shapes)) }); err != nil {
		return nil, err
	}
	m := &Model{ctx: ctx, objects: objects, placed: make([]*placed, len(objects)), areas: make([]float64, len(objects))}
	err := each(ctx, len(objects), func(i int) {
		s := surfaces[numbers[objects[i].Shape]]
		m.placed[i], m.areas[i] = place(s, objects[i], i), s.areaAfter(objects[i].World)
	})
	if err != nil {
		return nil, err
	}
	m.placed = slices.DeleteFunc(m.placed, func(p *placed) bool { return p.Support })
	m.sew()
	m.joinCavities()
	m.findCutters()
	return m, ctx.Err()
}

func place(s *surface, o Object, index int) *placed {
	return &placed{surface: s, Object: o, index: index, worldBox: s.box.Transformed(o.World)}
}

// each is parallel.Each for tasks of any size, which stops when ctx ends.
func each(ctx context.Context, n int, do func(i int)) error {
	parallel.Spans(n, n/1024+1, func(from, to int) {
		for i := from; i < to && ctx.Err() == nil; i++ {
			do(i)
		}
	})
	return ctx.Err()
}

func (m *Model) findCutters() {
	for _, negative := range m.placed {
		if !negative.Negative {
			continue
		}
		first, _ := slices.BinarySearchFunc(m.placed, negative.Cuts[0], func(p *placed, index int) int { return p.index - index })
		for _, p := range m.placed[first:] {
			if p.index >= negative.Cuts[1] {
				break
			}
			if !p.Negative && overlap(inset(p.worldBox), negative.worldBox) {
				p.cutters = append(p.cutters, negative)
			}
		}
	}
}

// partOf returns the part that a half-edge belongs to.
func (p *placed) partOf(half uint32) int {
	if p.parts == nil {
		return p.Part
	}
	return p.parts[p.piece(half)]
}

// Faults returns the number of faulty edges.
func (m *Model) Faults() (count int) {
	for _, p := range m.placed {
		for kind := range FlippedEdge + 1 {
			count += len(p.found[kind])
		}
	}
	return count
}

// EachFault calls do for each faulty edge, with its ends in the world.
func (m *Model) EachFault(do func(kind Kind, part int, from, to geom.Vec3)) {
	for _, p := range m.placed {
		if m.ctx.Err() != nil {
			return
		}
		for kind := range FlippedEdge + 1 {
			for _, half := range p.found[kind] {
				from, to := p.Positions[p.Indices[half]], p.Positions[p.Indices[mesh.Next(half)]]
				do(kind, p.partOf(half), p.World.Point(from.Wide()), p.World.Point(to.Wide()))
			}
		}
	}
}

// Measure returns the tally of the whole and of each part, which are numbered below count. A part that is closed
// only together with others has no volume. An error that wraps ErrTooComplex comes with all that could be found.
func (m *Model) Measure(count int) (whole Tally, parts []Tally, err error) {
	parts = make([]Tally, count)
	members, shared := make([][]*placed, count), make([]bool, count)
	for i, o := range m.objects {
		if !o.Negative {
			parts[o.Part].Area += m.areas[i]
			whole.Area += m.areas[i]
		}
	}
	for _, p := range m.placed {
		for kind, halves := range p.found {
			if p.Negative && Kind(kind) > FlippedFace {
				break
			}
			whole.Counts[kind] += len(halves)
			if p.parts == nil {
				parts[p.Part].Counts[kind] += len(halves)
				continue
			}
			for _, half := range halves {
				parts[p.partOf(half)].Counts[kind]++
			}
		}
		members[p.Part] = append(members[p.Part], p)
		if slices.ContainsFunc(p.parts, func(part int) bool { return part != p.Part }) {
			for _, part := range p.parts {
				shared[part] = true
			}
		}
	}
	errs := make([]error, count+1)
	stopped := each(m.ctx, count, func(i int) {
		if !shared[i] {
			parts[i].Volume, errs[i] = m.volumeOf(members[i])
		}
	})
	if len(m.placed) > 0 && len(members[m.placed[0].Part]) == len(m.placed) && !shared[m.placed[0].Part] {
		whole.Volume = parts[m.placed[0].Part].Volume
	} else {
		whole.Volume, errs[count] = m.volumeOf(m.placed)
	}
	return whole, parts, cmp.Or(stopped, m.ctx.Err(), m.unsewn, cmp.Or(errs...))
}
