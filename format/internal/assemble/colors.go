package assemble

import (
	"image/color"
	"slices"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// Unpainted is the colour of what has none, in a mesh whose other parts do.
var Unpainted = color.NRGBA{204, 204, 204, 255}

// Colors collects sRGB colours whose scale the file leaves open: 0 to 1, 255 or 65535.
type Colors struct {
	List []color.NRGBA
	// Full is the value of full brightness. It steps up when a value lies far above it.
	Full float64
}

// Add appends a colour given as red, green and blue, count times.
func (c *Colors) Add(rgb geom.Vec3, count int) {
	if c.Full == 0 {
		c.Full = 1
	}
	if far := 4 * c.Full; (rgb.X > far || rgb.Y > far || rgb.Z > far) && c.Full < 65535 && rgb.Finite() {
		c.widen()
		c.Add(rgb, count)
		return
	}
	rgb = rgb.Scale(1 / c.Full)
	c.List = Pad(c.List, len(c.List)+count, color.NRGBA{source.Byte(rgb.X), source.Byte(rgb.Y), source.Byte(rgb.Z), 255})
}

func (c *Colors) widen() {
	if c.Full < 255 {
		c.Full = 255
	} else {
		c.Full = 65535
	}
	for i, old := range c.List {
		if old != Unpainted {
			c.List[i] = color.NRGBA{old.R >> 7, old.G >> 7, old.B >> 7, 255}
		}
	}
}

// Pad lengthens the list to n with [Unpainted].
func (c *Colors) Pad(n int) { c.List = Pad(c.List, n, Unpainted) }

// Complete returns the list, padded to n unless it is empty.
func (c *Colors) Complete(n int) []color.NRGBA {
	if len(c.List) > 0 {
		c.Pad(n)
	}
	return c.List
}

// Paint gives a mesh that has its vertices' colours, if any, the better of those
// and a colour for each triangle or line, and a white material to show them on. Exporters
// fill the kind that is not in use with one colour, and both with black.
func Paint(m *scene.Mesh, faces []color.NRGBA) {
	if isBlank(m.Colors) {
		m.Colors = nil
	}
	if !isBlank(faces) && isUniform(m.Colors) && (len(m.Colors) == 0 || !isUniform(faces)) {
		var vertices Splitter[color.NRGBA]
		corners := len(m.Indices) / m.Count()
		for i, v := range m.Indices {
			m.Indices[i] = vertices.Vertex(v, faces[i/corners])
		}
		*m = *m.Select(vertices.Sources)
		m.Colors = vertices.Keys
	}
	if len(m.Colors) > 0 && m.Material == nil {
		m.Material = scene.NewMaterial()
		m.Material.Name = "vertex colours"
	}
}

func isUniform(colors []color.NRGBA) bool {
	return !slices.ContainsFunc(colors, func(c color.NRGBA) bool { return c != colors[0] })
}

func isBlank(colors []color.NRGBA) bool {
	return len(colors) == 0 || colors[0].R|colors[0].G|colors[0].B == 0 && isUniform(colors)
}
