package main

import (
	"encoding/xml"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/format"
)

// ownFormats returns those that need no converter.
func ownFormats() []format.Format {
	return slices.DeleteFunc(format.Formats(), func(f format.Format) bool { return f.Program != "" })
}

func TestPreviewerRecipesNameEveryExtension(t *testing.T) {
	var want []string
	for _, f := range format.Formats() {
		if f.Program == "" || f.Name == "STEP" {
			want = append(want, f.Extensions...)
		}
	}
	text := read(t, "../../docs/terminals.md")
	for previewer, pattern := range map[string]string{
		"lf": `(?s)### lf.*?\n(obj \|[^)]*)\)`, "ranger": `(?s)### ranger.*?\n(obj \|[^)]*)\)`, "yazi": `url = "\*\.\{(.*)\}"`,
	} {
		found := regexp.MustCompile(pattern).FindStringSubmatch(text)
		if found == nil || !slices.Equal(regexp.MustCompile(`\w+`).FindAllString(found[1], -1), want) {
			t.Errorf("the recipe for %s should name %s", previewer, want)
		}
	}
}

// runTool returns what a program prints. The test is skipped without the program.
func runTool(t *testing.T, name string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		t.Skip(err)
	}
	out, err := exec.CommandContext(t.Context(), name, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestPreviewerRecipesWrapErrorsButNotPictures(t *testing.T) {
	const stub = `termrast() { echo "$*"; echo the file is truncated >&2; return 1; }` + "\n"
	text := read(t, "../../docs/terminals.md")
	recipes := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(text, -1)
	lf, ranger := recipes[0][1], "set -o pipefail; FILE_PATH=$1 PV_WIDTH=$2 PV_HEIGHT=$3; case stl in\n"+recipes[1][1]+"esac"
	yazi := "w=$2 h=$3; " + regexp.MustCompile(`run = 'piper -- (.*)'`).FindStringSubmatch(text)[1]
	for script, flags := range map[string]string{lf: "--size 12x9", ranger: "--format ascii --colors 256 --size 14x9", yazi: "--size 14x9"} {
		got := runTool(t, "bash", "-c", stub+script, "preview", "a b.STL", "14", "9")
		if want := "render " + flags + " -- a b.STL\nthe file is \ntruncated\n"; got != want {
			t.Errorf("a recipe prints %q, not %q", got, want)
		}
	}
}

func TestTheManPageKeepsLinkTextsAndTableTitles(t *testing.T) {
	page := runTool(t, "awk", "-f", "../../packaging/man.awk", "../../docs/usage.md", "../../docs/viewer.md")
	for _, want := range []string{
		"`All together` (see formats.md) for", "what `termrast info` does", "**Picture / Size**\n\nTerminal\n: ",
		"**Flag**\n\n`--together`\n: ", "**Walking**\n\n`F`\n: ",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the man page lacks %q", want)
		}
	}
	if left := regexp.MustCompile(`(?m)^\|.*|.*\]\(.*`).FindString(page); left != "" {
		t.Errorf("the man page has a link or a table: %s", left)
	}
}

func TestTheThumbnailerIsChosenForEveryExtension(t *testing.T) {
	var database struct {
		Types []struct {
			Name  string `xml:"type,attr"`
			Globs []struct {
				Pattern string `xml:"pattern,attr"`
			} `xml:"glob"`
		} `xml:"mime-type"`
	}
	if err := xml.Unmarshal([]byte(read(t, "../../packaging/termrast-mime.xml")), &database); err != nil {
		t.Fatal(err)
	}
	typeOf := map[string]string{}
	for _, entry := range database.Types {
		for _, glob := range entry.Globs {
			typeOf[glob.Pattern] = entry.Name
		}
	}
	line := "\nMimeType="
	for _, f := range ownFormats() {
		line += strings.Join(f.MIME, ";") + ";"
		for _, extension := range f.Extensions {
			if got := typeOf["*."+extension]; !slices.Contains(f.MIME, got) {
				t.Errorf("*.%s has the type %q, not one of %s", extension, got, f.MIME)
			}
		}
	}
	if !strings.Contains(read(t, "../../packaging/termrast.thumbnailer"), line) {
		t.Errorf("the thumbnailer should have %s", line)
	}
}

func TestHelpAndCompletionKnowEveryExtension(t *testing.T) {
	t.Chdir(t.TempDir())
	help := regexp.MustCompile(`\w+`).FindAllString(succeed(t, "--help"), -1)
	want := []string{"sub/points.csv"}
	write(t, want[0], "x,y,z\n0,0,0\n1,2,3\n4,5,6\n")
	write(t, "sub/notes.txt", "no model")
	for _, f := range format.Formats() {
		for _, extension := range f.Extensions {
			want = append(want, "sub/a."+extension)
			write(t, "sub/a."+extension, "")
			if f.Program == "" && !slices.Contains(help, extension) {
				t.Errorf("the help does not name %s", extension)
			}
		}
	}
	slices.Sort(want)
	for _, command := range []string{"", "render", "info", "bench", "diff"} {
		lines := strings.Fields(termrast(t, "__complete "+command+" sub/").stdout)
		if got := lines[:len(lines)-1]; !slices.Equal(got, want) {
			t.Errorf("%q completes to %s", command, got)
		}
	}
	write(t, "sub/b $(x).obj", "")
	if got := termrast(t, "__complete render sub/b").stdout; got != ":0\n" {
		t.Errorf("a name that needs quotes completes to %q", got)
	}
}
