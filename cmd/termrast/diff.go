package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/termrast/cmd/termrast/internal/change"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/cmd/termrast/internal/viewer"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/format"
	"example.com/termrast/terminal"
)

// different is the exit status of diff --check for two shapes.
const different status = 3

// pipedBackground is what the unchanged parts blend with in a pager, whose own background cannot be asked for.
var pipedBackground = color.RGBA{18, 18, 18, 255}

func newDiffCommand() *cobra.Command {
	var d differ
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what material was added and removed between two models",
		Long: `Show added material in green and removed material in red, over the unchanged
rest, with their volumes and the greatest distance. The same shape in another
format or triangulation is no change. /dev/null stands for no file.`,
		Example: `  termrast diff old.stl new.stl
  termrast diff old.stl new.3mf -o change.png
  termrast diff --check expected.stl built.stl
  git difftool -y -x 'termrast diff' -- '*.stl'
  git config diff.termrast.command 'termrast diff --git --'`,
		RunE: func(cmd *cobra.Command, args []string) error { return d.run(cmd.Context(), cmd.Flags(), args) },
	}
	addFlags(cmd, "Diff", func(flags *pflag.FlagSet) {
		flags.BoolVar(&d.json, "json", false, "print the volumes and the distance as one line of JSON")
		flags.BoolVar(&d.check, "check", false, "exit with status 3 if the shapes differ")
		flags.BoolVar(&d.git, "git", false, "take the arguments that git gives a diff driver, and print a still")
	})
	d.render.bind(cmd, "a .png or .gif `FILE`")
	cmd.Flags().Lookup("faults").Hidden = true
	cmd.Flags().Lookup("only").Usage = "show only the picture's parts that match a `GLOB`: unchanged, added or removed; repeatable"
	return cmd
}

// differ holds the flags of diff.
type differ struct {
	json, check, git bool
	render           renderer
}

// side is one of the two files, and what messages call it.
type side struct{ path, name string }

func (s side) absent() bool { return s.path == os.DevNull || s.path == "/dev/null" } // git writes the latter on Windows too

func (d *differ) run(ctx context.Context, flags *pflag.FlagSet, args []string) error {
	if d.git {
		return d.runForGit(ctx, flags, args)
	}
	if len(args) != 2 {
		return usagef("diff takes two files, the old and the new")
	}
	return d.compare(ctx, flags, side{args[0], input.Name(args[0])}, side{args[1], input.Name(args[1])})
}

// runForGit takes a path; the file, hash and mode of the old version and of the new; and, after a rename, the new
// path and a description. An unmerged file has only its path. See GIT_EXTERNAL_DIFF in git's manual.
func (d *differ) runForGit(ctx context.Context, flags *pflag.FlagSet, args []string) error {
	switch len(args) {
	case 1:
		_, err := fmt.Println(input.Name(args[0]) + ": unmerged")
		return err
	case 7, 8, 9:
	default:
		return usagef("--git takes the arguments of a diff driver: git config diff.termrast.command 'termrast diff --git --'")
	}
	before, after := side{args[1], "a/" + input.Name(args[0])}, side{args[4], "b/" + input.Name(args[0])}
	if len(args) > 7 {
		after.name = "b/" + input.Name(args[7])
	}
	if _, err := fmt.Println("diff", before.name, after.name); err != nil {
		return err
	}
	err := d.compare(ctx, flags, before, after)
	if unreadable, ok := errors.AsType[*fileError](err); ok && !d.check { // a failure would keep git from going on to the next file
		complain(unreadable.Error())
		return nil
	}
	return err
}

