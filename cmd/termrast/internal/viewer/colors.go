package viewer

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"

	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/internal/printable"
	"example.com/termrast/rasterizer"
)

// colorWork is what runs in the background for the colours on screen.
type colorWork struct {
	measurement   *viewport.Measurement
	stopMeasuring func()
	// beforeFull is the choice of range to go back to, while overhang or thickness has its full one.
	beforeFull *fields.Range

	// series gives one range to the files whose names have this pattern, unless there was only one, which is alone.
	pattern string
	alone   bool
	series  *fields.Series
	// shown and listed are the file on screen and the number of all files, as the range last saw them.
	shown         *load
	listed        int
	stopSurveying func()
}

// drawLegend writes the legend below the picture. If the screen has kept another number of rows for it, it asks for the right one instead.
func (v *viewer) drawLegend(f *frame) (fits bool) {
	var legend export.TextLegend
	if v.vp != nil {
		legend = export.NewTextLegend(v.vp.Legend(), f.Columns, f.Rows*2/3)
	}
	fits, f.legendRows = f.legendRows == len(legend), len(legend)
	legend.Write(f.Screen, image.Pt(0, f.PictureRows), f.write)
	return fits
}

// measureColors starts the measurement that the colours wait for, and stops one that is no longer wanted.
func (v *viewer) measureColors() {
	var m *viewport.Measurement
	if v.vp != nil {
		m = v.vp.Measurement()
	}
	if m == v.colors.measurement {
		return
	}
	v.colors.measurement = m
	v.start(&v.colors.stopMeasuring, func(ctx context.Context) func() {
		err := m.Run(ctx)
		return func() {
			if err != nil {
				v.colorBy(fields.None)
				v.notice = err.Error()
			}
		}
	})
}

// colorBy changes the source. A range that was chosen for the last one would not suit it.
func (v *viewer) colorBy(name string) {
	v.settings.Color.By, v.settings.Color.Range = name, fields.Range{}
	if v.settings.Shading >= viewport.Normals { // it would hide the colours
		v.settings.Shading = viewport.Smooth
	}
	v.colors.pattern, v.colors.beforeFull = "", nil
	v.holdRange()
}

// sources returns what the model can be coloured by, and the index of that in use.
func (v *viewer) sources() (sources []fields.Source, current int) {
	sources, name := fields.Sources(v.vp.Model.Pose), v.vp.Source().Name
	return sources, slices.IndexFunc(sources, func(s fields.Source) bool { return s.Name == name })
}

// nextSource passes over the components of vectors and second fields of one name, which the list has.
func (v *viewer) nextSource() {
	sources, i := v.sources()
	for i = (i + 1) % len(sources); sources[i].Depth() > 0; {
		i = (i + 1) % len(sources)
	}
	v.colorBy(sources[i].Name)
	if v.vp.Legend() == nil && v.vp.Measurement() == nil {
		v.notice = "colour by " + printable.Text(sources[i].Name)
	}
}

func (v *viewer) colorChoices() choices {
	sources, current := v.sources()
	c := choices{current: current, choose: func(i int) { v.colorBy(sources[max(i, 0)].Name) }}
	for _, s := range sources {
		c.entries = append(c.entries, entry{cmp.Or(printable.Text(s.Name), "(unnamed)"), s.Depth()})
	}
	return c
}

// painter returns what colours the model or, with a notice, nil.
func (v *viewer) painter() *fields.Painter {
	if p := v.vp.Painter(); p != nil && v.settings.Shading < viewport.Roughness {
		return p
	}
	v.notice = "no field is shown: y chooses one"
	return nil
}

// toggleRange goes from the usual range to that of all of this file's values, and back. It leaves a printer's limit alone.
func (v *viewer) toggleRange() {
	p, choice := v.painter(), &v.settings.Color
	switch {
	case p == nil:
	case v.colors.beforeFull != nil:
		choice.Range, v.colors.beforeFull, v.notice = *v.colors.beforeFull, nil, "usual range"
	case p.Source.Printing():
		v.colors.beforeFull = new(choice.Range)
		choice.Range, v.notice = p.FullRange(), "full range"
	case choice.Range != fields.Range{}:
		choice.Range, v.notice = fields.Range{}, "usual range"
	default:
		choice.By, choice.Range, v.notice = p.Source.Name, p.FullRange(), "full range"
	}
}

func (v *viewer) nextColormap() {
	if p := v.painter(); p != nil {
		next := (max(v.settings.Color.Map, p.Map) + 1) % (fields.Rainbow + 1)
		v.settings.Color.Map, v.notice = next, "colour map "+next.String()
	}
}

// resizePoints goes in steps of half as much again, of which the usual size is one.
func (v *viewer) resizePoints(sign float64) {
	const factor, fewest = 1.5, -3
	steps := max(math.Round(math.Log(cmp.Or(v.settings.PointSize, 1))/math.Log(factor))+sign, fewest)
	size := min(printable.Round(math.Pow(factor, steps), 0.01), rasterizer.MaxPointSize)
	v.settings.PointSize, v.notice = size, "point size "+number(size)
	if size == 1 {
		v.settings.PointSize = 0
	}
}

func (v *viewer) colorStatus() []segment {
	if v.vp.Measurement() == nil {
		return nil
	}
	return []segment{{rank: tool, text: "measuring " + v.vp.Source().Name + "..."}}
}
