package rasterizer

import (
	"image/color"

	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/pixel"
)

// The colours of plain wires on a grey surface. Features and silhouettes take the frame's ink.
var (
	wireOnDark  = color.NRGBA{0x48, 0xb0, 0xff, 255}
	wireOnLight = color.NRGBA{0x1c, 0x64, 0xb8, 255}
)

// wireColors holds the colours of plain wires, and of features and silhouettes.
type wireColors struct{ plain, strong uint32 }

// hueShare returns how much of a colour its wires take, out of 256. A grey has none to give.
func hueShare(c color.NRGBA) uint32 {
	high, low := int(max(c.R, c.G, c.B, 1)), int(min(c.R, c.G, c.B))
	return uint32(min(max(900*(high-low)/high-225, 0), 220))
}

// tints reports whether an instance's wires may have a hue of their own.
func (f *frame) tints(in *instance) bool {
	m := in.mesh.material
	return in.recolored() || f.opt.Ink.A == 0 && (m.colored || hueShare(srgbOf(m.base.Color)) > 0)
}

// wireColors returns the colours at a vertex: the surface's hue, at a brightness that suits the backdrop, or else the ink's.
func (f *frame) wireColors(v *clusterRef, vertex uint8) wireColors {
	ink, paper := pixel.Solid(f.ink), f.wires.palette.Dim
	own := v.instance.source.Color
	switch {
	case f.opt.Ink.A != 0 && v.instance.recolored():
		return wireColors{pixel.Solid(own), pixel.Solid(own)}
	case f.opt.Ink.A != 0:
		return wireColors{ink, ink}
	case !v.instance.recolored():
		own = vertexColor(v, vertex)
	}
	plain, brightest := pixel.Solid(wireOnDark), 255
	if f.opt.LightBackdrop {
		plain, brightest = pixel.Solid(wireOnLight), 176
	}
	share, high := hueShare(own), int(max(own.R, own.G, own.B, 1))
	own.R, own.G, own.B = uint8(int(own.R)*brightest/high), uint8(int(own.G)*brightest/high), uint8(int(own.B)*brightest/high)
	hue := pixel.Solid(own)
	return wireColors{kernel.Blend(plain, hue, share), kernel.Blend(ink, kernel.Blend(hue, paper^0xffffff, 136), share)}
}
