// Package viewer is the interactive viewer. One goroutine, the terminal loop's,
// owns its state; loading, watching, inspecting and saving run beside it and post their results.
package viewer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/format"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
)

// Options are the viewer's flags.
type Options struct {
	Settings stage.Settings
	Format   terminal.Format
	Colors   terminal.Colors

	Watch, KeepCamera, PrintView bool
}

// Bind adds the flags that only the viewer has.
func (o *Options) Bind(flags *pflag.FlagSet) {
	flags.BoolVar(&o.Watch, "watch", o.Watch, "reload when the model or its textures change")
	flags.BoolVar(&o.KeepCamera, "keep-camera", o.KeepCamera, "keep the camera from file to file, to compare versions")
	flags.BoolVar(&o.PrintView, "print-view", o.PrintView, "on quit, print the flags that reproduce the view")
}

// Check reports options that make no sense for these paths.
func (o *Options) Check(paths []string) error {
	if o.Watch && (len(paths) == 0 || slices.Contains(paths, stage.Stdin)) {
		return errors.New("--watch needs a file")
	}
	return o.Settings.Check()
}

// Run shows files, folders or standard input until the user quits. A single
// file that fails at once gives its error and leaves the screen untouched.
func Run(ctx context.Context, paths []string, opt Options) error {
	files, err := stage.Files(paths)
	if err != nil {
		return err
	}
	return newViewer(files, stage.Read, opt).run(ctx)
}

// Show is [Run] for a valid scene that comes from no file.
func Show(ctx context.Context, name string, s *scene.Scene, opt Options) error {
	opt.Watch = false
	read := func(context.Context, string, func(float64)) (*format.File, error) { return &format.File{Scene: s}, nil }
	return newViewer([]string{name}, read, opt).run(ctx)
}

// patience is how long the first file may take before the screen is taken over to show progress.
const patience = 400 * time.Millisecond

func (v *viewer) run(ctx context.Context) error {
	defer v.shelf.close()
	if v.watching {
		var err error
		if v.watcher, err = newWatcher(v.app.Go, func() { v.post(v.reload) }); err != nil {
			return err
		}
		defer v.watcher.close()
	}
	v.open(0)
	if first := v.wanted; len(v.shelf.paths) == 1 {
		select {
		case <-first.done:
			if v.fatal(first) {
				return first.err
			}
		case <-time.After(patience):
		case <-ctx.Done():
			return ctx.Err()
		}
	}

	defer context.AfterFunc(ctx, func() { v.app.Quit(ctx.Err()) })()
	if err := v.app.Run(); err != nil {
		return err
	}
	return v.farewell()
}

// farewell tells what should outlast the screen. It fails if no model could be shown.
func (v *viewer) farewell() error {
	var failure error
	if !v.everShown {
		failure, v.remarks[v.index] = v.failure, nil
	}
	for _, remark := range slices.Concat(slices.Concat(v.remarks...), v.shots.wait()) {
		fmt.Fprintln(os.Stderr, "termrast:", remark)
	}
	if v.printView && v.stage != nil {
		v.stage.Camera = v.rig.goal
		_, failure = fmt.Println(v.stage.Snapshot())
	}
	return failure
}
