package main

import (
	"context"
	"os"

	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal"
)

func (r *renderer) drawSheet(ctx context.Context, sheet export.Sheet, still terminal.Still) error {
	if r.output.path == "" {
		return sheet.Print(os.Stdout, still)
	}
	return r.output.savePNG(ctx, r.size.or(sheet.Size()), func(dst *framebuffer.Buffer) { sheet.Draw(dst, meter.track("drawing")) })
}

// drawContacts fails if any model does, but only once the sheet is complete.
func (r *renderer) drawContacts(ctx context.Context, paths []string, still terminal.Still) error {
	var outcome error
	labels := stage.Labels(paths)
	err := r.drawSheet(ctx, export.Sheet{Count: len(paths), Background: r.settings.Background, Tile: func(i int) export.Tile {
		tile := export.Tile{Label: labels[i]}
		s, err := openModel(ctx, paths[i], r.settings, &r.output, nil)
		if err != nil {
			if ctx.Err() == nil {
				complain(err.Error())
			}
			tile.Problem, outcome = stage.Cause(paths[i], err.Error()), failure
			return tile
		}
		tile.Draw = func(dst *framebuffer.Buffer, backdrop stage.Backdrop) {
			s.Backdrop = backdrop
			export.Still(dst, s)
		}
		return tile
	}}, still)
	if err != nil {
		return err
	}
	return outcome
}
