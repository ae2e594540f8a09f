package ply

// PlayCanvas's compressed form packs a Gaussian splat into four words. Their parts are shares of ranges, which a
// "chunk" element holds for each 256 splats. An "sh" element may follow, with a byte for each harmonic.

import (
	"errors"
	"fmt"
	"slices"

	"example.com/termrast/format/internal/splat"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

const chunkSplats = 256

var packedNames = []string{"packed_position", "packed_rotation", "packed_scale", "packed_color"}

func (h *header) isCompressedSplats() bool {
	return slices.ContainsFunc(h.elements, func(e *element) bool { return e.isVertices() && e.find(false, packedNames[0]) >= 0 })
}

// collector keeps all single values of an element, in the types that the header gives them.
type collector struct {
	element
	fields fields
}

func (*collector) prepare(*table) error { return nil }

func (c *collector) merge(t *table) error {
	c.fields.add(t, nil)
	return nil
}

func (c *collector) places(names ...string) (places []int) {
	for _, name := range names {
		places = append(places, c.find(false, name))
	}
	return places
}

// columnsOf returns the values of the properties at these places, or nil if one is missing or of another type.
func columnsOf[T scene.Number](c *collector, places []int) (columns []scene.Array[T]) {
	for _, place := range places {
		i := slices.IndexFunc(c.fields, func(f field) bool { return f.column == place })
		if i < 0 {
			return nil
		}
		values, ok := c.fields[i].store.Values().(scene.Array[T])
		if !ok {
			return nil
		}
		columns = append(columns, values)
	}
	return columns
}

// collect reads the file, and returns the elements of these names. One that is missing has no rows.
func (m *model) collect(names ...string) ([]collector, error) {
	found, offset := make([]collector, len(names)), m.header.size
	for _, e := range m.header.elements {
		err := m.header.checkRoom(m.src, e)
		if err != nil {
			return nil, err
		}
		var c consumer = merger(skipTable)
		if i := slices.Index(names, e.name); i >= 0 {
			found[i] = collector{*e, e.wantFields(false)}
			c = &found[i]
		}
		offset, err = m.readElement(e, offset, func() consumer { return c }, false)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// chunkRanges holds three columns of least values and three of greatest. Without them, the range is from 0 to 1.
type chunkRanges []scene.Array[float32]

func (c *collector) ranges(x, y, z string) chunkRanges {
	return columnsOf[float32](c, c.places("min_"+x, "min_"+y, "min_"+z, "max_"+x, "max_"+y, "max_"+z))
}

func (r chunkRanges) at(chunk int, shares geom.Vec3) geom.Vec3 {
	if r == nil {
		return shares
	}
	lerp := func(k int, share float64) float64 {
		return float64(r[k][chunk])*(1-share) + float64(r[k+3][chunk])*share
	}
	return geom.V(lerp(0, shares.X), lerp(1, shares.Y), lerp(2, shares.Z))
}

// share returns some bits of a word as a number from 0 to 1.
func share(word uint32, shift, bits int) float64 {
	full := uint32(1)<<bits - 1
	return float64(word>>shift&full) / float64(full)
}

func shares111011(word uint32) geom.Vec3 {
	return geom.V(share(word, 21, 11), share(word, 11, 10), share(word, 0, 11))
}

func (m *model) readCompressedSplats() (*scene.Scene, error) {
	found, err := m.collect("vertex", "chunk", "sh")
	if err != nil {
		return nil, err
	}
	var (
		vertices, chunks, rest = &found[0], &found[1], &found[2]
		words                  = columnsOf[uint32](vertices, vertices.places(packedNames...))
		positions, scales      = chunks.ranges("x", "y", "z"), chunks.ranges("scale_x", "scale_y", "scale_z")
		colors                 = chunks.ranges("r", "g", "b")
		places, degree         = rest.harmonicPlaces()
		harmonics              = columnsOf[uint8](rest, places)
	)
	switch {
	case words == nil || positions == nil || scales == nil || len(harmonics) < len(places):
		return nil, errors.New("its splats are compressed, but it lacks some of the properties of that form, or gives them other types")
	case chunks.count*chunkSplats < vertices.count || degree > 0 && rest.count < vertices.count:
		return nil, fmt.Errorf("%d chunks and %d rows of harmonics do not suit %d splats", chunks.count, rest.count, vertices.count)
	}
	mesh, err := splat.New(m.src, vertices.count, degree)
	if err != nil {
		return nil, err
	}
	return splat.Scene(mesh, m.header.splatUp()), splat.FillFrom(m.src, mesh, func(i int, g *scene.Gaussian) geom.Vec3f {
		chunk, rotation, rgba := i/chunkSplats, words[1][i], words[3][i]
		part := func(shift int) float32 { return float32(2*share(rotation, shift, 10) - 1) }
		g.Rotation = splat.FromWXYZ(splat.SmallestThree(int(rotation>>30), part(20), part(10), part(0)))
		scale := scales.at(chunk, shares111011(words[2][i]))
		color := colors.at(chunk, geom.V(share(rgba, 24, 8), share(rgba, 16, 8), share(rgba, 8, 8))).Narrow()
		g.Scale = splat.Scale(scale.X, scale.Y, scale.Z)
		g.Color, g.Opacity = [3]float32{color.X, color.Y, color.Z}, float32(share(rgba, 0, 8))
		for k, column := range harmonics {
			g.Harmonics[k] = (float32(column[i]) - 127.5) / 32
		}
		return positions.at(chunk, shares111011(words[0][i])).Narrow()
	})
}
