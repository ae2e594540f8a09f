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
	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/framebuffer"
)

const (
	stdout     = "-"
	defaultFPS = 25
)

// output is the picture file that --output names.
type output struct {
	path string
	// inputs are the files read so far, which must not be replaced.
	inputs []string
	// unread is a model that failed, so that its textures are not known.
	unread string
}

func (o *output) bind(flags *pflag.FlagSet, usage string) {
	flags.StringVarP(&o.path, "output", "o", "", usage)
}

func (o *output) isGIF() bool { return strings.EqualFold(filepath.Ext(o.path), ".gif") }

// namesPicture reports whether path ends as the files that --output writes do.
func namesPicture(path string) bool {
	return slices.Contains([]string{".png", ".gif"}, strings.ToLower(filepath.Ext(path)))
}

// check finds what is wrong with the output before any work is done.
func (o *output) check(flags *pflag.FlagSet, inputs ...string) error {
	if o.inputs = append(o.inputs, inputs...); slices.Contains(inputs, stage.Stdin) {
		o.inputs = append(o.inputs, os.Stdin.Name()) // a shell may have opened the output for it
	}
	switch {
	case !flags.Changed("output"):
		return nil
	case o.path == stdout && term.IsTerminal(int(os.Stdout.Fd())):
		return usagef("--output - writes a PNG file: send it to a file or a pipe")
	case o.path == stdout:
		return nil
	}
	if err := export.CheckOutput(o.path, o.inputs...); err != nil {
		return err
	}
	info, err := os.Stat(o.path)
	if stream := err == nil && !info.Mode().IsRegular(); !stream && !namesPicture(o.path) {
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
	data, err := loop.GIF(size, fps, meter.track("drawing"))
	if err != nil {
		return err
	}
	return o.save(ctx, data)
}

func (o *output) save(ctx context.Context, data []byte) error {
	meter.clear()
	if o.path == stdout {
		_, err := os.Stdout.Write(data)
		return err
	}
	if err := export.CheckOutput(o.path, o.inputs...); err != nil {
		return err
	}
	if o.unread != "" && export.CouldBeTexture(o.path) {
		return fmt.Errorf("cannot write %s: it may be a texture of %s, which could not be read", o.path, o.unread)
	}
	return export.Replace(ctx, o.path, data)
}

// openModel reads a model to draw, prints its warnings, and keeps out from replacing its files.
func openModel(ctx context.Context, path string, settings stage.Settings, out *output, progress func(float64)) (*stage.Stage, error) {
	s, err := stage.Open(ctx, path, settings, progress)
	if err != nil {
		out.unread = stage.Name(path)
		return nil, err
	}
	warn(s.File.Warnings...)
	if s.SectionMisses() {
		low, high := s.Span(settings.Section.Axis)
		warn(fmt.Sprintf("%s: the section misses the model, which goes from %s=%.6g to %.6g", s.Name, settings.Section.Axis, low, high))
	}
	out.inputs = append(out.inputs, s.File.Paths...)
	return s, nil
}
