package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func newRootCommand() *cobra.Command {
	var (
		r    renderer
		view viewerFlags
	)
	root := &cobra.Command{
		Use:   "termrast [FILE|FOLDER...]",
		Short: "Look at 3D models in a terminal",
		Long: `Look at 3D models, point clouds, splats and simulation results in a terminal.
With no file it shows a built-in scene, and - is standard input. Into a pipe, or
with --output, it does what render does.

` + formatsText(),
		Example: `  termrast model.glb
  termrast --watch part.stl
  termrast tile.laz --color-by classification
  termrast downloads/`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          notMistyped,
		RunE: func(cmd *cobra.Command, args []string) error {
			return view.run(cmd, args, &r)
		},
		SuggestionsMinimumDistance: 2,
	}
	addFlags(root, "Viewer", view.bind)
	r.bind(root, anyOutput)
	addFlags(root, "Several files", r.bindSeveral)
	root.Flags().BoolP("version", "v", false, "print the version")
	root.PersistentFlags().BoolP("help", "h", false, "print this help")
	root.AddCommand(newRenderCommand(), newInfoCommand(), newDiffCommand(), newBenchCommand(), newDemoCommand(), newDoctorCommand())
	for _, cmd := range append(slices.Clone(root.Commands()), root) {
		if strings.Contains(cmd.Use, "FILE") || strings.Contains(cmd.Use, "OLD NEW") {
			cmd.ValidArgsFunction = completeModels
		}
	}
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil { // cobra's own takes an unknown shell for a success
		completion.Args = cobra.ArbitraryArgs
		completion.RunE = func(*cobra.Command, []string) error { return usagef("completion takes bash, zsh, fish or powershell") }
	}
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return checkDashes(cmd, os.Args[1:]) }
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return cmp.Or(checkDashes(cmd, os.Args[1:]), explainFlag(cmd, err))
	})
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

// checkDashes refuses a long flag with one dash. The parser would take -ortho for -o rtho.
func checkDashes(cmd *cobra.Command, args []string) error {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		word, _, joined := strings.Cut(args[i], "=")
		flag := cmd.Flags().Lookup(strings.TrimLeft(word, "-"))
		if len(word) == 2 && word[0] == '-' {
			flag = cmd.Flags().ShorthandLookup(word[1:])
		}
		switch {
		case flag == nil || word == flag.Name:
		case word == "-"+flag.Name:
			return usagef("%s takes two dashes: -%[1]s", word)
		case flag.NoOptDefVal == "" && !joined:
			i++ // its value may look like a flag
		}
	}
	return nil
}

// explainFlag makes a usage error of the parser's, with what may have been meant.
func explainFlag(cmd *cobra.Command, err error) error {
	if bad, ok := errors.AsType[*strconv.NumError](err); ok {
		want := map[string]string{"ParseBool": "no value", "ParseInt": "a whole number", "ParseFloat": "a number"}[bad.Func]
		return usagef("%s", strings.Replace(err.Error(), bad.Error(), "want "+want, 1))
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return usageError{err}
	}
	name := unknown.GetSpecifiedName()
	var owners []string
	for _, other := range append([]*cobra.Command{cmd.Root()}, cmd.Root().Commands()...) {
		if other.Flags().Lookup(name) != nil {
			owners = append(owners, fmt.Sprintf("'%s --%s'", other.CommandPath(), name))
		}
	}
	if owners != nil {
		return usagef("%w: it goes in %s", err, strings.Join(owners, " or "))
	}
	for distance := range 3 {
		names := cobra.Command{SuggestionsMinimumDistance: distance} // cobra suggests only commands
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names.AddCommand(&cobra.Command{Use: flag.Name, Run: cmd.HelpFunc()}) })
		if meant := names.SuggestionsFor(name); len(meant) > 0 {
			return usagef("%w: did you mean --%s?", err, strings.Join(meant, " or --"))
		}
	}
	return usageError{err}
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
