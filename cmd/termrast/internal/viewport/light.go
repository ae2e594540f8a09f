package viewport

import (
	"image/color"
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
)

// Light is where the key light is, in degrees from the eye: to the right, and then up.
type Light struct{ Azimuth, Elevation float64 }

// lights returns the lights that the settings ask for, or nil for the default ones.
func (vp *Viewport) lights() *rasterizer.Lights {
	key := vp.Settings.Light
	if key == nil {
		return nil
	}
	right, ahead := math.Sincos(key.Azimuth * math.Pi / 180)
	up, level := math.Sincos(key.Elevation * math.Pi / 180)
	vp.ownLights = rasterizer.StudioLights()
	vp.ownLights.Key.Direction = geom.V(right*level, up, ahead*level)
	if right > 0 {
		// The other lights stay across from the key.
		vp.ownLights.Fill.Direction.X *= -1
		vp.ownLights.Rim.Direction.X *= -1
	}
	return &vp.ownLights
}

// ground returns what the model stands on, if the settings ask for it.
func (vp *Viewport) ground() rasterizer.Ground {
	if !vp.Settings.Ground {
		return rasterizer.Ground{}
	}
	ground := rasterizer.Ground{Under: vp.Subject(), Up: vp.Up().Vec()}
	// A shadow needs a lit floor to show on a dark backdrop, and also where pixels are only opaque or clear,
	// as in a GIF or on a terminal whose colour is not known.
	switch background := vp.Settings.Background; {
	case vp.backdrop() == dark:
		lighter := func(level uint8) uint8 { return level + (255-level)/4 }
		ground.Floor = color.NRGBA{lighter(background.R), lighter(background.G), lighter(background.B), 255}
	case background.A != 0:
	case vp.backdrop() == light || vp.NoAlpha:
		ground.Floor = color.NRGBA{244, 244, 244, 255}
	}
	return ground
}
