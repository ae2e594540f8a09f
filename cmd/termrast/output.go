package main

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/format"
	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/printable"
)

const (
	stdout     = "-"
	defaultFPS = 25
)

// output is the picture file that --output names.
type output struct {
	path string
	// models holds those read so far, whose files must not be replaced.
	models []modelFiles
	// derived reports that the name comes from a model's, so the user may not know of a file that has it.
	derived bool
}

// modelFiles is the files that a model names.
type modelFiles struct {
	name string
	format.References
}

func (o *output) bind(flags *pflag.FlagSet, usage string) {
	flags.StringVarP(&o.path, "output", "o", "", usage)
}

func (o *output) isGIF() bool { return strings.EqualFold(filepath.Ext(o.path), ".gif") }

// namesPicture reports whether path ends as the files that --output writes do.
func namesPicture(path string) bool {
	return slices.Contains([]string{".png", ".gif"}, strings.ToLower(filepath.Ext(path)))
}

// isFolder reports whether the output is for a picture of each model.
func (o *output) isFolder() bool {
	return o.path != "" && (os.IsPathSeparator(o.path[len(o.path)-1]) || o.path != stdout && !namesPicture(o.path) && isFolder(o.path))
}

// onDisk returns the file that holds a model. That is standard input's too, as a shell may have opened the output for it.
func onDisk(path string) string {
	if path == input.Stdin {
		return os.Stdin.Name()
	}
	return input.OnDisk(path)
}

// checkForgotten refuses a picture after the models, which lacks its --output. One that exists may come from a wildcard.
func (o *output) checkForgotten(args []string) error {
	if len(args) < 2 || o.path != "" {
		return nil
	}
	last := args[len(args)-1]
	if _, err := os.Lstat(last); namesPicture(last) && (err != nil || len(args) == 2) {
		return usagef("to save the picture, write --output %s", last)
	}
	return nil
}

// check finds what is wrong with the output before any work is done.
func (o *output) check(flags *pflag.FlagSet, inputs ...string) error {
	inputs = slices.Clone(inputs)
	for i, path := range inputs {
		inputs[i] = onDisk(path)
	}
	switch {
	case !flags.Changed("output"):
		return nil
	case o.path == stdout && term.IsTerminal(int(os.Stdout.Fd())):
		return usagef("--output - writes a PNG file: send it to a file or a pipe")
	case o.path == stdout:
		return nil
	}
	if err := export.CheckOutput(o.path, inputs...); err != nil {
		return err
	}
	if !export.IsStream(o.path) && !namesPicture(o.path) {
		return usagef("--output takes a .png or .gif file, or - for PNG on standard output, not %q", o.path)
	}
	return nil
}

func (o *output) savePNG(ctx context.Context, size image.Point, draw func(*framebuffer.Buffer)) error {
	picture := framebuffer.New(size.X, size.Y)
	draw(picture)
	return o.save(ctx, export.PNG(picture))
}

func (o *output) saveGIF(ctx context.Context, loop export.Loop, size image.Point, fps float64) error {
	data, err := loop.GIF(size, fps, progressBar.track("drawing"))
	if err != nil {
		return err
	}
	return o.save(ctx, data)
}

func (o *output) save(ctx context.Context, data []byte) error {
	progressBar.clear()
	if o.path == stdout {
		_, err := os.Stdout.Write(data)
		return err
	}
	for _, model := range o.models {
		if model.Names(o.path) {
			return fmt.Errorf("cannot write %s: it is one of the inputs, as %s names it", o.path, model.name)
		}
	}
	unlisted := slices.IndexFunc(o.models, func(model modelFiles) bool { return model.Unlisted })
	if unlisted >= 0 && export.IsForeignPicture(o.path) {
		return fmt.Errorf("cannot write %s: it may be a texture of %s, whose files are not all known", o.path, o.models[unlisted].name)
	}
	if o.derived && export.IsForeignPicture(o.path) {
		return fmt.Errorf("cannot write %s: a picture that termrast did not write has that name", o.path)
	}
	return export.Replace(ctx, o.path, data)
}

// openModel reads a model to draw, prints its warnings, and keeps out from replacing its files.
func openModel(ctx context.Context, path string, model *modelFlags, out *output, progress func(float64)) (*viewport.Viewport, error) {
	vp, files, err := loadModel(ctx, path, model, progress)
	out.models = append(out.models, files)
	if err == nil {
		warnAbout(vp)
	}
	return vp, err
}

// loadModel reads a model to draw. It returns the model's files even if it fails.
func loadModel(ctx context.Context, path string, model *modelFlags, progress func(float64)) (*viewport.Viewport, modelFiles, error) {
	file, err := model.read(ctx, path, progress)
	if err != nil {
		return nil, modelFiles{input.Name(path), format.References{Unlisted: true}}, err
	}
	vp, err := viewport.New(input.Name(path), file, model.Settings)
	return vp, modelFiles{input.Name(path), file.References}, err
}

func warnAbout(vp *viewport.Viewport) {
	warn(vp.Warnings...)
	if axis := vp.Settings.Section.Axis; vp.SectionMisses() {
		low, high := vp.Span(axis)
		place := func(at float64) string { return printable.Exact(printable.Round(at, (high-low)*1e-5)) }
		warn(fmt.Sprintf("%s: the section misses the model, which goes from %s=%s to %s", vp.Name, axis, place(low), place(high)))
	}
}

// measure finds the overhangs or the thicknesses that a model is to be coloured by, if any.
func measure(ctx context.Context, vp *viewport.Viewport) error {
	if err := vp.Measurement().Run(ctx); err != nil {
		return fmt.Errorf("%s: %w", vp.Name, err)
	}
	return nil
}
