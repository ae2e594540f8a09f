package main

import (
	"cmp"
	"context"
	"image"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/termrast/cmd/termrast/internal/demo"
	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/format"
	"example.com/termrast/framebuffer"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
)

func newRenderCommand() *cobra.Command {
	var r renderer
	cmd := &cobra.Command{
		Use:   "render FILE|FOLDER...",
		Short: "Draw one picture, to the terminal or to a PNG or GIF file",
		Long: `Draw one picture, to the terminal or to --output. A GIF loops over the model's
animation, a turntable, or a numbered sequence of files. Other sets of files
give a contact sheet or, if --output is a folder, a picture each.`,
		Example: `  termrast render model.glb
  termrast render model.glb -o model.png --size 1920x1080
  termrast render model.glb -o turntable.gif
  termrast render part.stl --sheet --edges -o views.png
  termrast render downloads/ -o contacts.png --same-scale
  termrast render downloads/ -o pictures/
  termrast render step*.vtu --color-by pressure -o flow.gif`,
		Args: takes("a file, several, or a folder", 1, -1),
		RunE: func(cmd *cobra.Command, args []string) error { return r.run(cmd.Context(), cmd.Flags(), args) },
	}
	r.bind(cmd, anyOutput)
	addFlags(cmd, "Several files", r.bindSeveral)
	return cmd
}

// renderer holds the flags of render, which the root command has too.
type renderer struct {
	model                       modelFlags
	display                     display
	output                      output
	size                        size
	sheet, turntable, sameScale bool
	// seconds and fps are zero unless given.
	seconds, fps float64
}

// anyOutput describes --output where there may be several models.
const anyOutput = "a .png or .gif `FILE`, or a folder/ for a picture of each model"

func (r *renderer) bind(cmd *cobra.Command, output string) {
	addFlags(cmd, "Picture", func(flags *pflag.FlagSet) {
		r.output.bind(flags, output+"; - is PNG on standard output")
		flags.Var(&r.size, "size", "pixels of a file (default 1280x960; GIF 480x360), or cells of a still in the terminal")
		flags.BoolVar(&r.sheet, "sheet", false, "six labelled views of the model")
		flags.BoolVar(&r.turntable, "turntable", false, "turn the model in a GIF even if it has an animation")
		flags.Float64Var(&r.seconds, "duration", 0, "a GIF's length in `seconds` (default: the animation's, or 4)")
		flags.Float64Var(&r.fps, "fps", 0, "`N` frames a second in a GIF (default 25; of a sequence, 10)")
	})
	r.model.add(cmd)
	addFlags(cmd, "Terminal", r.display.bind)
}

func (r *renderer) bindSeveral(flags *pflag.FlagSet) {
	r.model.bindTogether(flags)
	flags.BoolVar(&r.sameScale, "same-scale", false, "draw the models of a contact sheet or a folder of pictures at one scale")
}

// moving reports whether the pictures are GIFs.
func (r *renderer) moving() bool {
	return r.output.isGIF() || r.output.isFolder() && (r.turntable || r.seconds > 0 || r.fps > 0)
}

// check reports flags that contradict each other, for so many models in one picture.
func (r *renderer) check(flags *pflag.FlagSet, models int) error {
	for _, name := range []string{"turntable", "duration", "fps"} {
		if flags.Changed(name) && !r.output.isGIF() && !r.output.isFolder() {
			return usagef("--%s needs a .gif file or a folder as --output", name)
		}
	}
	switch {
	case flags.Changed("fps") && !(r.fps >= 1 && r.fps <= export.MaxFPS):
		return usagef("--fps must be from 1 to %d", export.MaxFPS)
	case flags.Changed("duration") && !(r.seconds > 0 && r.seconds <= export.MaxSeconds):
		return usagef("--duration must be above 0 and at most %d", export.MaxSeconds)
	case r.sheet && models > 1:
		return usagef("--sheet shows one model, and there are %d: add --together, or give a folder/ as --output", models)
	case r.sheet && r.moving():
		return usagef("a GIF shows one model from one side: a sheet needs a .png file")
	case r.sameScale && (r.sheet || r.moving() || r.model.Eye != nil || r.model.Camera != ""):
		return usagef("--same-scale is for stills of several models, and goes with neither --sheet, --eye nor --camera")
	}
	return r.model.check()
}

