package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"example.com/termrast/cmd/termrast/internal/facts"
)

// binary is the program, built once for all tests.
var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "termrast")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "termrast.exe")
	if out, err := exec.Command("go", "build", "-ldflags=-X main.release=9.8.7", "-o", binary, ".").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	m.Run()
}

// The tetrahedron has the volume 4, and without its last face three open edges.
const (
	openOBJ  = "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 1 4 3\n"
	solidOBJ = openOBJ + "f 2 3 4\n"
)

// workshop moves the test to a new folder of models.
func workshop(t *testing.T) {
	t.Chdir(t.TempDir())
	var skin bytes.Buffer
	if err := png.Encode(&skin, image.NewGray(image.Rect(0, 0, 4, 2))); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"solid.obj": solidOBJ, "open.obj": openOBJ, "broken.obj": "v 0 0 0\nf 1 2 9\n",
		"painted.obj": "mtllib paint.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
		"paint.mtl":   "newmtl skin\nmap_Kd skin.png\n", "skin.png": skin.String(),
		"bare.obj":    "mtllib lost.mtl\nusemtl skin\n" + solidOBJ,
		"parts/a.obj": solidOBJ, "parts/b.obj": openOBJ, "parts/._a.obj": "\x00", "parts/notes.txt": "", "empty/notes.txt": "",
	} {
		write(t, name, content)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

type result struct {
	status         status
	stdout, stderr string
}

func (r result) String() string {
	return fmt.Sprintf("status %d, stdout %.300q, stderr %q", int(r.status), r.stdout, r.stderr)
}

// command prepares a program to run apart from the terminal of whoever runs the tests.
func command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = []string{"TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8"}
	return cmd
}

func finish(t *testing.T, cmd *exec.Cmd) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return result{status(cmd.ProcessState.ExitCode()), stdout.String(), stderr.String()}
}

// termrast runs the program with the words of line, and solid.obj on standard input.
func termrast(t *testing.T, line string, more ...string) result {
	t.Helper()
	cmd := command(binary, append(strings.Fields(line), more...)...)
	cmd.Stdin = strings.NewReader(solidOBJ)
	return finish(t, cmd)
}

// succeed returns what a call prints that must go well and say nothing else.
func succeed(t *testing.T, line string, more ...string) string {
	t.Helper()
	r := termrast(t, line, more...)
	if r.status != success || r.stderr != "" {
		t.Fatalf("termrast %s: %v", line, r)
	}
	return r.stdout
}

