package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/termrast/format"
	"example.com/termrast/internal/printable"
)

// completeModels offers the models and folders whose paths begin with a word. Where it finds none, the shell offers its own.
func completeModels(_ *cobra.Command, _ []string, word string) ([]cobra.Completion, cobra.ShellCompDirective) {
	folder, start := filepath.Split(word)
	entries, _ := os.ReadDir(folder + ".") // one that cannot be read has nothing to offer
	var paths []cobra.Completion
	for _, entry := range entries {
		name, path := entry.Name(), folder+entry.Name()
		switch {
		case !strings.HasPrefix(name, start) || name[0] == '.' && start == "":
		case !plainPath(path): // only the shell can be trusted to quote it
			return nil, cobra.ShellCompDirectiveDefault
		case isFolder(path):
			paths = append(paths, path+string(filepath.Separator))
		case format.IsArchive(path) || format.Listed(path):
			paths = append(paths, path)
		}
	}
	if len(paths) == 1 && isFolder(paths[0]) {
		return paths, cobra.ShellCompDirectiveNoSpace
	}
	return paths, cobra.ShellCompDirectiveDefault
}

func plainPath(path string) bool {
	return printable.Text(path) == path && !strings.ContainsAny(path, " \"'`$&;|<>(){}[]*?!#~:=") && !strings.HasPrefix(path, "-")
}

// formatsText says for the help which files are read.
func formatsText() string {
	var own, programs []string
	for _, f := range format.Formats() {
		if f.Program == "" {
			own = append(own, f.Extensions...)
		} else if !slices.Contains(programs, f.Program) {
			programs = append(programs, f.Program)
		}
	}
	text := "It reads " + strings.Join(own, ", ") + "; points in columns of text; and more through " + strings.Join(programs, ", ") + "."
	return strings.Join(printable.Wrap(text, helpWidth, func(line string) int { return len(line) }), "\n")
}
