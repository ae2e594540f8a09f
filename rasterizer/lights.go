package rasterizer

import (
	"image/color"

	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
)

// Light is a distant light.
type Light struct {
	// Direction points towards the light. It need not have length 1.
	Direction geom.Vec3
	// Intensity is the brightness that it gives a white matte surface that faces it. At 0 it is off.
	Intensity float64
	// Color is sRGB, and zero means white. Its alpha is ignored.
	Color color.NRGBA
}

// Lights is the lighting of a frame. Start from [StudioLights], or from the zero value, which is darkness.
type Lights struct {
	// Key alone makes highlights and casts shadows.
	Key, Fill, Rim Light
	// Ambient is the brightness of a white surface that no light reaches.
	Ambient float64
	// Sky is added to Ambient where a surface faces the top of the picture, and taken from it where it faces the bottom.
	Sky float64
	// Environment is the brightness of the studio that metals and smooth surfaces mirror.
	Environment float64
	// InWorld fixes the directions in the world, as a sun's is. Otherwise they follow
	// the camera: X is right, Y is up and Z is towards the eye.
	InWorld bool
}

// StudioLights returns the default lights, which follow the camera: a key
// light above and to the left, a fill light from the right, and a rim light behind.
func StudioLights() Lights {
	return Lights{
		Key:     Light{Direction: geom.V(-0.46, 0.62, 0.64), Intensity: 0.85},
		Fill:    Light{Direction: geom.V(0.8, -0.05, 0.6), Intensity: 0.22},
		Rim:     Light{Direction: geom.V(0.55, 0.45, -0.7), Intensity: 0.4},
		Ambient: 0.14, Sky: 0.06, Environment: 1,
	}
}

// frameLights is Lights as the kernels take them, in view space.
type frameLights struct {
	// channels holds the lights for red, green and blue. They are alike unless colored.
	channels [3]kernel.Lights
	colored  bool
	// lean is kernel.NormalTransform.Lean. It would move the shading of a light that is fixed in the world.
	lean float32
}

// lights returns Lights, or the default ones.
func (opt *Options) lights() Lights {
	if opt.Lights == nil {
		return StudioLights()
	}
	return *opt.Lights
}

func (l *frameLights) set(from Lights, view *geom.Matrix) {
	toView := geom.Identity()
	l.lean = 1
	if from.InWorld {
		toView, l.lean = *view, 0
	}
	key, fill, rim := from.Key.channels(&toView), from.Fill.channels(&toView), from.Rim.channels(&toView)
	for c := range l.channels {
		l.channels[c] = kernel.Lights{
			Key: key[c], Fill: fill[c], Rim: rim[c],
			Ambient: float32(from.Ambient), Sky: float32(from.Sky), Environment: float32(from.Environment),
		}
	}
	l.colored = l.channels[0] != l.channels[1] || l.channels[0] != l.channels[2]
}

// channels returns the light's red, green and blue in view space.
func (l *Light) channels(toView *geom.Matrix) (out [3]kernel.DirectionalLight) {
	direction := toView.Direction(l.Direction)
	if !(direction.Len() > 0) {
		return out
	}
	toward := vec(direction.Unit())
	toward.Z = max(toward.Z, -0.9999) // a light straight behind the model has no halfway vector
	tint := kernel.Vec{X: 1, Y: 1, Z: 1}
	if l.Color != (color.NRGBA{}) {
		tint = linearOf(l.Color)
	}
	for c, share := range [...]float32{tint.X, tint.Y, tint.Z} {
		out[c] = kernel.DirectionalLight{Direction: toward, Intensity: float32(l.Intensity) * share}
	}
	return out
}

func vec(v geom.Vec3) kernel.Vec { return kernel.Vec(v.Narrow()) }

func basis(m geom.Matrix) kernel.Basis {
	return kernel.Basis{X: vec(m.Row(0)), Y: vec(m.Row(1)), Z: vec(m.Row(2))}
}
