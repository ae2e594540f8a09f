package main

import (
	"context"
	"os"

	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal"
)

func (r *renderer) drawSheet(ctx context.Context, sheet export.Sheet, still terminal.Still) error {
	if r.output.path == "" {
		return sheet.Print(ctx, os.Stdout, still)
	}
	return r.output.savePNG(ctx, r.size.or(sheet.Size()), func(dst *framebuffer.Buffer) { sheet.Draw(dst, progressBar.track("drawing")) })
}

// drawContacts fails if any model does, but only once the sheet is complete.
func (r *renderer) drawContacts(ctx context.Context, paths []string, still terminal.Still) error {
	var outcome error
	labels := input.Labels(paths)
	err := r.drawSheet(ctx, export.Sheet{Count: len(paths), Background: r.model.Background, Tile: func(i int) export.Tile {
		tile := export.Tile{Label: labels[i]}
		vp, err := openModel(ctx, paths[i], &r.model, &r.output, nil)
		if err == nil {
			err = measure(ctx, vp)
		}
		if err != nil {
			if ctx.Err() == nil {
				complain(err.Error())
			}
			tile.Problem, outcome = input.Cause(paths[i], err.Error()), failure
			return tile
		}
		tile.Legend = vp.Legend()
		tile.Draw = func(dst *framebuffer.Buffer, backdrop viewport.Backdrop) {
			vp.Backdrop = backdrop
			export.Still(dst, vp)
		}
		return tile
	}}, still)
	if err != nil {
		return err
	}
	return outcome
}
