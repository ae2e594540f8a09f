package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal"
)

// drawContacts fails if any model does, but only once the sheet is complete. One without any model is not saved.
func (r *renderer) drawContacts(ctx context.Context, paths []string, still terminal.Still) error {
	c := newCollection(paths, &r.model, &r.output)
	if err := c.survey(ctx, r.sameScale); err != nil {
		return err
	}
	var (
		outcome error
		drawn   int
		scaled  sync.Once
		// warnings wait for the end, as a tile may be drawn while its row is being printed.
		warnings []string
	)
	labels := withoutSharedNames(input.Labels(paths))
	sheet := export.Sheet{Count: len(paths), Background: r.model.Background, Tile: func(i int) export.Tile {
		tile, m := export.Tile{Label: labels[i]}, &c.members[i]
		vp, err := c.take(ctx, m)
		if err != nil {
			if ctx.Err() == nil {
				complain(err.Error())
			}
			tile.Problem, outcome = input.Cause(m.path, err.Error()), failure
			return tile
		}
		tile.Legend, drawn = vp.Legend(), drawn+1
		tile.Draw = func(dst *framebuffer.Buffer, backdrop viewport.Backdrop) {
			if r.sameScale {
				scaled.Do(func() { c.shareScale(dst.Aspect(), m.hasLegend) })
			}
			vp.Backdrop = backdrop
			m.still(dst, vp)
			empty := emptiness{vp: vp}
			empty.look(dst)
			warnings = append(warnings, empty.warnings()...)
		}
		return tile
	}}
	var err error
	if r.output.path == "" {
		err = sheet.Print(ctx, os.Stdout, still)
	} else if picture := sheet.PNG(r.size.or(sheet.Size()), progressBar.track("drawing")); drawn > 0 || ctx.Err() != nil {
		err = r.output.save(ctx, picture)
	}
	warn(warnings...)
	return cmp.Or(err, outcome)
}

// withoutSharedNames drops the names of files and folders that all the labels have at one place from their ends.
// A narrow tile would otherwise show those, and lose the names that differ.
func withoutSharedNames(labels []string) []string {
	names, short := make([][]string, len(labels)), make([]string, len(labels))
	for i, label := range labels {
		names[i] = strings.Split(filepath.ToSlash(label), "/")
		slices.Reverse(names[i])
	}
	for place, name := range slices.Backward(slices.Clone(names[0])) {
		if !slices.ContainsFunc(names, func(other []string) bool { return place >= len(other) || other[place] != name }) {
			for i := range names {
				names[i] = slices.Delete(names[i], place, place+1)
			}
		}
	}
	for i := range names {
		slices.Reverse(names[i])
		short[i] = cmp.Or(filepath.Join(names[i]...), labels[i])
	}
	return short
}
