package viewer

import (
	"fmt"
	"image"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/terminal/cells"
)

func TestManualListsTheKeys(t *testing.T) {
	table := "|---|---|---|\n"
	for _, group := range keyTable() {
		for _, b := range group.bindings {
			table += fmt.Sprintf("| %s | `%s` | %s |\n", group.title, b.label, b.help)
			group.title = ""
		}
	}
	manual, err := os.ReadFile("../../../../docs/viewer.md")
	if err != nil || !strings.Contains(strings.ReplaceAll(string(manual), "\r", ""), table+"\n") {
		t.Errorf("docs/viewer.md (%v) should hold:\n%s", err, table)
	}
}

// boundKeys returns the name of every key in the table.
func boundKeys() (keys []string) {
	for _, group := range keyTable() {
		for _, b := range group.bindings {
			keys = append(keys, strings.Fields(b.keys)...)
		}
	}
	return keys
}

func TestNoKeyIsBoundTwice(t *testing.T) {
	keys := boundKeys()
	for i, key := range keys {
		if slices.Contains(keys[:i], key) {
			t.Errorf("%s is bound twice", key)
		}
	}
}

func TestStatusLineFitsAndKeepsWhatMatters(t *testing.T) {
	segments := []segment{
		elastic(identity, "模型-a-long-name-final.stl", 12, quiet),
		{rank: urgent, text: "distance 12.5 mm", short: "12.5 mm"},
		{rank: extra, text: "12 triangles"},
		{rank: identity, text: "? help"},
	}
	line := func(width int) string {
		return strings.Join(slices.DeleteFunc(fitSegments(segments, width), func(s string) bool { return s == "" }), gap)
	}
	for width := range 90 {
		if got := line(width); cells.TextWidth(got) > width || width >= 7 && !strings.Contains(got, "12.5 mm") {
			t.Errorf("in %d columns: %q", width, got)
		}
	}
	for width, want := range map[int]string{
		15: "12.5 mm  ? help",
		30: "模型-a-long..  12.5 mm  ? help",
		55: "模型-a-long-name-final.stl  distance 12.5 mm  ? help",
		70: "模型-a-long-name-final.stl  distance 12.5 mm  12 triangles  ? help",
	} {
		if got := line(width); got != want {
			t.Errorf("in %d columns: %q, want %q", width, got, want)
		}
	}
}

func TestScreenshotNames(t *testing.T) {
	for path, want := range map[string]string{
		"a/Würfel v1.2.stl.gz": "Würfel_v1.2", "-": "termrast", "--rf\x1b$(x).obj": "rf___x_", ".stl": "termrast",
	} {
		if got := screenshotStem(path); got != want {
			t.Errorf("%q gives %q, want %q", path, got, want)
		}
	}
}

func TestHelpPagesFitAndHoldEveryKeyWithTheBasicsFirst(t *testing.T) {
	for _, size := range []image.Point{{76, 21}, {156, 47}, {38, 5}} {
		pages, text := helpPages(size.X, size.Y), ""
		for _, page := range pages {
			for i, line := range page {
				text += line.String() + "\n"
				if cells.TextWidth(line.String()) > size.X || i >= size.Y {
					t.Errorf("in %v, row %d is %q", size, i, line)
				}
			}
		}
		for _, group := range keyTable() {
			for _, b := range group.bindings {
				if !regexp.MustCompile(regexp.QuoteMeta(b.help) + `\s`).MatchString(text) {
					t.Errorf("in %v there is no room for %q", size, b.help)
				}
			}
		}
		if !strings.Contains(fmt.Sprint(pages[0]), "wireframe") {
			t.Errorf("in %v the first page is %v", size, pages[0])
		}
	}
}

func TestNamesAreCutOnlyAsFarAsNeeded(t *testing.T) {
	long := strings.Repeat("abcdefghij", 6) + ".stl"
	for width := 20; width < 80; width++ {
		got := fitSegments([]segment{name(identity, long, 12, quiet), {rank: identity, text: "? help"}}, width)[0]
		if len(got) != min(len(long), width-len(gap+"? help")) || !strings.HasSuffix(got, ".stl") {
			t.Errorf("in %d columns: %q", width, got)
		}
	}
}
