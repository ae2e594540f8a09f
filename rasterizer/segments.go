package rasterizer

import (
	"example.com/termrast/internal/pixel"
	"example.com/termrast/rasterizer/internal/kernel"
)

// drawLines draws a cluster of a mesh of lines.
func (t *tile) drawLines(v clusterRef) {
	s, l := stroke{width: t.frame.lineWidth, color: pixel.Solid(t.frame.ink), shown: 256}, v.instance.mesh.material
	// Lines that are plain white would vanish on a light backdrop.
	inked := !l.colored && (l.plain || t.frame.ink != inkOnDark && l.base.Color == kernel.Vec{X: 1, Y: 1, Z: 1})
	t.project(&v)
	for _, packed := range v.indices() {
		from, to := corner(packed, 0), corner(packed, 1)
		if !inked {
			s.color = kernel.Blend(pixel.Solid(vertexColor(&v, from)), pixel.Solid(vertexColor(&v, to)), 128)
		}
		t.strokeBetween(&s, &v, from, to)
	}
}
