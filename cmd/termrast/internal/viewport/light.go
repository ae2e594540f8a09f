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
	ground.Cutout = vp.Backdrop&cutout != 0 && vp.Settings.Background.A == 0
	// A shadow needs a lit floor to show on a dark backdrop, and also where it cannot blend with the backdrop.
	switch {
	case ground.Cutout && vp.backdrop() == dark:
		ground.Floor = color.NRGBA{68, 68, 68, 255}
	case ground.Cutout:
		ground.Floor = color.NRGBA{238, 238, 238, 255}
	case vp.backdrop() == dark:
		ground.Floor = color.NRGBA{255, 255, 255, 56}
	}
	return ground
}
