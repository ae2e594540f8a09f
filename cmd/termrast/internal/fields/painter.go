package fields

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/geom"
	"example.com/termrast/internal/printable"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// Choice holds the flags that choose colours. What is zero is chosen to suit the model.
type Choice struct {
	By    string
	Range Range
	Map   Map
}

// Range is the values at the two ends of a colour map.
type Range struct{ Low, High float64 }

// Painter is a shader that colours a model by a source, and the legend of those colours.
type Painter struct {
	Source Source
	Values *Values
	Legend Legend
	// Range and Map are those in use. They are zero for classes.
	Range Range
	Map   Map

	// property, if set, gives the values in place of the source.
	property func(*rasterizer.Fragments) []float32
	up       geom.Vec3
	// light is the direction to the light, or zero for none.
	light geom.Vec3
	// colors is the ramp or, for classes, the colour of each of these.
	colors  []rasterizer.Color
	classes []float64
	// A value less than limit has the colour below.
	limit          float64
	below, missing rasterizer.Color
}

// NewPainter returns a painter for a scene, whose source has these values. They decide
// the range, unless the choice gives one, or a series, which may be nil, is of the same source.
func NewPainter(s *scene.Scene, up geom.Axis, source Source, values *Values, choice Choice, series *Series) *Painter {
	p := &Painter{Source: source, Values: values, up: up.Vec(), limit: math.Inf(-1)}
	p.Legend.Title = cmp.Or(printable.Text(source.Name), "(unnamed)")
	// The range comes from held, and the rest of the legend from all.
	held, all := values, values
	if series != nil && series.By == source.Name {
		held, all = &series.values, new(series.values)
		all.include(values) // the series may not have seen this file
	}
	switch {
	case source.Is(Part):
		p.paintClasses(values.classes, func(class float64) Key {
			node := int(class)
			return Key{parts.Label(s.Nodes[node].Name, node), p.PartColor(node)}
		})
	case source.quantity != nil && source.quantity.Classes && choice.Range == Range{} && choice.Map == AutoMap:
		p.paintClasses(all.classes, source.classKey)
	case source.Is(Overhang):
		p.paintOverhang(choice)
	case source.Is(Thickness):
		p.paintThickness(choice, held, s.Unit)
	case choice.Range == Range{} && all.least == all.most:
		p.setLimit(math.Inf(1), Key{"all " + printable.Number(all.least, math.Abs(all.least)*1e-6), distinctColors()[0]})
		p.classes = []float64{}
	default:
		p.paintAmounts(choice, held)
		p.noteClipping(all, true)
		if all.least > all.most { // no value is finite
			p.Legend.bar = nil
		}
	}
	if s.Unit != "" && (source.Is(Height) || source.Is(Thickness)) {
		p.Legend.Title += " (" + s.Unit + ")"
	}
	missing := p.Map.missing()
	if source.Is(Overhang) || p.classes != nil { // these have greys of their own
		missing = color.NRGBA{70, 40, 90, 255}
	}
	p.missing = rasterizer.Linear(missing)
	if all.missing {
		p.Legend.Keys = append(p.Legend.Keys, Key{"no value", missing})
	}
	return p
}

func (s Source) classKey(class float64) Key {
	key := Key{Label: printable.Number(class, math.Abs(class)*1e-12)}
	switch {
	case !lidarName().MatchString(s.Name):
	case class >= 0 && class < float64(len(lidarClasses)):
		standard := lidarClasses[int(class)]
		return Key{key.Label + " " + standard.Label, standard.Color}
	default: // the common classes leave the pale blues and purples free
		key.Color = oklch{0.76, 0.1, 215 + math.Mod(47*math.Abs(class), 120)}.color()
	}
	return key
}

// paintClasses gives each class the colour of its key or, if that has none, a distinct one.
func (p *Painter) paintClasses(classes []float64, keyOf func(class float64) Key) {
	p.classes = append([]float64{}, classes...)
	if len(classes) > rampSize {
		p.classes, p.Legend.Note = []float64{}, "over "+printable.Grouped(rampSize)+" of them, so colours repeat"
		for i := range rampSize {
			p.colors = append(p.colors, rasterizer.Linear(distinctColors()[i]))
		}
	}
	for i, class := range p.classes {
		key := keyOf(class)
		key.Color = cmp.Or(key.Color, distinctColors()[i])
		p.Legend.Keys, p.colors = append(p.Legend.Keys, key), append(p.colors, rasterizer.Linear(key.Color))
	}
}

func (p *Painter) paintAmounts(choice Choice, basis *Values) {
	const balanced = 0.2 // the least share of one sign's reach that the other's must have
	r := choice.Range
	mayDiverge := choice.Map == Diverging || choice.Map == AutoMap && !p.Source.Is(Height)
	if r == (Range{}) {
		r = basis.usual()
		reach := max(-r.Low, r.High)
		if mayDiverge && reach > 0 && min(-r.Low, r.High) > balanced*reach {
			r = Range{-reach, reach}
		}
		r = r.rounded()
	}
	p.Map = cmp.Or(choice.Map, Ocean)
	if mayDiverge && r.Low == -r.High {
		p.Map = Diverging
	}
	p.setBar(r, ramps[p.Map]())
}