// run draws the files and folders, or the built-in scene if there are none.
func (r *renderer) run(ctx context.Context, flags *pflag.FlagSet, args []string) error {
	if err := r.output.checkForgotten(args); err != nil {
		return err
	}
	if args = r.model.ordered(args); r.output.isGIF() && !r.sheet && !r.model.Together {
		args = withSteps(ctx, args)
	}
	models := listModels(ctx, args)
	problems := models.report()
	if len(args) > 0 && len(models.files) == 0 {
		return problems
	}
	paths := r.model.gather(args, models.files)
	if r.output.isFolder() && len(paths) > 0 {
		if err := r.check(flags, 1); err != nil {
			return err
		}
		return cmp.Or(r.drawEach(ctx, paths), problems)
	}
	if err := r.check(flags, len(paths)); err != nil {
		return err
	}
	if r.output.isGIF() && len(paths) > 1 && !isSequence(paths) {
		return usagef("a GIF shows one model, or files whose names differ only in their numbers: add --together, or write a .png file")
	}
	if path := r.output.path; path != "" && path != stdout && filepath.Ext(path) == "" && !export.IsStream(path) {
		return usagef("--output takes a .png or .gif file, or a folder with its slash, as in %s/", path)
	}
	if err := r.output.check(flags, models.files...); err != nil {
		return err
	}
	return cmp.Or(r.draw(ctx, paths), problems)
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
	case r.output.isGIF():
		return r.drawSequence(ctx, paths)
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
	if err != nil {
		return err
	}
	r.warnOfIdleFlags(vp)
	switch {
	case r.output.path == "" && r.sheet:
		empty := emptiness{vp: vp}
		defer empty.warn()
		return export.SixViews(vp, empty.look).Print(ctx, os.Stdout, still)
	case r.output.path == "":
		return printStill(ctx, vp, still)
	case !r.sheet && !r.moving():
		defer progressBar.announce("drawing")()
	}
	data, err := r.encode(vp, export.Still, progressBar.track("drawing"))
	if err != nil {
		return err
	}
	return r.output.save(ctx, data)
}

// warnOfIdleFlags names the flags that cannot change the picture of this model.
func (r *renderer) warnOfIdleFlags(vp *viewport.Viewport) {
	switch m := &r.model; {
	case m.Time != nil && vp.Clip() == scene.Stored:
		warn(vp.Name + ": --time changes nothing: it has no animation")
	case m.Animation != "" && !r.moving() && vp.Moment().Clip == scene.Stored:
		warn(vp.Name + ": --animation changes nothing in a still without --time")
	}
	if choice := r.model.Color; choice != (fields.Choice{By: choice.By}) && vp.Legend() == nil {
		warn(vp.Name + ": --range and --colormap change nothing: the picture shows no field (see --color-by)")
	}
}

// stillFunc frames a model and draws it, as [export.Still] does.
type stillFunc func(*framebuffer.Buffer, *viewport.Viewport)

// encode returns the picture file of one model.
func (r *renderer) encode(vp *viewport.Viewport, still stillFunc, progress func(float64)) ([]byte, error) {
	empty := emptiness{vp: vp}
	defer empty.warn()
	switch {
	case r.sheet:
		sheet := export.SixViews(vp, empty.look)
		return sheet.PNG(r.size.or(sheet.Size()), progress), nil
	case r.moving():
		size := r.size.or(loopSize)
		return export.Motion(vp, size, r.turntable, r.seconds, empty.look).GIF(size, cmp.Or(r.fps, defaultFPS), progress)
	}
	size := r.size.or(stillSize)
	picture := framebuffer.New(size.X, size.Y)
	model := export.WithLegend(picture, vp.Legend())
	still(model, vp)
	empty.look(model)
	return export.PNG(picture), nil
}

func printStill(ctx context.Context, vp *viewport.Viewport, still terminal.Still) error {
	empty := emptiness{vp: vp}
	defer empty.warn()
	return still.PrintContext(ctx, os.Stdout, func(f *terminal.Frame) error {
		vp.Backdrop = viewport.TerminalBackdrop(f.Light, f.Blends)
		f.Picture.Clear(vp.Settings.Background)
		model := export.WithTextLegend(f, image.Rect(0, 0, f.Columns, f.PictureRows), vp.Legend())
		export.Still(model, vp)
		empty.look(model)
		return nil
	})
}
