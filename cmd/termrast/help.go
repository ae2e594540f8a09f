package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/termrast/cmd/termrast/internal/viewer"
	"example.com/termrast/internal/printable"
	"example.com/termrast/terminal"
)

const (
	headingKey = "heading"
	helpWidth  = 80
)

// addFlags gives cmd the flags that bind defines, under a heading of its help, with completion of their words.
func addFlags(cmd *cobra.Command, heading string, bind func(*pflag.FlagSet)) {
	flags := pflag.NewFlagSet(heading, pflag.ContinueOnError)
	flags.SortFlags = false
	bind(flags)
	cmd.Flags().SortFlags = false
	flags.VisitAll(func(flag *pflag.Flag) {
		flag.Annotations = map[string][]string{headingKey: {heading}}
		cmd.Flags().AddFlag(flag)
		if words := choices(flag); words != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
		} else if directive, ok := pathFlags[flag.Name]; ok {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(nil, directive))
		}
	})
}

// pathFlags holds the flags for which a shell offers paths.
var pathFlags = map[string]cobra.ShellCompDirective{"output": cobra.ShellCompDirectiveDefault, "root": cobra.ShellCompDirectiveFilterDirs}

// choices returns the words that a flag takes, if it takes one of a few.
func choices(flag *pflag.Flag) []string {
	switch flag.Value.(type) {
	case *terminal.Format:
		return terminal.FormatNames()
	case *terminal.Colors:
		return terminal.ColorsNames()
	}
	if words := strings.Split(flag.Value.Type(), "|"); len(words) > 1 {
		return words
	}
	return nil
}

// printUsage differs from cobra's own in grouping the flags and keeping to 80 columns.
func printUsage(cmd *cobra.Command) error {
	const longestValue = 10 // a longer list of words goes into the text
	w := cmd.OutOrStderr()
	fmt.Fprintf(w, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasAvailableSubCommands() {
		fmt.Fprint(w, "\nCommands:\n")
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				printEntry(w, sub.Name(), sub.Short)
			}
		}
	}
	if cmd.HasExample() {
		fmt.Fprintf(w, "\nExamples:\n%s\n", cmd.Example)
	}
	last := ""
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		if heading := cmp.Or(strings.Join(flag.Annotations[headingKey], ""), "Other"); heading != last {
			last = heading
			fmt.Fprintf(w, "\n%s flags:\n", heading)
		}
		value, usage := pflag.UnquoteUsage(flag)
		if words := choices(flag); len(strings.Join(words, "|")) > longestValue {
			value, usage = "NAME", usage+": "+strings.Join(words, ", ")
		}
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if !slices.Contains([]string{"", "0", "[]", "false", "auto"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		printEntry(w, name, usage)
	})
	if !cmd.HasParent() {
		fmt.Fprintf(w, "\nIn the viewer:\n%s", viewer.KeysText())
	}
	return nil
}

func printEntry(w io.Writer, name, text string) {
	const indent = 26
	for _, line := range printable.Wrap(text, helpWidth-indent, utf8.RuneCountInString) {
		fmt.Fprintf(w, "  %-*s %s\n", indent-3, name, line)
		name = ""
	}
}