// FullRange returns a range that holds all the values. It is zero for parts and where no two values differ,
// and keeps a low end that is a printer's limit.
func (p *Painter) FullRange() Range {
	if r := p.Range; p.Source.Printing() {
		if p.Values.most > r.High {
			r.High = Range{r.Low, p.Values.most}.rounded().High
		}
		return r
	}
	if p.Source.Is(Part) || p.Values.least >= p.Values.most {
		return Range{}
	}
	return Range{p.Values.least, p.Values.most}.rounded()
}

// rounded widens a range to ends of about three digits. It gives some width to one that has none.
func (r Range) rounded() Range {
	const largest = 1e300 // so that the width neither overflows nor underflows
	if r.Low > r.High {
		return Range{0, 1}
	}
	r = Range{min(max(r.Low, -largest), largest), min(max(r.High, -largest), largest)}
	if r.High-r.Low < 1/largest {
		r.High += max(math.Abs(r.High), 1)
	}
	step := math.Pow10(int(math.Floor(math.Log10(r.High-r.Low))) - 2)
	return Range{printable.Round(math.Floor(r.Low/step+1e-3)*step, step/2), printable.Round(math.Ceil(r.High/step-1e-3)*step, step/2)}
}

func (p *Painter) setBar(r Range, colors *ramp) {
	p.Range = r
	step := (r.High - r.Low) * 1e-4
	p.Legend.bar = &bar{Range: r, ramp: colors, low: printable.Number(r.Low, step), high: printable.Number(r.High, step)}
	for _, c := range colors {
		p.colors = append(p.colors, rasterizer.Linear(c))
	}
}

// noteClipping marks the ends of the bar that values lie beyond, and says how far they go. The low end may be left out.
func (p *Painter) noteClipping(v *Values, lowToo bool) {
	b := p.Legend.bar
	slack := (b.High - b.Low) * 1e-3
	var extremes string
	if lowToo && v.least < b.Low-slack {
		b.low, extremes = "<"+b.low, ", min "+printable.Number(v.least, 10*slack)
	}
	if v.most > b.High+slack {
		b.high, extremes = ">"+b.high, extremes+", max "+printable.Number(v.most, 10*slack)
	}
	if extremes != "" {
		p.Legend.Note = "clipped" + extremes
	}
}

// PartColor returns the colour of a node, if the source is the parts. A pose shows those, and not Shade, so that a section has them too.
func (p *Painter) PartColor(node int) color.NRGBA {
	i, found := slices.BinarySearch(p.Values.parts, node)
	if !p.Source.Is(Part) || !found {
		return color.NRGBA{}
	}
	return distinctColors()[i%rampSize]
}

// Aim puts the light where a camera has it: a little above and to the left. Unless lit, the colours are exactly the legend's.
func (p *Painter) Aim(c camera.Camera, lit bool) {
	p.light = geom.Vec3{}
	if lit {
		right, up, back := c.Basis()
		p.light = back.Add(up.Scale(0.55)).Sub(right.Scale(0.35)).Unit()
	}
}

// Shade colours the fragments. Its lighting is matte, never brightens, and leaves much of the light
// everywhere, so that a colour can be found in the legend. Any model after the first is a section, which is not lit.
func (p *Painter) Shade(f *rasterizer.Fragments) {
	const darkest, gain = 0.42, 0.66
	switch source := p.Source; {
	case p.property != nil:
		for i, value := range p.property(f) {
			f.Colors[i] = p.color(float64(value))
		}
	case source.Is(Height):
		for i, position := range f.Positions() {
			f.Colors[i] = p.color(position.Dot(p.up))
		}
	default:
		for i, value := range source.values(f) {
			f.Colors[i] = p.color(value)
		}
	}
	f.Unlit = true
	if p.light == (geom.Vec3{}) || f.Model > 0 {
		return
	}
	for i, normal := range f.Normals() {
		share, c := float32(darkest+gain*math.Abs(normal.Dot(p.light))), &f.Colors[i]
		if share < 1 {
			c.R, c.G, c.B = c.R*share, c.G*share, c.B*share
		}
	}
}

func (s Source) values(f *rasterizer.Fragments) []float64 {
	if s.quantity == nil {
		return f.Field(s.Name)
	}
	return f.Values(s.quantity.in, s.component)
}

func (p *Painter) color(value float64) rasterizer.Color {
	switch {
	case !finite(value):
		return p.missing
	case value < p.limit:
		return p.below
	case p.classes == nil:
		return p.colors[rampIndex((value-p.Range.Low)/(p.Range.High-p.Range.Low))]
	case len(p.colors) > len(p.classes):
		return p.colors[uint8(int64(value))]
	}
	if i, found := slices.BinarySearch(p.classes, value); found {
		return p.colors[i]
	}
	return p.missing
}
