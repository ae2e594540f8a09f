package viewer_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/scene"
)

// folder is where a test keeps its files, and the viewer's working folder.
type folder struct {
	t   testing.TB
	dir string
}

// newFolder holds cube.obj, which is 20 wide.
func newFolder(t testing.TB) folder {
	f := folder{t, t.TempDir()}
	f.write("cube.obj", obj(scene.Cube(20)))
	return f
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f folder) write(name, content string) {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.must(os.WriteFile(f.path(name), []byte(content), 0o644))
}

// session is the real binary in a terminal.
type session struct {
	*ptytest.Terminal
	t      testing.TB
	stdout *bytes.Buffer
}

func (f folder) start(options ptytest.Options, args ...string) session {
	f.t.Helper()
	options.Dir = f.dir
	return session{Terminal: ptytest.Start(f.t, options, ptytest.Termrast(f.t), args...), t: f.t}
}

// view starts the viewer at 80×24, without refinement so that pictures can be compared, and waits for a model.
func (f folder) view(args ...string) session {
	f.t.Helper()
	stdout := new(bytes.Buffer)
	s := f.start(ptytest.Options{Stdout: stdout}, append(args, "--aa=1", "--print-view")...)
	s.stdout = stdout
	s.WaitFor("a picture", func(s ptytest.Screen) bool { return s.Painted() > 150 })
	return s
}

// view is the flags that the viewer printed.
type view string

// flag returns a flag's value, "true" if it has none, or "" if it is absent.
func (v view) flag(name string) string {
	for _, arg := range strings.Fields(string(v)) {
		if flag, value, _ := strings.Cut(arg, "="); flag == "--"+name {
			return cmp.Or(value, "true")
		}
	}
	return ""
}

func cameraOf(v view) (c camera.Camera) {
	// A missing point stays at the origin, and fails the test.
	_, _ = fmt.Sscanf(v.flag("eye"), "%g,%g,%g", &c.Eye.X, &c.Eye.Y, &c.Eye.Z)
	_, _ = fmt.Sscanf(v.flag("target"), "%g,%g,%g", &c.Target.X, &c.Target.Y, &c.Target.Z)
	return c
}

// quit ends a session that [folder.view] began, and returns the flags that it prints.
func (s session) quit() view {
	s.t.Helper()
	s.Send("q")
	if status := s.Wait(); status != 0 || !strings.HasPrefix(s.stdout.String(), "--") {
		s.t.Fatalf("exit status %d, after %q:\n%s", status, s.stdout, s.Screen())
	}
	s.CheckRestored()
	return view(strings.TrimSpace(s.stdout.String()))
}

func status(s ptytest.Screen) string { return s.Line(s.Rows - 1) }

// picture returns the screen without its status line, and with one spelling for half blocks that look alike.
func picture(s ptytest.Screen) ptytest.Screen {
	s.Rows--
	s.Cells = slices.Clone(s.Cells[:s.Rows*s.Columns])
	for i, cell := range s.Cells {
		switch {
		case cell.Text == "█" || cell.Text == "▀" && cell.Foreground == cell.Background:
			s.Cells[i] = ptytest.Cell{Text: " ", Background: cell.Foreground}
		case cell.Text == "▄":
			s.Cells[i] = ptytest.Cell{Text: "▀", Foreground: cell.Background, Background: cell.Foreground}
		}
	}
	return s
}

// covered returns the cells about what the picture shows.
func covered(s ptytest.Screen) (box image.Rectangle) {
	for i, cell := range picture(s).Cells {
		if x, y := i%s.Columns, i/s.Columns; cell.Text != " " || cell.Background.A != 0 {
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return box
}

func (s session) waitStatus(text string) ptytest.Screen {
	s.t.Helper()
	return s.WaitFor(text+" in the status line", func(now ptytest.Screen) bool { return strings.Contains(status(now), text) })
}

func (s session) waitPicture(same bool, as ptytest.Screen) ptytest.Screen {
	s.t.Helper()
	return s.WaitFor(fmt.Sprint("the same picture: ", same),
		func(now ptytest.Screen) bool { return picture(now).Equal(picture(as)) == same })
}

func (s session) waitColor(what string, is func(color.RGBA) bool) {
	s.t.Helper()
	s.WaitFor(what, func(now ptytest.Screen) bool {
		for _, cell := range picture(now).Cells {
			if is(cell.Foreground) || is(cell.Background) {
				return true
			}
		}
		return false
	})
}

func red(c color.RGBA) bool  { return c.R > 100 && c.G < c.R/2 && c.B < c.R/2 }
func blue(c color.RGBA) bool { return c.B > 100 && c.G < c.B/2 && c.R < c.B/2 }

func obj(meshes ...*scene.Mesh) string {
	var text strings.Builder
	for _, m := range meshes {
		for _, p := range m.Positions {
			fmt.Fprintln(&text, "v", p.X, p.Y, p.Z)
		}
		back := func(i int) int { return int(m.Indices[i]) - len(m.Positions) }
		for i := 0; i < len(m.Indices); i += 3 {
			fmt.Fprintln(&text, "f", back(i), back(i+1), back(i+2))
		}
	}
	return text.String()
}

// fan returns a model of n triangles.
func fan(n int) string {
	text := "v 0 0 0\nv 10 0 0\n"
	for i := range n {
		text += fmt.Sprintf("v %d 10 0\nf 1 -2 -1\n", 5-3*i)
	}
	return text
}

const (
	broken   = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"
	textured = "mtllib paint.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
)

func plainPNG(c color.RGBA) string {
	pixel := image.NewRGBA(image.Rect(0, 0, 1, 1))
	pixel.Set(0, 0, c)
	var file strings.Builder
	_ = png.Encode(&file, pixel) // it writes to memory
	return file.String()
}

// animated returns a glTF triangle with two clips that slide it for two seconds. The first one's name is JSON.
func animated(name string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 1, 0, 0})
	clip := `{"name":"%s","samplers":[{"input":1,"output":2}],"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}`
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"animations":[`+clip+`,`+clip+`],
"buffers":[{"byteLength":68,"uri":"data:application/octet-stream;base64,%s"}],"bufferViews":[{"buffer":0,"byteLength":68}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
{"bufferView":0,"byteOffset":36,"componentType":5126,"count":2,"type":"SCALAR"},
{"bufferView":0,"byteOffset":44,"componentType":5126,"count":2,"type":"VEC3"}]}`, name, "Run", base64.StdEncoding.EncodeToString(data))
}

func zipped(files map[string]string) string {
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	// Writing to memory cannot fail.
	for name, content := range files {
		entry, _ := w.Create(name)
		_, _ = io.WriteString(entry, content)
	}
	_ = w.Close()
	return archive.String()
}
