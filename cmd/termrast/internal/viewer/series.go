package viewer

import (
	"cmp"
	"context"
	"slices"

	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/format"
)

// holdRange keeps one range for a numbered sequence. It is that of the first file seen, until the sequence's last, middle
// and first files have been read too. It takes in each newest file that is shown, and starts anew if one is reloaded or some have gone.
func (v *viewer) holdRange() {
	c, vp := &v.colors, v.vp
	pattern, before, listed := input.SequenceName(v.shown.path), c.shown, c.listed
	c.shown, c.listed = v.shown, len(v.paths)
	switch {
	case c.pattern != pattern || c.listed < listed || before != v.shown && before.path == v.shown.path:
	case c.alone && c.listed == listed:
		return
	case !c.alone:
		vp.Series = c.series
		if c.series == nil || before != v.shown && v.shown.path == v.newest { // nil may be a measurement that has ended since
			c.series = c.series.With(vp.Painter().Series())
			vp.Series = c.series
		}
		return
	}
	sequence := slices.DeleteFunc(slices.Clone(v.paths), func(path string) bool { return input.SequenceName(path) != pattern })
	c.pattern, c.alone, c.series, vp.Series = pattern, len(sequence) < 2, nil, nil
	v.start(&c.stopSurveying, nil)
	if c.alone {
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
		var found *fields.Series
		for _, path := range others {
			found = found.With(v.survey(ctx, path, settings, cmp.Or(series, found)))
		}
		return func() { c.series = c.series.With(found) }
	})
}

// survey returns the values of a file, for the source of a series, or nil if it has none or cannot be read.
// Any goroutine may call it.
func (v *viewer) survey(ctx context.Context, path string, settings viewport.Settings, series *fields.Series) *fields.Series {
	file, err := v.options.Read(ctx, path, format.Options{})
	if err != nil {
		return nil
	}
	vp, err := viewport.New(path, file, settings)
	if err != nil {
		return nil
	}
	vp.Series = series
	if own := vp.Painter().Series(); series == nil || own != nil && own.By == series.By {
		return own
	}
	return nil
}
