package viewport

import (
	"image/color"
	"testing"

	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
)

func TestLightIsInDegreesFromTheEye(t *testing.T) {
	for light, want := range map[Light]geom.Vec3{
		{0, 0}: geom.Z.Vec(), {90, 0}: geom.X.Vec(), {0, 90}: geom.Y.Vec(), {-36, 38}: rasterizer.StudioLights().Key.Direction,
	} {
		vp := Viewport{Settings: Settings{Light: &light}}
		if got := vp.lights(); got.Key.Direction.Sub(want).Len() > 0.01 || got.Key.Direction.X*got.Fill.Direction.X > 0 {
			t.Errorf("%v: the key is at %v and the fill at %v", light, got.Key.Direction, got.Fill.Direction)
		}
	}
}

func TestGroundShowsOnEveryBackdrop(t *testing.T) {
	for backdrop, behind := range map[Backdrop]uint8{
		AnyBackdrop: 255, GIFBackdrop: 255,
		TerminalBackdrop(true, true): 255, TerminalBackdrop(true, false): 255,
		TerminalBackdrop(false, true): 0, TerminalBackdrop(false, false): 0,
	} {
		vp, picture := framed(t, cube(), Settings{Ground: true}), framebuffer.New(80, 80)
		vp.Backdrop = backdrop
		vp.Frame(1)
		vp.Draw(picture, Moving)
		// The ground beside the cube must hold a range of tones.
		vp.Settings.Ground = false
		bare, least, most := framebuffer.New(80, 80), 255, 0
		vp.Draw(bare, Moving)
		for i := range 80 * 80 {
			x, y := i%80, i/80
			if c := picture.RGBAAt(x, y); bare.RGBAAt(x, y) == (color.RGBA{}) && (c.A == 255 || backdrop&cutout == 0) {
				level := int(c.G) + int(behind)*int(255-c.A)/255
				least, most = min(least, level), max(most, level)
			}
		}
		if most-least < 20 {
			t.Errorf("backdrop %#x: the ground's levels run from %d to %d", backdrop, least, most)
		}
	}
}
