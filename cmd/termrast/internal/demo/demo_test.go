package demo

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/termrast/framebuffer"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
)

func TestShowpieceIsASolid(t *testing.T) {
	s := Showpiece()
	if err := s.Validate(); err != nil {
		t.Fatal(err)
	}
	pose := scene.NewPose(s)
	if r := pose.Inspect(); !r.Watertight {
		t.Errorf("%d open edges, %d non-manifold edges, %d flipped faces", r.OpenEdges, r.NonManifoldEdges, r.FlippedFaces)
	}
	for _, in := range pose.Instances {
		at := func(corner int) uint32 { return in.Mesh.Indices[corner] }
		a, b, c := in.Positions[at(0)], in.Positions[at(1)], in.Positions[at(2)]
		if b.Sub(a).Cross(c.Sub(a)).Dot(in.Normals[at(0)]) <= 0 {
			t.Errorf("the %s mesh is inside out", in.Mesh.Material.Name)
		}
	}
}

func shot(app *terminal.App, at time.Duration) []byte {
	picture := framebuffer.New(72, 40)
	Draw(picture, app, at)
	return picture.Pix
}

func TestSeedAndTimeDecideThePicture(t *testing.T) {
	for _, d := range All() {
		first := shot(d.New(Options{Seed: 1}), 0)
		if !bytes.Equal(first, shot(d.New(Options{Seed: 1}), 0)) || bytes.Equal(first, shot(d.New(Options{Seed: 2}), 0)) {
			t.Errorf("%s does not follow its seed", d.Name)
		}
		if moves := !bytes.Equal(first, shot(d.New(Options{Seed: 1}), time.Second)); moves != (d.Period > 0) {
			t.Errorf("%s has the period %v, and moves: %v", d.Name, d.Period, moves)
		}
	}
}

func TestSpaceSwitchesToWu(t *testing.T) {
	app := lines(Options{})
	jagged := shot(app, 0)
	if !app.Key(terminal.KeySpace) || app.Key("q") {
		t.Error("space must be used, and q left to quit")
	}
	if smooth := shot(app, 0); bytes.Equal(smooth, jagged) || !bytes.Equal(smooth, shot(lines(Options{Smooth: true}), 0)) {
		t.Error("space did not give the smooth lines")
	}
}

// The example is built outside the module's tree, where internal packages are out of reach.
func TestReadmeExampleIsTheCube(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	_, example, _ := strings.Cut(read("../../../../README.md"), "```go\n")
	example, _, _ = strings.Cut(example, "```")
	if _, cube, _ := strings.Cut(read("cube.go"), "\n)\n"); cube == "" || !strings.HasSuffix(example, cube) {
		t.Errorf("the README's example does not end with the code of cube.go:\n%s", cube)
	}
	source := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(source, []byte(example), 0o666); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "build", "-o", os.DevNull, source).CombinedOutput(); err != nil {
		t.Errorf("the README's example does not build: %v\n%s", err, out)
	}
}
