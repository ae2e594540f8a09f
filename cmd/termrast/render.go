package main

import (
	"cmp"
	"context"
	"image"
	"image/color"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/termrast/cmd/termrast/internal/demo"
	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/format"
	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal"
)

func newRenderCommand() *cobra.Command {
	var r renderer
	cmd := &cobra.Command{
		Use:   "render FILE|FOLDER...",
		Short: "Draw one picture, to the terminal or to a PNG or GIF file",
		Long: `Draw one picture, to the terminal or to --output. A GIF loops over the model's
animation or a turntable. Several files, or a folder, give a contact sheet.`,
		Example: `  termrast render model.glb
  termrast render model.glb -o model.png --size 1920x1080
  termrast render model.glb -o turntable.gif
  termrast render part.stl --sheet --edges -o views.png
  termrast render downloads/ -o contacts.png`,
		Args: takes("a file, several, or a folder", 1, -1),
		RunE: func(cmd *cobra.Command, args []string) error { return r.run(cmd.Context(), cmd.Flags(), args) },
	}
	r.bind(cmd)
	return cmd
}

// renderer holds the flags of render, which the root command has too.
type renderer struct {
	model            modelFlags
	display          display
	output           output
	size             size
	sheet, turntable bool
	seconds, fps     float64
}

func (r *renderer) bind(cmd *cobra.Command) {
	addFlags(cmd, "Picture", func(flags *pflag.FlagSet) {
		r.output.bind(flags, "a .png or .gif `FILE`; - is PNG on standard output")
		flags.Var(&r.size, "size", "pixels of a file (default 1280x960; GIF 480x360), or cells of a still in the terminal")
		flags.BoolVar(&r.sheet, "sheet", false, "six labelled views of the model")
		flags.BoolVar(&r.turntable, "turntable", false, "turn the model in a GIF even if it has an animation")
		flags.Float64Var(&r.seconds, "duration", 0, "a GIF's length in `seconds` (default: the animation's, or 4)")
		flags.Float64Var(&r.fps, "fps", defaultFPS, "`N` frames a second in a GIF")
	})
	r.model.add(cmd)
	addFlags(cmd, "Terminal", r.display.bind)
}

func (r *renderer) check(flags *pflag.FlagSet, models int) error {
	for _, name := range []string{"turntable", "duration", "fps"} {
		if flags.Changed(name) && !r.output.isGIF() {
			return usagef("--%s needs a .gif file as --output", name)
		}
	}
	switch {
	case !(r.fps >= 1 && r.fps <= export.MaxFPS):
		return usagef("--fps must be from 1 to %d", export.MaxFPS)
	case flags.Changed("duration") && !(r.seconds > 0 && r.seconds <= export.MaxSeconds):
		return usagef("--duration must be above 0 and at most %d", export.MaxSeconds)
	case r.sheet && models > 1:
		return usagef("--sheet shows one model, and there are %d", models)
	case r.output.isGIF() && (r.sheet || models > 1):
		return usagef("a GIF shows one model from one side: a sheet needs a .png file")
	}
	return r.model.check()
}

// run draws the files and folders, or the built-in scene if there are none.
func (r *renderer) run(ctx context.Context, flags *pflag.FlagSet, args []string) error {
	if len(args) == 2 && r.output.path == "" && namesPicture(args[1]) {
		return usagef("to save the picture, write --output %s", args[1])
	}
	models := listModels(ctx, args)
	problems := models.report()
	if len(args) > 0 && len(models.files) == 0 {
		return problems
	}
	if err := r.check(flags, len(models.files)); err != nil {
		return err
	}
	if err := r.output.check(flags, models.files...); err != nil {
		return err
	}
	return cmp.Or(r.draw(ctx, models.files), problems)
}

func (r *renderer) draw(ctx context.Context, paths []string) error {
	var (
		still terminal.Still
		vp    *viewport.Viewport
		err   error
	)
	if r.output.path == "" {
		still, err = r.display.still(r.size)
	}
	switch {
	case err != nil:
	case len(paths) == 0:
		vp, err = viewport.New(demo.ShowpieceName, &format.File{Scene: demo.Showpiece()}, r.model.Settings)
	case len(paths) == 1:
		vp, err = openModel(ctx, paths[0], &r.model, &r.output, progressBar.track("reading"))
	default:
		return r.drawContacts(ctx, paths, still)
	}
	if err != nil {
		return err
	}
	return r.drawModel(ctx, vp, still)
}

func (r *renderer) drawModel(ctx context.Context, vp *viewport.Viewport, still terminal.Still) error {
	done := progressBar.announce("measuring")
	err := measure(ctx, vp)
	done()
	progressBar.clear()
	switch {
	case err != nil:
		return err
	case r.sheet:
		return r.drawSheet(ctx, export.SixViews(vp), still)
	case r.output.isGIF():
		size := r.size.or(loopSize)
		return r.output.saveGIF(ctx, export.Motion(vp, size, r.turntable, r.seconds), size, r.fps)
	}
	return r.drawStill(ctx, vp, still)
}

// drawStill says so if the picture shows nothing, which would otherwise pass for a fault in the program.
func (r *renderer) drawStill(ctx context.Context, vp *viewport.Viewport, still terminal.Still) error {
	empty := false
	draw := func(dst *framebuffer.Buffer) {
		export.Still(dst, vp)
		empty = allOf(dst, vp.Settings.Background)
	}
	var err error
	if r.output.path != "" {
		defer progressBar.announce("drawing")()
		err = r.output.savePNG(ctx, r.size.or(stillSize), func(dst *framebuffer.Buffer) { draw(export.WithLegend(dst, vp.Legend())) })
	} else {
		err = still.PrintContext(ctx, os.Stdout, func(f *terminal.Frame) error {
			vp.Backdrop = viewport.TerminalBackdrop(f.Light)
			f.Picture.Clear(vp.Settings.Background)
			draw(export.WithTextLegend(f, image.Rect(0, 0, f.Columns, f.PictureRows), vp.Legend()))
			return nil
		})
	}
	if empty {
		warn(vp.Name + ": the picture is empty: the model is out of view, cut away or too thin to see")
	}
	return err
}

// allOf reports whether a picture has only the one colour.
func allOf(picture *framebuffer.Buffer, c color.RGBA) bool {
	words := picture.Packed().Words()
	return picture.RGBAAt(0, 0) == c && !slices.ContainsFunc(words, func(pixel uint32) bool { return pixel != words[0] })
}
