package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/termrast/cmd/termrast/internal/demo"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewer"
	"example.com/termrast/format"
	"example.com/termrast/terminal"
)

// viewerFlags are the flags that only the viewer has.
type viewerFlags struct{ watch, keepCamera, printView bool }

func (v *viewerFlags) bind(flags *pflag.FlagSet) {
	flags.BoolVar(&v.watch, "watch", false, "reload when the model or its textures change; in a folder, show the newest file")
	flags.BoolVar(&v.keepCamera, "keep-camera", false, "keep the camera from file to file, to compare versions")
	flags.BoolVar(&v.printView, "print-view", false, "on quit, print the flags that reproduce the view")
}

// run runs the viewer, unless a still picture is what is asked for or all that can be shown.
func (v *viewerFlags) run(cmd *cobra.Command, args []string, r *renderer) error {
	asked := cmd.Flags().Changed("output") || r.sheet || r.size.X > 0
	// With --print-view the viewer runs on the controlling terminal, so that a shell can capture the flags.
	if asked || !v.printView && !terminal.Interactive(os.Stdout) {
		if v.watch || v.printView {
			return usagef("--watch and --print-view need the viewer: a terminal, and no --output, --size or --sheet")
		}
		return r.run(cmd.Context(), cmd.Flags(), args)
	}
	if v.watch && (len(args) == 0 || slices.Contains(args, input.Stdin)) {
		return usagef("--watch needs a file or a folder")
	}
	if err := r.check(cmd.Flags(), len(args)); err != nil {
		return err
	}
	options := viewer.Options{
		Read: r.model.readWith, Settings: r.model.Settings, Format: r.display.format, Colors: r.display.colors,
		Watch: v.watch, KeepCamera: v.keepCamera, PrintView: v.printView,
	}
	var models listing
	ordered := r.model.ordered(slices.Clone(args))
	steps := ordered
	if !r.model.Together {
		steps = withSteps(cmd.Context(), ordered)
	}
	switch {
	case len(args) == 0:
		options.Files, options.Read = []string{demo.ShowpieceName}, readShowpiece
	case v.watch && !r.model.Together && (slices.ContainsFunc(args, isFolder) || !slices.Equal(steps, ordered)):
		options.List = func(ctx context.Context) []string { return listWatched(ctx, withSteps(ctx, args)).files }
	default:
		models = listModels(cmd.Context(), steps)
		if len(models.files) == 0 {
			return models.report()
		}
		options.Files = r.model.gather(args, models.files)
		if v.watch && r.model.gathered != nil {
			options.Members = func(ctx context.Context) []string { return members(ctx, args) }
		}
	}
	outcome, err := viewer.Run(cmd.Context(), options)
	if options.List != nil { // a watched folder may be empty, but not unreadable
		empty := func(problem *fileError) bool { return errors.Is(problem, errNoModels) }
		models.problems = slices.DeleteFunc(listWatched(cmd.Context(), args).problems, empty)
	}
	problems := models.report()
	return cmp.Or(printOutcome(outcome), err, problems)
}

// members returns the arguments of --together, the files found through them, and the folders in which those may come and go.
func members(ctx context.Context, args []string) []string {
	models := listModels(ctx, args)
	paths := slices.Concat(args, models.folders)
	for _, model := range models.files {
		paths = append(paths, input.OnDisk(model))
	}
	return paths
}

// printOutcome prints what the viewer has to say once the screen is restored.
func printOutcome(outcome viewer.Outcome) (err error) {
	for _, message := range outcome.Messages {
		complain(message)
	}
	if outcome.View != nil {
		_, err = fmt.Println(shellLine(viewArgs(*outcome.View)))
	}
	return err
}

func readShowpiece(context.Context, string, format.Options) (*format.File, error) {
	return &format.File{Scene: demo.Showpiece()}, nil
}
