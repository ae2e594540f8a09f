package main

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/termrast/terminal"
)

func newRootCommand() *cobra.Command {
	var (
		r                renderer
		watch, printView bool
	)
	root := &cobra.Command{
		Use:   "termrast [FILE|FOLDER...]",
		Short: "Look at 3D models in a terminal",
		Long: `Look at 3D models in a terminal: OBJ, STL, PLY, OFF, glTF and 3MF, and more
through assimp. With no file it shows a built-in scene, and - is standard input.
Into a pipe, or with --output, it does what render does.

In the viewer the arrows turn the model, c cuts it open, d measures, i tells
whether it is printable, n and p browse, s saves a picture, ? lists every key,
and q quits.`,
		Example: `  termrast model.glb
  termrast --watch part.stl
  termrast downloads/`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          notMistyped,
		RunE: func(cmd *cobra.Command, args []string) error {
			if r.output.path != "" || r.sheet || !terminal.Interactive(os.Stdout) {
				return r.run(cmd.Flags(), args)
			}
			return errors.ErrUnsupported
		},
		SuggestionsMinimumDistance: 2,
	}
	addFlags(root, "Viewer", func(flags *pflag.FlagSet) {
		flags.BoolVar(&watch, "watch", false, "reload when the file or its textures change")
		flags.BoolVar(&printView, "print-view", false, "on quit, print the flags that give the last view")
	})
	r.bind(root)
	root.Flags().Bool("version", false, "print the version")
	root.PersistentFlags().BoolP("help", "h", false, "print this help")
	root.AddCommand(newRenderCommand(), newInfoCommand(), newBenchCommand(), newDemoCommand(), newDoctorCommand())
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	root.SetUsageFunc(printUsage)
	cobra.MousetrapHelpText = "" // on Windows a model may be dropped on the program
	return root
}

// notMistyped refuses a first argument that is no file and looks like a command.
func notMistyped(cmd *cobra.Command, args []string) error {
	if len(args) == 0 || len(args[0]) < 3 {
		return nil
	}
	if _, err := os.Lstat(args[0]); errors.Is(err, fs.ErrNotExist) {
		if meant := cmd.SuggestionsFor(args[0]); len(meant) > 0 {
			return usagef("%s is neither a file nor a command: did you mean %s?", args[0], slices.Min(meant))
		}
	}
	return nil
}

// takes checks the number of arguments. A negative most sets no limit.
func takes(what string, least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usagef("%s takes %s", cmd.Name(), what)
		}
		return nil
	}
}
