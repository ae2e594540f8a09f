package rasterizer

import (
	"image/color"

	"example.com/termrast/geom"
	"example.com/termrast/rasterizer/internal/kernel"
)

// defaultLights is the light rig, which follows the camera: a key light above and to
// the left, a fill from the right, and a rim light behind.
var defaultLights = kernel.Lights{
	Key:     kernel.DirectionalLight{Direction: vec(geom.V(-0.46, 0.62, 0.64).Unit()), Intensity: 0.85},
	Fill:    kernel.DirectionalLight{Direction: vec(geom.V(0.8, -0.05, 0.6).Unit()), Intensity: 0.22},
	Rim:     kernel.DirectionalLight{Direction: vec(geom.V(0.55, 0.45, -0.7).Unit()), Intensity: 0.4},
	Ambient: 0.14, Sky: 0.06, Environment: 1,
}

// The colours that no file chooses.
var (
	inkOnDark  = color.NRGBA{0xa8, 0xdc, 0xff, 255}
	inkOnLight = color.NRGBA{0x12, 0x3a, 0x66, 255}
	edgeColor  = color.NRGBA{0x12, 0x16, 0x1e, 220}
	capColor   = color.NRGBA{0xf0, 0x7a, 0x3c, 255}
	// heightRamp colours points from the lowest to the highest.
	heightRamp = [...]color.NRGBA{{0x4a, 0x5c, 0xd8, 255}, {0x2a, 0xa8, 0xd0, 255}, {0x48, 0xc8, 0x80, 255}, {0xe8, 0xcc, 0x48, 255}, {0xf0, 0x70, 0x48, 255}}
)

func vec(v geom.Vec3) kernel.Vec {
	return kernel.Vec{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}

func basis(m geom.Matrix) kernel.Basis {
	return kernel.Basis{X: vec(m.Row(0)), Y: vec(m.Row(1)), Z: vec(m.Row(2))}
}
