package fields

import (
	"cmp"
	"image/color"
	"math"

	"example.com/termrast/internal/printable"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// The usual limits of a filament printer. The low end of a chosen range replaces them.
const (
	// steepest is the most degrees by which a wall can lean out without support.
	steepest = 45
	// thinnest is two lines of a 0.4 mm nozzle, in millimetres.
	thinnest = 0.8
)

// paintOverhang leaves grey what prints unaided, and goes from yellow to red over what needs support.
func (p *Painter) paintOverhang(choice Choice) {
	const rounding = 0.25 // so that a chamfer at just the limit is not speckled
	colors := warningRamp()
	if choice.Map != AutoMap {
		p.Map, colors = choice.Map, ramps[choice.Map]()
	}
	p.setBar(cmp.Or(choice.Range, Range{steepest, 90}), colors)
	p.setLimit(p.Range.Low+rounding, Key{"fine", color.NRGBA{176, 186, 200, 255}})
	p.Legend.Title += " (degrees)"
	p.Legend.bar.low = "needs support: " + p.Legend.bar.low
	p.Legend.Note = "worst " + printable.Number(max(p.Values.most, 0), 1)
}

// paintThickness paints red what is too thin, and the rest by the colour map.
func (p *Painter) paintThickness(choice Choice, basis *Values, unit string) {
	const rounding = 1e-3
	r := choice.Range
	if r == (Range{}) {
		r.Low = thinnest / cmp.Or(1000*scene.Metres(unit), 1)
		r.Low = printable.Round(r.Low, r.Low/100)
		r.High = 2 * r.Low
		if len(basis.sample) > 0 {
			// A line that runs along a wall measures its length, so the greatest values say little.
			r.High = Range{0, max(r.High, min(basis.quantile(0.9), 3*basis.quantile(0.5)))}.rounded().High
		}
	}
	p.Map = cmp.Or(choice.Map, Ocean)
	p.setBar(r, ramps[p.Map]())
	p.noteClipping(p.Values, false)
	p.setLimit(r.Low*(1-rounding), Key{"too thin", color.NRGBA{240, 44, 40, 255}})
	p.Legend.Note = ""
	if least := p.Values.least; !math.IsInf(least, 0) {
		p.Legend.Note = "thinnest " + printable.Number(least, least/100)
	}
}

func (p *Painter) setLimit(limit float64, below Key) {
	p.limit, p.below, p.Legend.below = limit, rasterizer.Linear(below.Color), []Key{below}
}