func TestFailuresHaveAStatusAndACause(t *testing.T) {
	workshop(t)
	for want, calls := range map[status]map[string]string{
		failure: {
			"absent.stl":                                                 "absent.stl",
			"render broken.obj -o out.png":                               "broken.obj",
			"render solid.obj --only -grid":                              "no part matches",
			"render -- -grid":                                            "-grid: ",
			"render empty":                                               "no model",
			"render solid.obj -o absent/out.png":                         "absent/out.png",
			"render solid.obj --animation walk":                          "no animation",
			"render painted.obj -o ./skin.png":                           "one of the inputs",
			"render . -o skin.png --size 60x40":                          "one of the inputs",
			"bench painted.obj -o skin.png --aa=1 --frames=1 --size=8x8": "one of the inputs",
			"info --check open.obj broken.obj":                           "broken.obj",
		},
		wrongCall: {
			"--nonsense":                                     "--nonsense",
			"rendr solid.obj":                                "did you mean render",
			"render":                                         "takes a file",
			"render solid.obj --mode solid":                  "fill, wire, points",
			"render solid.obj --size 0x5":                    "width and a height",
			"render solid.obj --size 1920x1080":              "counts cells",
			"render solid.obj --size 16000x16000 -o o.png":   "limit",
			"render solid.obj --size 99999999999999999999x1": "limit",
			"render solid.obj -o out.jpg":                    ".png or .gif",
			"render solid.obj out.png":                       "--output out.png",
			"render solid.obj --output=":                     ".png or .gif",
			"render solid.obj --fps 10 -o out.png":           "needs a .gif",
			"render solid.obj --fps nan -o out.gif":          "from 1 to 50",
			"render solid.obj --duration 0 -o out.gif":       "above 0",
			"render parts -o out.gif":                        "one model",
			"render parts --sheet":                           "one model",
			"solid.obj --watch -o out.png":                   "viewer",
			"render - --eye 1,1,1 --target 1,1,1":            "same point",
			"bench solid.obj open.obj":                       "one file",
			"bench solid.obj --frames 0":                     "--frames",
			"render solid.obj -ortho -o out.png":             "two dashes: --ortho",
			"solid.obj -output=out.png":                      "two dashes: --output",
			"render solid.obj -o -grid":                      "--output takes",
			"info -json solid.obj":                           "two dashes: --json",
			"solid.obj --colour-by part":                     "did you mean --color-by?",
			"--check info solid.obj":                         "'termrast info --check'",
			"render solid.obj --watch":                       "goes in 'termrast --watch'",
			"solid.obj --duration 2s":                        "flag: want a number",
			"render solid.obj open.obj out.png":              "--output out.png",
			"render parts -o pictures":                       "as in pictures/",
			"demo teapot":                                    "lines, triangles, cube",
			"completion csh":                                 "bash, zsh",
			"doctor now":                                     "no arguments",
		},
		notWatertight: {"info --check parts": "b.obj: not watertight: 3 open edges"},
	} {
		for line, cause := range calls {
			if r := termrast(t, line); r.status != want || !strings.Contains(r.stderr, cause) {
				t.Errorf("termrast %s: want status %d and %q; got %v", line, int(want), cause, r)
			}
		}
	}
	if left, _ := filepath.Glob("o*.[pgj]??"); left != nil || decode(t, read(t, "skin.png")).Bounds().Dx() != 4 {
		t.Errorf("a failed call wrote %v, or replaced the texture", left)
	}
}

func TestNamesNeverReachTheTerminalAsControls(t *testing.T) {
	workshop(t)
	const hostile = "a\u009b2J\u202e\x7f\U000e0001"
	write(t, hostile+".obj", "mtllib m.mtl\nusemtl \x1b[1m"+hostile+"\n"+solidOBJ)
	write(t, "m.mtl", "newmtl \x1b[1m"+hostile+"\nmap_Kd \x1b[1m"+hostile+".png\n")
	for _, line := range []string{
		"info", "info --json", "bench --frames=1 --size=8x8", "bench --frames=1 --size=8x8 --json", "render --colors=none solid.obj",
	} {
		for _, name := range []string{hostile + ".obj", "\x1b[2Jabsent.obj", "--\x1b[2J"} {
			r := termrast(t, line, name)
			if said := r.stdout + r.stderr; said == "" ||
				strings.ContainsFunc(said, func(c rune) bool { return c != '\n' && !unicode.IsGraphic(c) }) {
				t.Errorf("termrast %s %q: %v", line, name, r)
			}
		}
	}
	if got := parse[facts.Summary](t, termrast(t, "info --json", hostile+".obj").stdout).File; got != hostile+".obj" {
		t.Errorf("JSON gives the name as %q", got)
	}
}

func TestVersionIsTheReleases(t *testing.T) {
	if got := succeed(t, "--version"); !strings.HasPrefix(got, "termrast version 9.8.7, go") {
		t.Errorf("got %q", got)
	}
}

func TestDoctorGivesFindingsAndAPicture(t *testing.T) {
	got := succeed(t, "doctor")
	for _, want := range []string{"COLORTERM", "assimp", "--format halfblock --colors full", ";2;255;0;0"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %.1500q", want, got)
		}
	}
}

func TestAShellCompletesAFlagsWords(t *testing.T) {
	for flag, want := range map[string]string{
		"--mode": "fill\nwire\npoints\n", "--format": "\nsixel\n",
		"--size": ":4\n", "--output": ":0\n", "--root": ":16\n", // no files, any, and folders
	} {
		if got := termrast(t, "__complete render "+flag, "").stdout; !strings.Contains(got, want) {
			t.Errorf("%s completes to %q", flag, got)
		}
	}
}
