package cells

import (
	"math"
	"sync"
)

// oklab is a colour in Björn Ottosson's Oklab space, where distances follow what the eye sees.
type oklab struct{ l, a, b float32 }

var paletteLabs = sync.OnceValue(func() *[256]oklab {
	var labs [256]oklab
	for n := range labs {
		labs[n] = oklabOf(paletteColor(uint8(n)))
	}
	return &labs
})

func oklabOf(c Color) oklab {
	linear := func(level Color) float64 { // within 0.002 of sRGB's curve
		v := float64(level&0xff) / 255
		return v * (0.0125 + v*(0.6822+v*0.3053))
	}
	r, g, b := linear(c), linear(c>>8), linear(c>>16)
	long := math.Cbrt(0.4122215*r + 0.5363325*g + 0.0514460*b)
	medium := math.Cbrt(0.2119035*r + 0.6806995*g + 0.1073970*b)
	short := math.Cbrt(0.0883025*r + 0.2817188*g + 0.6299787*b)
	return oklab{
		l: float32(0.2104543*long + 0.7936178*medium - 0.0040720*short),
		a: float32(1.9779985*long - 2.4285922*medium + 0.4505937*short),
		b: float32(0.0259040*long + 0.7827718*medium - 0.8086758*short),
	}
}

func (c oklab) chroma() float32 { return float32(math.Sqrt(float64(c.a*c.a + c.b*c.b))) }

// distance returns the squared distance, with extra weight on colour: a dull yellow is better shown as yellow than as grey.
func (c oklab) distance(d oklab) float32 {
	l, a, b := c.l-d.l, c.a-d.a, c.b-d.b
	return l*l + 4*(a*a+b*b)
}

func (c oklab) lerp(d oklab, t float32) oklab {
	return oklab{c.l + t*(d.l-c.l), c.a + t*(d.a-c.a), c.b + t*(d.b-c.b)}
}
