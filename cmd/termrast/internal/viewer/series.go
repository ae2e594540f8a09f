package viewer

import (
	"context"
	"slices"

	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/format"
)

// holdRange keeps one range for a numbered sequence. It is that of the first file
// seen, until the sequence's last, middle and first files have been read too.
func (v *viewer) holdRange() {
	c, vp := &v.colors, v.vp
	pattern := input.SequenceName(v.shown.path)
	switch {
	case c.pattern == pattern && c.aloneAmong == len(v.paths):
		return
	case c.pattern == pattern && c.aloneAmong == 0:
		if c.series == nil { // a measurement may have ended since
			c.series = vp.Painter().Series()
		}
		vp.Series = c.series
		return
	}
	sequence := slices.DeleteFunc(slices.Clone(v.paths), func(path string) bool { return input.SequenceName(path) != pattern })
	c.pattern, c.aloneAmong, c.series, vp.Series = pattern, 0, nil, nil
	v.start(&c.stopSurveying, nil)
	if len(sequence) < 2 {
		c.aloneAmong = len(v.paths)
		return
	}
	c.series = vp.Painter().Series()
	vp.Series = c.series
	if vp.Source().Printing() || c.series == nil && (vp.Settings.Color.By != "" || len(fields.List(vp.Model.Pose)) == 0) {
		return
	}
	others := slices.Compact([]string{sequence[len(sequence)-1], sequence[len(sequence)/2], sequence[0]})
	others = slices.DeleteFunc(others, func(path string) bool { return path == v.shown.path })
	series, settings := c.series, viewport.Settings{Up: vp.Settings.Up, Parts: vp.Settings.Parts}
	v.start(&c.stopSurveying, func(ctx context.Context) func() {
		for _, path := range others {
			series = v.survey(ctx, path, settings, series)
		}
		return func() { c.series = series }
	})
}

// survey adds a file to a series, if it can be read. Any goroutine may call it.
func (v *viewer) survey(ctx context.Context, path string, settings viewport.Settings, series *fields.Series) *fields.Series {
	file, err := v.options.Read(ctx, path, format.Options{})
	if err != nil {
		return series
	}
	vp, err := viewport.New(path, file, settings)
	if err != nil {
		return series
	}
	vp.Series = series
	return series.With(vp.Painter().Series())
}
