package stage

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"example.com/termrast/format"
)

// Files replaces each folder among paths by the models in it or, if it has none, by those in its subfolders.
// Other paths stay as they are, whether they exist or not. It fails if nothing is left.
func Files(paths []string) ([]string, error) {
	var files, folders []string
	for _, path := range paths {
		if info, err := os.Stat(path); path == Stdin || err != nil || !info.IsDir() {
			if path == Stdin && term.IsTerminal(int(os.Stdin.Fd())) {
				return nil, errors.New("standard input is a terminal: pipe a model into it, or name a file")
			}
			if path != Stdin || !slices.Contains(files, path) {
				files = append(files, path)
			}
			continue
		}
		models, err := modelsIn(path, maxDescent)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", Name(path), cmp.Or(errors.Unwrap(err), err))
		}
		files, folders = append(files, models...), append(folders, Name(path))
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: no model files in it", strings.Join(folders, ", "))
	}
	return files, nil
}

// maxDescent is how many levels of subfolders are searched, so that naming / does not read a whole disk.
const maxDescent = 3

// modelsIn lists models in natural order. It leaves out what is hidden, such as the ._part.stl
// that macOS adds, pipes, which would never end, and links to folders, which may form a loop.
func modelsIn(folder string, descent int) ([]string, error) {
	entries, err := os.ReadDir(folder)
	slices.SortStableFunc(entries, func(a, b os.DirEntry) int { return compareNatural(a.Name(), b.Name()) })
	if !os.IsPathSeparator(folder[len(folder)-1]) {
		folder += string(filepath.Separator) // Join would also drop "link/..", which need not be "."
	}
	var models, subfolders []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.':
		case entry.IsDir():
			subfolders = append(subfolders, folder+name)
		case format.Known(name):
			if info, err := os.Stat(folder + name); err == nil && info.Mode().IsRegular() {
				models = append(models, folder+name)
			}
		}
	}
	if len(models) == 0 && descent > 0 {
		for _, subfolder := range subfolders {
			below, _ := modelsIn(subfolder, descent-1) // one that cannot be read, such as lost+found, holds none
			models = append(models, below...)
		}
	}
	return models, err
}

// compareNatural puts part2 before Part10, and part.stl before part-final.stl.
func compareNatural(a, b string) int {
	stem := func(name string) string { return strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name))) }
	for a, b = stem(a), stem(b); a != "" && b != ""; {
		restA, restB := strings.TrimLeft(a, "0123456789"), strings.TrimLeft(b, "0123456789")
		order := cmp.Compare(a[0], b[0])
		if restA == a || restB == b {
			restA, restB = a[1:], b[1:]
		} else {
			x, y := strings.TrimLeft(a[:len(a)-len(restA)], "0"), strings.TrimLeft(b[:len(b)-len(restB)], "0")
			order = cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
		}
		if order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(a, b)
}
