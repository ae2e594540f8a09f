package fields

// A colour map is a path through a few control points in OKLab (Ottosson, "A perceptual color space for
// image processing", 2020). It is sampled at equal distances there, so equal steps in value look equally large.

import (
	"image/color"
	"math"
	"sync"

	"github.com/lucasb-eyer/go-colorful"
)

// Map names a colour map.
type Map uint8

// The maps. All but the last two grow steadily lighter, from a colour that still shows on a black terminal.
const (
	AutoMap Map = iota // Diverging for a range about zero, and otherwise Ocean
	Ocean
	Heat
	Grey
	Diverging
	Rainbow
)

func (m Map) String() string {
	return [...]string{"auto", "ocean", "heat", "grey", "diverging", "rainbow"}[m]
}

// oklch is a lightness, a chroma and a hue in degrees.
type oklch struct{ l, c, h float64 }

// color gives up as much chroma as sRGB needs.
func (p oklch) color() color.NRGBA {
	for p.c > 0.005 && !colorful.OkLch(p.l, p.c, p.h).IsValid() {
		p.c *= 0.97
	}
	return opaque(colorful.OkLch(p.l, p.c, p.h))
}

func opaque(c colorful.Color) color.NRGBA {
	r, g, b := c.Clamped().RGB255()
	return color.NRGBA{r, g, b, 255}
}

// rampSize is the number of colours in a ramp, and in the palette for classes.
const rampSize = 256

// ramp is the colours from the low end of a range to the high one.
type ramp [rampSize]color.NRGBA

func (r *ramp) at(share float64) color.NRGBA { return r[rampIndex(share)] }

func rampIndex(share float64) int { return int(min(max(share*rampSize, 0), rampSize-1)) }

var (
	ramps = [...]func() *ramp{
		Ocean: newRamp(oklch{0.40, 0.15, 290}, oklch{0.54, 0.12, 250}, oklch{0.67, 0.11, 190},
			oklch{0.80, 0.17, 145}, oklch{0.94, 0.18, 105}),
		Heat: newRamp(oklch{0.38, 0.15, 305}, oklch{0.53, 0.19, 355}, oklch{0.68, 0.18, 40},
			oklch{0.82, 0.16, 78}, oklch{0.96, 0.12, 103}),
		Grey:      newRamp(oklch{0.36, 0, 0}, oklch{0.95, 0, 0}),
		Diverging: newRamp(oklch{0.48, 0.17, 262}, oklch{0.71, 0.11, 245}, oklch{0.93, 0, 0}, oklch{0.71, 0.12, 42}, oklch{0.48, 0.17, 24}),
		Rainbow: newRamp(oklch{0.46, 0.19, 272}, oklch{0.68, 0.13, 232}, oklch{0.78, 0.14, 170}, oklch{0.85, 0.19, 130},
			oklch{0.86, 0.16, 92}, oklch{0.71, 0.17, 50}, oklch{0.53, 0.20, 27}),
	}
	// warningRamp goes from yellow to red.
	warningRamp = newRamp(oklch{0.88, 0.17, 95}, oklch{0.74, 0.17, 55}, oklch{0.58, 0.22, 28})
)

// newRamp returns a function that makes the ramp on first use.
func newRamp(points ...oklch) func() *ramp {
	return sync.OnceValue(func() *ramp {
		stops, distances := make([]colorful.Color, len(points)), make([]float64, len(points))
		for i, p := range points {
			stops[i] = colorful.OkLch(p.l, p.c, p.h)
			if i > 0 {
				distances[i] = distances[i-1] + distance(stops[i-1], stops[i])
			}
		}
		r, next := new(ramp), 1
		for i := range r {
			along := distances[len(points)-1] * (float64(i) + 0.5) / rampSize
			for distances[next] < along {
				next++
			}
			r[i] = opaque(stops[next-1].BlendOkLab(stops[next], (along-distances[next-1])/(distances[next]-distances[next-1])))
		}
		return r
	})
}

// distance returns how different two colours look.
func distance(x, y colorful.Color) float64 {
	l, a, b := x.OkLab()
	l2, a2, b2 := y.OkLab()
	return math.Hypot(l-l2, math.Hypot(a-a2, b-b2))
}

// missing returns the colour for no value, which is far from all of the map's.
func (m Map) missing() color.NRGBA {
	if m == Grey || m == Diverging {
		return color.NRGBA{200, 60, 220, 255}
	}
	return color.NRGBA{140, 140, 140, 255}
}

// distinctColors returns the colours of classes, in order. The hues advance by the golden angle, so neighbours differ most.
var distinctColors = sync.OnceValue(func() *ramp {
	colors := new(ramp)
	for i := range colors {
		colors[i] = oklch{[...]float64{0.68, 0.78, 0.57}[i%3], 0.16, math.Mod(250+137.508*float64(i), 360)}.color()
	}
	return colors
})

// lidarClasses holds the standard point classes of the ASPRS's LAS 1.4 R15, and the colours that are usual for them.
var lidarClasses = [...]Key{
	{"never classified", color.NRGBA{200, 200, 200, 255}},
	{"unclassified", color.NRGBA{165, 168, 178, 255}},
	{"ground", color.NRGBA{166, 116, 62, 255}},
	{"low vegetation", color.NRGBA{190, 224, 110, 255}},
	{"medium vegetation", color.NRGBA{98, 190, 74, 255}},
	{"high vegetation", color.NRGBA{30, 130, 60, 255}},
	{"building", color.NRGBA{230, 74, 52, 255}},
	{"low noise", color.NRGBA{236, 70, 220, 255}},
	{"key point", color.NRGBA{255, 176, 150, 255}},
	{"water", color.NRGBA{50, 120, 235, 255}},
	{"rail", color.NRGBA{132, 70, 150, 255}},
	{"road", color.NRGBA{92, 94, 104, 255}},
	{"overlap", color.NRGBA{226, 214, 170, 255}},
	{"wire guard", color.NRGBA{255, 170, 30, 255}},
	{"wire conductor", color.NRGBA{252, 236, 50, 255}},
	{"transmission tower", color.NRGBA{170, 40, 70, 255}},
	{"wire connector", color.NRGBA{70, 224, 224, 255}},
	{"bridge deck", color.NRGBA{130, 140, 240, 255}},
	{"high noise", color.NRGBA{255, 150, 215, 255}},
	{"overhead structure", color.NRGBA{30, 150, 150, 255}},
	{"ignored ground", color.NRGBA{112, 84, 50, 255}},
	{"snow", color.NRGBA{232, 244, 255, 255}},
	{"temporal exclusion", color.NRGBA{140, 140, 40, 255}},
}
