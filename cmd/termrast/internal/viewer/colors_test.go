package viewer

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/format"
	"example.com/termrast/scene"
)

// heated returns a cube whose field goes from 0 at its left to most at its right.
func heated(most float32) *scene.Scene {
	cube := scene.Cube(2)
	var values scene.Array[float32]
	for _, p := range cube.Positions {
		values = append(values, most*(p.X+1)/2)
	}
	cube.Fields = []scene.Field{{Name: "heat", Values: values}}
	return scene.New(cube)
}

func TestKeysChooseTheColours(t *testing.T) {
	s := newSession(t, showing(heated(70))).start()
	s.waitText("heat0") // a shot has no spaces between labels
	s.press("y")
	s.waitText("height-1")
	s.press("yyy")
	s.waitText("too thin")
	s.press("yyYM>>")
	want := fields.Choice{By: "heat", Range: fields.Range{High: 70}, Map: fields.Heat}
	if view := s.quit("Q").View; view.Color != want || view.PointSize != 2.25 {
		t.Errorf("Q gives %+v", view)
	}
}

func TestTheRangeHoldsAcrossASequence(t *testing.T) {
	read := func(_ context.Context, path string, _ format.Options) (*format.File, error) {
		return &format.File{Scene: heated(map[string]float32{"t1": 70, "t2": 30, "t3": 90, "other": 555}[path])}, nil
	}
	s := newSession(t, Options{Files: []string{"t0", "t1", "t2", "t3", "other"}, Read: read}).start()
	for _, name := range []string{"t0", "t1", "t2", "t3", "other"} {
		want := "  90"
		if name == "other" {
			want = "  555"
		}
		s.waitFor(name+want, func(now shot) bool { return strings.Contains(now.text, name) && strings.Contains(now.text, want) })
		s.press("n")
	}
	s.waitText("t0")
	s.waitText("  90")
	if view := s.quit("Q").View; view.Color != (fields.Choice{By: "heat", Range: fields.Range{High: 90}}) {
		t.Errorf("Q gives %+v", view.Color)
	}
}

func TestTheRangeFollowsARunningJob(t *testing.T) {
	folder := t.TempDir()
	list := func(context.Context) []string {
		paths, _ := filepath.Glob(filepath.Join(folder, "t*"))
		return paths
	}
	read := func(_ context.Context, path string, _ format.Options) (*format.File, error) {
		data, err := os.ReadFile(path)
		return &format.File{Scene: heated(float32(len(data)))}, err
	}
	s := newSession(t, Options{List: list, Read: read, Watch: true}).start()
	step := func(name string, most int, want string) {
		if err := os.WriteFile(filepath.Join(folder, name), make([]byte, most), 0o600); err != nil {
			t.Fatal(err)
		}
		s.waitFor(name+want, func(now shot) bool {
			return strings.Contains(now.text, name) && strings.Contains(now.text, want) && !strings.Contains(now.text, "clipped")
		})
	}
	step("t1", 10, "  10")
	step("t2", 20, "  20")
	step("t3", 90, "  90")
	step("t4", 30, "  90")
	for _, path := range list(t.Context()) {
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}
	step("t5", 40, "  40")
}

// hotInside returns a volume whose field is 0 but at its centre.
func hotInside(peak float32) *scene.Scene {
	planes, heat, cube := []float32{-1, 0, 1}, make(scene.Array[float32], 27), scene.Cube(2)
	heat[13] = peak
	cube.Volume = &scene.Volume{Grid: [3]int{3, 3, 3}, Axes: [3][]float32{planes, planes, planes},
		Fields: []scene.Field{{Name: "heat", Values: heat}}}
	cube.Fields = []scene.Field{{Name: "heat", Values: make(scene.Array[float32], len(cube.Positions))}}
	return scene.New(cube)
}

func TestAVolumeIsCutOnceAStepHasSomethingToShow(t *testing.T) {
	read := func(_ context.Context, path string, _ format.Options) (*format.File, error) {
		return &format.File{Scene: hotInside(float32(path[1] - '0'))}, nil
	}
	for keys, cut := range map[string]bool{"": true, "cc": false} {
		s := newSession(t, Options{Files: []string{"t0", "t1", "t2"}, Read: read}).start()
		s.waitText("heat")
		s.press(keys + ".")
		s.waitText("t1")
		s.waitFor("the load", func(shot) bool {
			current := make(chan bool)
			s.viewer.post(func() { current <- s.viewer.current() })
			return <-current
		})
		if section := s.quit("Q").View.Section; section.On != cut {
			t.Errorf("after %q the section is %+v", keys, section)
		}
	}
}

func TestTheFullRangeKeepsAPrintersLimit(t *testing.T) {
	for _, c := range []struct {
		by, keys    string
		given, want fields.Range
	}{
		{"overhang", "Y", fields.Range{}, fields.Range{Low: 45, High: 90}},
		{"overhang", "Y", fields.Range{Low: 60, High: 90}, fields.Range{Low: 60, High: 90}},
		{"thickness", "Y", fields.Range{Low: 1.2, High: 1.5}, fields.Range{Low: 1.2, High: 2}},
		{"thickness", "YY", fields.Range{Low: 1.2, High: 1.5}, fields.Range{Low: 1.2, High: 1.5}},
	} {
		options := showing(scene.New(scene.Cube(2)))
		options.Settings.Color = fields.Choice{By: c.by, Range: c.given}
		s := newSession(t, options).start()
		s.waitText(map[string]string{"overhang": "needs support", "thickness": "too thin"}[c.by])
		s.press(c.keys)
		if got := s.quit("Q").View.Color.Range; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
