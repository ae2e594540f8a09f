package main

import (
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/termrast/cmd/termrast/internal/facts"
)

const manual = "../../docs/usage.md"

func TestManualListsEachCommandsFlags(t *testing.T) {
	documented := map[string][]string{} // the flags in the tables under each heading
	for section := range strings.SplitSeq(read(t, manual), "\n#") {
		heading, _, _ := strings.Cut(section, "\n")
		for _, row := range regexp.MustCompile("(?m)^\\| `--([a-z-]+)").FindAllStringSubmatch(section, -1) {
			name := strings.Trim(heading, "# \r")
			documented[name] = append(documented[name], row[1])
		}
	}
	const several, model, view, terminal = "Several files", "Model flags", "View flags", "Terminal flags"
	headings := map[string][]string{
		"termrast": {"The viewer", "render", several, model, view, terminal},
		"render":   {"render", several, model, view, terminal},
		"diff":     {"diff", "render", model, view, terminal},
		"info":     {"info", model},
		"bench":    {"bench", model, view},
		"demo":     {"demo", terminal},
		"doctor":   {terminal},
	}
	root := newRootCommand()
	for _, cmd := range append(root.Commands(), root) {
		var got, want []string
		for _, heading := range headings[cmd.Name()] {
			got = append(got, documented[heading]...)
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if flag.Name != "version" && flag.Name != "help" {
				want = append(want, flag.Name)
			}
		})
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("%s has the flags\n%v\nand the manual lists\n%v", cmd.Name(), want, got)
		}
	}
}

func TestManualNamesEveryChoice(t *testing.T) {
	text := read(t, manual)
	newRootCommand().Flags().VisitAll(func(flag *pflag.Flag) {
		row := regexp.MustCompile("(?m)^\\| `--" + flag.Name + " .*").FindString(text)
		for _, word := range choices(flag) {
			if !strings.Contains(row, "`"+word+"`") {
				t.Errorf("the manual does not name --%s %s", flag.Name, word)
			}
		}
	})
}

func TestHelpKeepsTo80Columns(t *testing.T) {
	for _, name := range []string{"", "render", "info", "diff", "bench", "demo", "doctor"} {
		for line := range strings.SplitSeq(succeed(t, name+" --help"), "\n") {
			if len(line) > 80 || strings.HasSuffix(line, " ") {
				t.Errorf("termrast %s --help: %q", name, line)
			}
		}
	}
}

func TestManualNamesEveryJSONField(t *testing.T) {
	text := read(t, manual)
	for _, kind := range []reflect.Type{reflect.TypeFor[facts.Summary](), reflect.TypeFor[refusal](), reflect.TypeFor[timings]()} {
		for _, field := range reflect.VisibleFields(kind) {
			if name := field.Tag.Get("json"); name != "" && !strings.Contains(text, "`"+name+"`") {
				t.Errorf("the manual does not name %s", name)
			}
		}
	}
}

func TestLibraryPageCompiles(t *testing.T) {
	source := `package page
import ("context"; "fmt"; "image"; "image/color"; "image/png"; "io")
`
	for _, name := range []string{"camera", "format", "framebuffer", "geom", "rasterizer", "scene", "terminal", "terminal/cells"} {
		source += `import "example.com/termrast/` + name + "\"\n"
	}
	for _, block := range regexp.MustCompile("(?s)```go(.*?)```").FindAllStringSubmatch(read(t, "../../docs/library.md"), -1) {
		source += "func _(ctx context.Context, w io.Writer) error {" + block[1] + "}\n"
	}
	path := filepath.Join(t.TempDir(), "page.go")
	write(t, path, source)
	if out, err := exec.Command("go", "build", path).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
