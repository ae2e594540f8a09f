package scene

import (
	"hash/maphash"
	"slices"

	"example.com/termrast/internal/mesh"
)

// attribute is one of a mesh's slices that has a value for each vertex or face.
// Validating, selecting and welding treat all of them alike through it.
type attribute interface {
	// size returns what the numbers are called, how many there are, and how many make one value.
	size() (name string, length, width int)
	// keep replaces the slice with a new one: its first values, and then the listed ones.
	keep(first int, listed []uint32)
	// hash mixes the values from one index on into hashes.
	hash(hashes []uint32, from int)
	equal(a, b uint32) bool
}

// attributes lists the slices that are in use on vertices, positions first, or on faces.
// It is the only such list: a new slice in Mesh needs a line here, and nothing else.
// Their keep methods write to Influences, Targets and Fields, so call [Mesh.unshare] first.
func (m *Mesh) attributes(on Domain) (list []attribute) {
	if on == OnFaces {
		list = with(list, "diagonal masks", &m.Diagonals)
	} else {
		list = with(list, "positions", &m.Positions)
		list = with(list, "normals", &m.Normals)
		list = with(list, "tangents", &m.Tangents)
		list = with(list, "colours", &m.Colors)
		list = with(list, "vertex IDs", &m.VertexIDs)
		list = with(list, "splats", &m.Splats)
		if len(m.Harmonics) > 0 && m.HarmonicsEach() > 0 {
			list = append(list, &column[int8]{"harmonics", m.Harmonics, m.HarmonicsEach(), func(kept []int8) { m.Harmonics = kept }})
		}
		for i := range m.UVs {
			list = with(list, "texture coordinates", &m.UVs[i])
		}
		for i := range m.Influences {
			list = with(list, "joint weights", &m.Influences[i])
		}
		for i := range m.Targets {
			list = with(list, "morph positions", &m.Targets[i].Positions)
			list = with(list, "morph normals", &m.Targets[i].Normals)
		}
	}
	for i := range m.Fields {
		if f := &m.Fields[i]; f.On == on {
			list = append(list, f.Values.attribute(f))
		}
	}
	return list
}

// unshare gives m its own lists of attributes, which a copy of the Mesh shares.
func (m *Mesh) unshare() {
	m.Influences, m.Targets, m.Fields = slices.Clone(m.Influences), slices.Clone(m.Targets), slices.Clone(m.Fields)
}

// keep leaves m with its first vertices or faces, followed by copies of the listed ones. It does not touch Indices.
func (m *Mesh) keep(on Domain, first int, listed []uint32) {
	m.unshare()
	for _, a := range m.attributes(on) {
		a.keep(first, listed)
	}
}

// with appends a slice to a list of attributes, unless it is empty.
func with[T comparable](list []attribute, name string, values *[]T) []attribute {
	if len(*values) == 0 {
		return list
	}
	return append(list, &column[T]{name, *values, 1, func(kept []T) { *values = kept }})
}

// column is the attribute for a slice in which width elements make one value.
type column[T comparable] struct {
	name    string
	values  []T
	width   int
	replace func([]T)
}

func (c *column[T]) size() (name string, length, width int) { return c.name, len(c.values), c.width }

func (c *column[T]) value(i uint32) []T { return c.values[int(i)*c.width:][:c.width] }

func (c *column[T]) keep(first int, listed []uint32) {
	if c.width == 1 {
		c.replace(mesh.Extend(c.values, first, listed))
		return
	}
	kept := append(make([]T, 0, (first+len(listed))*c.width), c.values[:first*c.width]...)
	for _, i := range listed {
		kept = append(kept, c.value(i)...)
	}
	c.replace(kept)
}

var attributeSeed = maphash.MakeSeed()

func (c *column[T]) hash(hashes []uint32, from int) {
	for i := range hashes {
		for _, element := range c.value(uint32(from + i)) {
			hashes[i] = hashes[i]*31 + uint32(maphash.Comparable(attributeSeed, element))
		}
	}
}

func (c *column[T]) equal(a, b uint32) bool { return slices.Equal(c.value(a), c.value(b)) }
