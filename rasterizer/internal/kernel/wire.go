package kernel

// Pen draws wires.
type Pen struct {
	// Color is in linear light.
	Color Vec
	// Key is the direction of the light.
	Key Vec
	// HalfWidth is in samples.
	HalfWidth float32
	// Shade is 1 where ink brightens the backdrop, and −1 where it darkens it.
	Shade float32
}

// wire inks the first n samples by their nearness to an edge. edges holds what EdgeDistances found.
//
// Where triangles are too small for wires to stand apart, full ink would fill
// the shape. There it thins with the slant and the lighting, which keeps the form.
//
//kernel:lanes
func wire(c *Colors, normals *[3]Row, edges *[4]Row, pen *Pen, n int) {
	for i := range n {
		normal := Vec{normals[0][i], normals[1][i], normals[2][i]}.unit()
		distance := lesser(edges[0][i], lesser(edges[1][i], edges[2][i]))
		cover := saturate(pen.HalfWidth + 0.5 - distance)
		slant := 1 - saturate(normal.Z)
		lit := saturate(0.5 + pen.Shade*(normal.dot(pen.Key)-0.6))
		haze := 0.08 + 0.42*lit*lit + 0.9*slant*slant
		apart := ease((edges[3][i]/pen.HalfWidth - 1) * 0.25)
		setColor(c, i, pen.Color)
		c[3][i] = cover * mix(haze, 0.65+0.35*lit, apart)
	}
}
