package viewport

import (
	"context"
	"errors"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/format"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// paintedFrom returns a viewport and its picture, in a parallel view.
func paintedFrom(t *testing.T, s *scene.Scene, view camera.View, settings Settings) (*Viewport, *framebuffer.Buffer) {
	t.Helper()
	settings.View, settings.Ortho, settings.AA = view, true, 1
	vp, err := New("model", &format.File{Scene: s}, settings)
	if err == nil {
		err = vp.Measurement().Run(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	picture := framebuffer.New(101, 101)
	vp.Frame(1)
	vp.Draw(picture, Final)
	return vp, picture
}

// fills returns the colours of a legend's swatches and of its bar, in order.
func fills(vp *Viewport) (strips [][]color.NRGBA) {
	for _, piece := range slices.Concat(vp.Legend().Layout(200, 1, func(s string) int { return len(s) })...) {
		if piece.Fill != nil && piece.Text == "" {
			strips = append(strips, piece.Fill)
		}
	}
	return strips
}

func wantPainted(t *testing.T, what string, got color.RGBA, want color.NRGBA) {
	t.Helper()
	if max(math.Abs(float64(got.R)-float64(want.R)), math.Abs(float64(got.G)-float64(want.G)),
		math.Abs(float64(got.B)-float64(want.B))) > 10 {
		t.Errorf("%s is %v, and the legend has %v", what, got, want)
	}
}

func TestTheModelHasTheLegendsColours(t *testing.T) {
	cube := scene.Cube(2)
	var vectors scene.Array[float32]
	for _, p := range cube.Positions {
		vectors = append(vectors, 9, p.X+1)
	}
	cube.Fields = []scene.Field{{Name: "U", Components: 2, Values: vectors}}
	cube.Material = scene.NewMaterial()
	cube.Material.Metallic = 1
	for _, shading := range []Shading{Smooth, Unlit} {
		vp, picture := paintedFrom(t, scene.New(cube), camera.Front,
			Settings{Shading: shading, Exposure: 2, Color: fields.Choice{By: "U.y"}})
		bar := fills(vp)[0]
		for _, share := range []float64{0.1, 0.5, 0.9} {
			x, _, _ := vp.Camera.Project(geom.V(2*share-1, 0, 1), 1)
			wantPainted(t, shading.String(), picture.RGBAAt(int(x*101), 50), bar[int(share*float64(len(bar)))])
		}
	}
	cube.Material.Roughness = 0.5
	for shading, share := range map[Shading]float64{Roughness: 0.5, Metalness: 0.999} {
		vp, picture := paintedFrom(t, scene.New(cube), camera.Front, Settings{Shading: shading})
		bar := fills(vp)[0]
		wantPainted(t, shading.String(), picture.RGBAAt(50, 50), bar[int(share*float64(len(bar)))])
	}
	for _, settings := range []Settings{
		{}, {Shading: Normals, Color: fields.Choice{By: "U"}}, {Shading: Checker, Color: fields.Choice{By: "U"}},
	} {
		if vp, _ := paintedFrom(t, scene.New(cube), camera.Front, settings); vp.Legend() != nil {
			t.Errorf("%+v has a legend for colours that it does not show", settings)
		}
	}
}

func TestAVolumeWithABlankSurfaceOpensCut(t *testing.T) {
	planes := []float32{-1, 0, 1}
	heat := make(scene.Array[float32], 27)
	heat[13] = 8
	v := &scene.Volume{Grid: [3]int{3, 3, 3}, Axes: [3][]float32{planes, planes, planes},
		Fields: []scene.Field{{Name: "heat", Values: heat}}}
	for _, inverted := range []bool{false, true} {
		m := scene.Cube(2)
		m.Volume, m.Fields = v, []scene.Field{{Name: "heat", Values: make(scene.Array[float32], len(m.Positions))}}
		for i := 0; i < len(m.Indices) && inverted; i += 3 {
			m.Indices[i], m.Indices[i+1] = m.Indices[i+1], m.Indices[i]
		}
		vp, picture := paintedFrom(t, scene.New(m), camera.Front, Settings{})
		bar := fills(vp)[0]
		wantPainted(t, "the middle of the cut", picture.RGBAAt(50, 50), bar[len(bar)-1])

		vp.Settings.Section = Section{}
		whole, picture := paintedFrom(t, scene.New(m), camera.Front, Settings{Section: vp.Snapshot().Section})
		wantPainted(t, "the surface", picture.RGBAAt(50, 50), fills(whole)[0][0])
	}

	m := scene.Cube(2)
	m.Volume, m.Fields = v, []scene.Field{{Name: "heat", Values: make(scene.Array[float32], len(m.Positions))}}
	hot, _ := paintedFrom(t, scene.New(m), camera.Front, Settings{})
	series := hot.Painter().Series()
	heat[13] = 0
	cold, _ := paintedFrom(t, scene.New(m), camera.Front, Settings{})
	if cold.Series = series; cold.Settings.Section.On || !cold.OpeningSection().On {
		t.Error("a step of zeros must be cut in such a series, and only there")
	}
}

func TestTheOpeningCutFindsWhatLiesOffTheMiddle(t *testing.T) {
	planes := []float32{-5, -3, -1, 1, 3, 5}
	for _, c := range []struct {
		name   string
		on     scene.Domain
		values map[int]float32
		z      float64
	}{
		{"a hot node", scene.OnVertices, map[int]float32{1*36 + 14: 8}, -3},
		{"a cold cell", scene.OnFaces, map[int]float32{3*25 + 12: -8}, 2},
		{"a lesser spot in the middle", scene.OnVertices, map[int]float32{1*36 + 14: 8, 2*36 + 14: 4}, 0},
	} {
		heat := make(scene.Array[float32], [...]int{scene.OnVertices: 216, scene.OnFaces: 125}[c.on])
		for item, value := range c.values {
			heat[item] = value
		}
		m := scene.Cube(10)
		count := [...]int{scene.OnVertices: len(m.Positions), scene.OnFaces: m.Count()}[c.on]
		m.Fields = []scene.Field{{Name: "heat", On: c.on, Values: make(scene.Array[float32], count)}}
		m.Volume = &scene.Volume{Grid: [3]int{6, 6, 6}, Axes: [3][]float32{planes, planes, planes},
			Fields: []scene.Field{{Name: "heat", On: c.on, Values: heat}}}
		vp, _ := paintedFrom(t, scene.New(m), camera.Front, Settings{})
		if !vp.Cut().On || vp.Cut().At != c.z {
			t.Errorf("%s is cut at %q, want z=%g", c.name, vp.Cut(), c.z)
		}
		if vp.Series = vp.Painter().Series(); vp.OpeningSection().At != 50 {
			t.Errorf("in a series, %s is cut at %q, want the middle", c.name, vp.OpeningSection())
		}
	}
}

func TestPrintingColoursMarkWhatWouldFail(t *testing.T) {
	// A roof 0.5 thick on a post 4 thick.
	s := scene.New(scene.Cube(1))
	s.Nodes[0].Copies = []geom.Matrix{
		geom.Compose(geom.V(0, 2, 0), geom.Quat{}, geom.V(4, 4, 4)), geom.Compose(geom.V(0, 4.25, 0), geom.Quat{}, geom.V(12, 0.5, 12)),
	}
	vp, picture := paintedFrom(t, s, camera.Bottom, Settings{Shading: Unlit, Color: fields.Choice{By: "overhang"}})
	key, bar := fills(vp)[0], fills(vp)[1]
	wantPainted(t, "the foot", picture.RGBAAt(50, 50), key[0])
	wantPainted(t, "the ceiling", picture.RGBAAt(20, 50), bar[len(bar)-1])

	choice := fields.Choice{By: "thickness", Range: fields.Range{Low: 1, High: 8}}
	vp, picture = paintedFrom(t, s, camera.Top, Settings{Shading: Unlit, Color: choice})
	key, bar = fills(vp)[0], fills(vp)[1]
	wantPainted(t, "the eaves", picture.RGBAAt(20, 50), key[0])
	wantPainted(t, "the post", picture.RGBAAt(50, 50), bar[len(bar)/2])

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	vp.Settings.Color = fields.Choice{By: "overhang"}
	if err := vp.Measurement().Run(ctx); !errors.Is(err, context.Canceled) || vp.Legend() != nil {
		t.Errorf("a cancelled measurement gave %v", err)
	}
}

func TestACloudInDegreesIsDrawnInMetres(t *testing.T) {
	s := scene.New(&scene.Mesh{Kind: scene.Points, Positions: []geom.Vec3f{{X: 10, Y: 50}, {X: 10.5, Y: 51, Z: 300}}})
	s.Up, s.MapProjection = geom.Z, new(geom.Compose(geom.Vec3{}, geom.Quat{}, geom.V(1000, 2000, 1)))
	vp, _ := paintedFrom(t, s, camera.Top, Settings{})
	if want := geom.V(500, 2000, 300); vp.Bounds().Size() != want || vp.Clone().Model.Pose.Bounds().Size() != want {
		t.Errorf("the size is %v", vp.Bounds().Size())
	}
	if vp.Legend().Title != "height" {
		t.Errorf("the legend is of %s", vp.Legend().Title)
	}
}

func TestPlainColourAndExposure(t *testing.T) {
	middle := func(settings Settings) color.RGBA {
		_, picture := paintedFrom(t, scene.New(scene.Cube(1)), camera.Front, settings)
		return picture.RGBAAt(50, 50)
	}
	if c := middle(Settings{Shading: Unlit, PlainColor: color.RGBA{200, 30, 90, 255}}); c != (color.RGBA{200, 30, 90, 255}) {
		t.Errorf("the plain colour is %v", c)
	}
	if dim, usual := middle(Settings{Exposure: -1}), middle(Settings{}); math.Abs(float64(dim.G)/float64(usual.G)-0.73) > 0.03 {
		t.Errorf("one stop down takes %v to %v", usual, dim)
	}
}

func TestTheCheckerFollowsTheCoordinates(t *testing.T) {
	square := &scene.Mesh{Indices: []uint32{0, 1, 2, 0, 2, 3}, Positions: []geom.Vec3f{{}, {X: 8}, {X: 8, Y: 8}, {Y: 8}}}
	square.UVs[0] = []scene.UV{{V: 1}, {U: 1, V: 1}, {U: 1}, {}}
	vp, picture := paintedFrom(t, scene.New(square), camera.Front, Settings{Shading: Checker})
	var pattern strings.Builder
	for column := range 8 {
		x, y, _ := vp.Camera.Project(geom.V(float64(column)+0.5, 7.5, 0), 1)
		pattern.WriteByte("#."[picture.RGBAAt(int(x*101), int(y*101)).G/128])
	}
	if pattern.String() != "#.#.#.#." {
		t.Errorf("the top row is %s", &pattern)
	}
}

func TestPartsAndTheirCapsHaveTheLegendsColours(t *testing.T) {
	s := scene.New(scene.Cube(1))
	s.Nodes = append(s.Nodes, s.Nodes[0])
	s.Nodes[1].Transform = geom.Compose(geom.V(1.5, 0, 0), geom.Quat{}, geom.V(1, 1, 1))
	for _, section := range []Section{{}, {On: true, Axis: geom.Z}} {
		vp, picture := paintedFrom(t, s, camera.Front, Settings{Shading: Unlit, Section: section, Color: fields.Choice{By: "part"}})
		wantPainted(t, "the first part", picture.RGBAAt(20, 50), fills(vp)[0][0])
		wantPainted(t, "the second part", picture.RGBAAt(80, 50), fills(vp)[1][0])
	}
}

func TestAPartKeepsItsColourWhenAnotherIsHidden(t *testing.T) {
	s := scene.New(scene.Cube(1))
	s.Nodes = append(s.Nodes, s.Nodes[0])
	vp, picture := paintedFrom(t, s, camera.Front, Settings{Shading: Unlit, Color: fields.Choice{By: "part"}})
	want := fills(vp)[1][0]
	vp.SetFilter(parts.Filter{Hide: []string{"#0"}})
	vp.Draw(picture, Final)
	wantPainted(t, "the second part", picture.RGBAAt(50, 50), want)
	if keys := vp.Legend().Keys; !slices.Equal(keys, []fields.Key{{Label: "#1", Color: want}}) {
		t.Errorf("the legend has %v", keys)
	}
}

func TestBothFieldsOfOneNameCanBeShown(t *testing.T) {
	cube := scene.Cube(2)
	points := scene.Field{Name: "T", Values: make(scene.Array[float32], len(cube.Positions))}
	cells := scene.Field{Name: "T", On: scene.OnFaces, Values: slices.Repeat(scene.Array[float32]{1}, cube.Count())}
	for _, c := range []struct {
		fields []scene.Field
		values map[string]int
	}{
		{[]scene.Field{points, cells}, map[string]int{"T": 0, "T@cells": 1}},
		{[]scene.Field{cells, points}, map[string]int{"T": 1, "T@points": 0}},
	} {
		cube.Fields = c.fields
		for by, value := range c.values {
			choice := fields.Choice{By: by, Range: fields.Range{High: 1}}
			vp, picture := paintedFrom(t, scene.New(cube), camera.Front, Settings{Shading: Unlit, Color: choice})
			bar := fills(vp)[0]
			wantPainted(t, by, picture.RGBAAt(50, 50), bar[value*(len(bar)-1)])
			if main := vp.Source().Depth() == 0; main != (by == "T") {
				t.Errorf("%s has the depth %d", by, vp.Source().Depth())
			}
		}
	}
}

func TestASnapshotNeedsNoQuotes(t *testing.T) {
	cube := scene.Cube(2)
	words := [][2]string{{"my p", "my_p"}, {"$(a)*'", "__a___"}, {"a b", "#3"}, {"a_b", "a_b"}, {"höhe", "höhe"}}
	for _, word := range words {
		cube.Fields = append(cube.Fields, scene.Field{Name: word[0], Values: make(scene.Array[float32], len(cube.Positions))})
	}
	s := scene.New(cube)
	s.Nodes = append(s.Nodes, s.Nodes[0])
	s.Nodes[1].Name = "left arm"
	for _, word := range words {
		choice := fields.Choice{By: word[0], Range: fields.Range{High: 7}}
		vp, _ := paintedFrom(t, s, camera.Front, Settings{Color: choice, Parts: parts.Filter{Hide: []string{"left *"}}})
		set := vp.Snapshot()
		if set.Color.By != word[1] || !slices.Equal(set.Parts.Hide, []string{"#1"}) {
			t.Errorf("%q gives %q, and hides %q", word[0], set.Color.By, set.Parts.Hide)
		}
		if again, _ := paintedFrom(t, s, camera.Front, set); again.Source().Name != word[0] || again.Painter().Range != choice.Range {
			t.Errorf("%q comes back as %q, over %v", word[0], again.Source().Name, again.Painter().Range)
		}
	}
}
