package viewer

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/termrast/format"
	"example.com/termrast/internal/stage"
)

// Files replaces each folder among paths by the models in it, in natural order.
// Other paths stay as they are, whether they exist or not. It fails if nothing is left.
func Files(paths []string) ([]string, error) {
	var files, folders []string
	for _, path := range paths {
		if info, err := os.Stat(path); path == stage.Stdin || err != nil || !info.IsDir() {
			if path != stage.Stdin || !slices.Contains(files, path) {
				files = append(files, path)
			}
			continue
		}
		models, err := modelsIn(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", stage.Name(path), cmp.Or(errors.Unwrap(err), err))
		}
		files, folders = append(files, models...), append(folders, stage.Name(path))
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: no model files in it", strings.Join(folders, ", "))
	}
	return files, nil
}

// modelsIn leaves out hidden files, such as the ._part.stl that macOS adds, and pipes, which would never end.
func modelsIn(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if !os.IsPathSeparator(folder[len(folder)-1]) {
		folder += string(filepath.Separator) // Join would also drop "link/..", which need not be "."
	}
	var models []string
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && format.Known(name) {
			if info, err := os.Stat(folder + name); err == nil && info.Mode().IsRegular() {
				models = append(models, folder+name)
			}
		}
	}
	slices.SortStableFunc(models, compareNatural)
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
