package export

import (
	"cmp"
	"image"
	"math"

	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/framebuffer"
)

// turnSeconds is how long a turntable takes unless told.
const turnSeconds = 4

// Still frames the model and draws it as well as can be. Its legend is for the caller to draw first.
func Still(dst *framebuffer.Buffer, vp *viewport.Viewport) {
	vp.Frame(dst.Aspect())
	vp.Draw(dst, viewport.Final)
}

// Motion returns a loop of the model's animation or, if it has none or the
// settings fix a time, of one turn. With turn set it turns in any case, and the
// animation plays meanwhile only if the settings name it. With seconds 0 the pace is natural.
// It calls drawn with each picture of the model, without the legend.
func Motion(vp *viewport.Viewport, size image.Point, turn bool, seconds float64, drawn func(*framebuffer.Buffer)) Loop {
	clip := vp.Duration()
	plays := clip > 0 && vp.Settings.Time == nil && (!turn || vp.Settings.Animation != "")
	turn = turn || !plays
	repeats := 1.0
	if plays {
		if turn {
			repeats = max(math.Round(cmp.Or(seconds, turnSeconds)/clip), 1)
		}
		seconds = cmp.Or(seconds, repeats*clip)
		vp.Seek(vp.Clip(), 0)
	}
	vp.Backdrop = viewport.GIFBackdrop
	band := newLegendBand(size, vp.Legend())
	if turn {
		vp.FrameTurn(band.aspect())
	} else {
		vp.Frame(band.aspect())
	}
	start := vp.Camera
	draw := func(dst *framebuffer.Buffer, phase float64) {
		if plays {
			vp.Seek(vp.Clip(), clip*math.Mod(phase*repeats, 1))
		}
		if turn {
			vp.Camera = start.Orbit(-360*phase, 0)
		} else if vp.FileCamera() >= 0 { // the clip may move it
			vp.Frame(band.aspect())
		}
		model := band.draw(dst)
		vp.Draw(model, viewport.Final)
		drawn(model)
	}
	return Loop{Seconds: cmp.Or(seconds, turnSeconds), Opaque: vp.Settings.Background.A == 0xff, Draw: draw}
}
