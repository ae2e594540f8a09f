package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// app is the folder of the application's own packages.
const app = "cmd/termrast/internal/"

// layers lists the packages from the top. Each imports only from the rows below its own.
var layers = [][]string{
	{"cmd/termrast"},
	{app + "viewer", app + "change"},
	{app + "export", app + "facts", app + "demo"},
	{app + "viewport"},
	{app + "fields"},
	{app + "parts", app + "input"},
	{"terminal"},
	{"terminal/sixel", "terminal/kitty"},
	{"terminal/cells", "rasterizer", "format"},
	{"internal/mesh/diff", "internal/mesh/printing", "internal/volume"},
	{"camera", "scene", "internal/palette"},
	{"internal/mesh/solid"},
	{"internal/mesh/bvh"},
	{"internal/mesh"},
	{"internal/kernel"},
	{"framebuffer", "geom", "internal/downsample"},
	{"internal/lazy"},
	{"internal/grow", "internal/interrupt", "internal/parallel", "internal/pixel", "internal/printable", "internal/srgb"},
}

// owner returns the package of which a folder is a private part, or the folder itself.
func owner(folder string) string {
	if !strings.HasPrefix(folder, app) {
		folder, _, _ = strings.Cut(folder, "/internal/")
	}
	return folder
}

func layer(folder string) int {
	return slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, owner(folder)) })
}

// The sources are read directly, so that the files of every platform count.
func TestImportsGoDownTheLayers(t *testing.T) {
	err := fs.WalkDir(os.DirFS("../.."), ".", func(name string, _ fs.DirEntry, err error) error {
		from := path.Dir(name)
		if name == "e2e" || name == "examples" || name == "internal/kernel/gen" {
			return fs.SkipDir
		}
		// Packages such as internal/picturetest serve tests alone, and no layer may import them.
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.HasSuffix(from, "test") {
			return err
		}
		if layer(from) < 0 {
			t.Errorf("%s is in no layer", name)
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			to, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "example.com/termrast/")
			upwards := ours && owner(to) != owner(from) && layer(to) <= layer(from)
			// Only the terminal's packages know of tcell, and only the command of flags.
			misplaced := strings.Contains(to, "/tcell") && !strings.HasPrefix(from, "terminal") ||
				strings.Contains(to, "/spf13/") && from != "cmd/termrast"
			if upwards || misplaced {
				t.Errorf("%s must not import %s", name, to)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