func (d *differ) compare(ctx context.Context, flags *pflag.FlagSet, before, after side) error {
	r := &d.render
	saved := flags.Changed("output")
	switch {
	case before.path == input.Stdin && after.path == input.Stdin:
		return usagef("only one of the files can be standard input")
	case before.absent() && after.absent():
		return usagef("diff needs at least one file")
	case r.output.path == stdout && (d.json || d.git):
		return usagef("--output - goes with neither --json nor --git, which print too")
	case r.model.Faults: // those of the picture's own mesh would mislead
		return usagef("--faults does not go with diff; use it on each file")
	}
	if err := cmp.Or(r.check(flags, 1), r.output.check(flags, before.path, after.path)); err != nil {
		return err
	}
	if filter := r.model.Parts; (d.json || d.check) && len(filter.Only)+len(filter.Hide) > 0 {
		warn("--only and --hide choose among the picture's parts: the whole models are compared")
	}
	if r.model.Time != nil {
		warn("--time changes nothing: diff compares the poses that the files store")
		r.model.Time = nil
	}
	c, err := d.measure(ctx, before, after)
	if err != nil {
		return err
	}
	shown := after
	if after.absent() {
		shown = before
	}
	draw := func() error {
		if !saved && (!c.Differs || d.json || d.check) { // as with text, files that are the same have nothing to show
			return nil
		}
		return d.show(ctx, c, shown, saved)
	}
	steps := []func() error{draw, func() error { return d.print(c, shown) }}
	if d.git { // a pager shows the top
		slices.Reverse(steps)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	if d.check && c.Differs {
		return different
	}
	return nil
}

func (d *differ) print(c *change.Change, s side) (err error) {
	switch {
	case d.json:
		err = printJSON(c.Summary)
	case d.git:
		_, err = fmt.Println(c.Text())
	case d.render.output.path != stdout: // the name tells apart the lines that git difftool leaves
		_, err = fmt.Println(filepath.Base(s.name) + ": " + c.Text())
	}
	return err
}

func (d *differ) measure(ctx context.Context, before, after side) (*change.Change, error) {
	defer progressBar.clear()
	var files [2]*format.File
	plate := d.render.model.Parts.Plate
	d.render.model.whole = true
	d.render.model.Parts.Plate = 0 // it chooses from the files; the picture has none
	for i, s := range [...]side{before, after} {
		if s.absent() {
			continue
		}
		file, err := d.render.model.read(ctx, s.path, progressBar.track("reading"))
		if err != nil {
			return nil, cmp.Or[error](ctx.Err(), &fileError{s.name, errors.New(input.Cause(s.path, err.Error()))})
		}
		if plate > 0 {
			if _, err := parts.NewTree(file.Scene).Check(parts.Filter{Plate: plate}); err != nil {
				return nil, &fileError{s.name, err}
			}
		}
		for _, warning := range file.Warnings {
			warn(s.name + ": " + input.Cause(s.path, warning))
		}
		d.render.output.models = append(d.render.output.models, modelFiles{s.name, file.References})
		files[i] = file
	}
	defer progressBar.announce("comparing")()
	c, err := change.Compare(ctx, files[0], files[1], plate)
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), &fileError{after.name, err})
	}
	c.Old, c.New = before.path, after.path
	return c, nil
}

// show runs the viewer, unless a still picture is what is asked for or all that can be shown.
func (d *differ) show(ctx context.Context, c *change.Change, s side, saved bool) error {
	r := &d.render
	asked := saved || r.sheet || r.size.X > 0
	if d.git { // git prefers a driver to the difftool, so the driver must stand in for that
		asked = saved || os.Getenv("GIT_EXTERNAL_DIFF") != "git-difftool--helper"
	}
	done := progressBar.announce("comparing")
	file, err := c.File(ctx)
	done()
	progressBar.clear()
	if err != nil {
		return err
	}
	if !asked && terminal.Interactive(os.Stdout) {
		added, removed, distance := c.Phrases()
		caption := []viewer.Phrase{{Text: added, Color: change.AddedColor}, {Text: removed, Color: change.RemovedColor}, {Text: distance}}
		read := func(context.Context, string, format.Options) (*format.File, error) { return file, nil }
		outcome, err := viewer.Run(ctx, viewer.Options{
			Files: []string{s.path}, Read: read, Settings: r.model.Settings, Format: r.display.format, Colors: r.display.colors,
			Caption: caption,
		})
		return cmp.Or(printOutcome(outcome), err)
	}
	var still terminal.Still
	if r.output.path == "" {
		still, err = r.display.still(r.size)
		if err != nil {
			return err
		}
	}
	settings := r.model.Settings
	if !saved && !terminal.Interactive(os.Stdout) && settings.Background.A == 0 {
		settings.Background = pipedBackground
	}
	vp, err := viewport.New(s.name, file, settings)
	if err != nil {
		return err
	}
	warnAbout(vp)
	return r.drawModel(ctx, vp, still)
}
