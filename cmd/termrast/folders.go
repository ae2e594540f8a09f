package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/fvbommel/sortorder"
	"golang.org/x/term"

	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/format"
)

// maxDescent is how many levels of subfolders are searched, so that naming / does not read a whole disk.
const maxDescent = 3

// listing is the models that some arguments stand for, and the errors that kept others from being found.
type listing struct {
	files    []string
	problems []*fileError
	// folders holds those that were searched.
	folders []string
}

// listModels replaces each archive and folder by the models in it or, if a folder has none, by those in its subfolders.
// Other arguments stay as they are, whether they exist or not.
func listModels(ctx context.Context, args []string) listing { return list(ctx, args, false) }

// listWatched is listModels for folders that a running job may be writing to.
func listWatched(ctx context.Context, args []string) listing { return list(ctx, args, true) }

func list(ctx context.Context, args []string, running bool) listing {
	var l listing
	for _, arg := range expandWildcards(args, runtime.GOOS) {
		files, problems, folder := len(l.files), len(l.problems), arg != input.Stdin && isFolder(arg)
		switch {
		case arg == input.Stdin && term.IsTerminal(int(os.Stdin.Fd())):
			l.fail(arg, errors.New("it is a terminal: pipe a model into it, or name a file"))
		case arg == input.Stdin && slices.Contains(l.files, arg):
		case !folder:
			if l.addFile(ctx, arg) != nil {
				l.files = append(l.files, arg) // reading it gives the error
			}
		default:
			if l.addFolder(ctx, arg, maxDescent) {
				l.fail(arg, fmt.Errorf("folders more than %d levels down were not searched: name those to include them", maxDescent))
			}
			if len(l.files) == files && len(l.problems) == problems {
				l.fail(arg, errNoModels)
			}
		}
		if folder || len(l.files) > files+1 {
			l.files = append(l.files[:files], wholeSteps(ctx, l.files[files:], running)...)
			input.SortSteps(l.files[files:])
		}
	}
	return l
}

var errNoModels = errors.New("no model files in it")

// fileError is a problem with one file or folder.
type fileError struct {
	path  string
	cause error
}

func (e *fileError) Error() string { return input.Name(e.path) + ": " + e.cause.Error() }
func (e *fileError) Unwrap() error { return e.cause }

func (l *listing) fail(path string, cause error) {
	l.problems = append(l.problems, &fileError{path, cause})
}

// report prints the problems, and returns the status that they call for.
func (l *listing) report() error {
	for _, problem := range l.problems {
		complain(problem.Error())
	}
	if len(l.problems) > 0 {
		return failure
	}
	return nil
}

// addFile adds a file or, for an archive, the models in it.
func (l *listing) addFile(ctx context.Context, path string) error {
	if !format.IsArchive(path) {
		l.files = append(l.files, path)
		return nil
	}
	models, err := format.List(ctx, path)
	slices.SortStableFunc(models, compareNames)
	l.files = append(l.files, models...)
	return err
}

// addFolder adds models in natural order, and reports whether it left deeper folders unsearched. It leaves out what is hidden,
// such as the ._part.stl that macOS adds, pipes, which would never end, and links to folders, which may form a loop.
func (l *listing) addFolder(ctx context.Context, folder string, descent int) (deeper bool) {
	l.folders = append(l.folders, folder)
	entries, err := os.ReadDir(folder)
	if err != nil {
		l.fail(folder, cmp.Or(errors.Unwrap(err), err))
	}
	slices.SortStableFunc(entries, func(a, b os.DirEntry) int { return compareNames(a.Name(), b.Name()) })
	if !os.IsPathSeparator(folder[len(folder)-1]) {
		folder += string(filepath.Separator) // Join would also drop "link/..", which need not be "."
	}
	before := len(l.files)
	var subfolders []string
	for _, entry := range entries {
		path := folder + entry.Name()
		info, err := os.Stat(path)
		switch {
		case entry.Name()[0] == '.':
		case entry.IsDir():
			subfolders = append(subfolders, path)
		case err != nil && format.Known(path):
			l.fail(path, errors.Unwrap(err))
		case err == nil && info.Mode().IsRegular() && (format.IsArchive(path) || format.Listed(path)):
			_ = l.addFile(ctx, path) // an archive may hold anything, so one without models is no fault
		}
	}
	if len(l.files) > before {
		return false
	}
	for _, subfolder := range subfolders {
		if descent == 0 || l.addFolder(ctx, subfolder, descent-1) {
			deeper = true
		}
	}
	return deeper
}

// compareNames puts part2 before Part10, and part.stl before part-final.stl.
func compareNames(a, b string) int {
	stem := func(name string) string { return strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name))) }
	return sortorder.NaturalCompare(stem(a), stem(b))
}

// expandWildcards does for * and ? what the shells of Windows leave to each program. A pattern that matches nothing stays.
func expandWildcards(args []string, system string) []string {
	if system != "windows" {
		return args
	}
	var expanded []string
	for _, arg := range args {
		volume := filepath.VolumeName(arg) // it may hold a ? of its own
		var matches []string
		if rest := arg[len(volume):]; strings.ContainsAny(rest, "*?") {
			matches, _ = filepath.Glob(volume + windowsPattern(rest)) // the pattern is well formed
		}
		if len(matches) == 0 {
			matches = []string{arg}
		}
		slices.SortStableFunc(matches, compareNames)
		expanded = append(expanded, matches...)
	}
	return expanded
}

// windowsPattern returns a pattern for [filepath.Match] in which brackets are plain, and the names with wildcards match in either case.
func windowsPattern(path string) string {
	names := strings.Split(filepath.ToSlash(path), "/")
	for i, name := range names {
		var pattern strings.Builder
		for _, r := range name {
			if r == '[' || unicode.IsLetter(r) && strings.ContainsAny(name, "*?") {
				fmt.Fprintf(&pattern, "[%c%c]", unicode.ToLower(r), unicode.ToUpper(r))
			} else {
				pattern.WriteRune(r)
			}
		}
		names[i] = pattern.String()
	}
	return filepath.FromSlash(strings.Join(names, "/"))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
