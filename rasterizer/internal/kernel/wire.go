package kernel

// WireStyle draws wires.
type WireStyle struct {
	Ink uint32
	// Key is the direction of the light.
	Key Vec
	// HalfWidth is in samples.
	HalfWidth float32
	// Shade is 1 where ink brightens the backdrop, and −1 where it darkens it.
	Shade float32
}

// wireframe inks the first n samples by their nearness to an edge. edges holds what EdgeDistances found.
//
// Where triangles are too small for wires to stand apart, full ink would fill
// the shape. There it thins with the slant and the lighting, which keeps the form.
//
//kernel:lanes
func wireframe(b *Blocks, normals *[3]Row, edges *[4]Row, style *WireStyle, n int) {
	for i := range n {
		normal := normalAt(normals, i).unit()
		distance := lesser(edges[0][i], lesser(edges[1][i], edges[2][i]))
		cover := saturate(style.HalfWidth + 0.5 - distance)
		slant := 1 - saturate(normal.Z)
		lit := saturate(0.5 + style.Shade*(normal.dot(style.Key)-0.6))
		haze := 0.07 + 0.45*lit*lit + 1.1*slant*slant
		apart := ease((edges[3][i]/style.HalfWidth - 1) * 0.25)
		b.put(i, Blend(b.Color[i], style.Ink, uint32(int32(256*saturate(cover*mix(haze, 0.7+0.3*lit, apart))))))
	}
}
