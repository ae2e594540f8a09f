package fields

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lucasb-eyer/go-colorful"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// cloud returns a thousand points with some fields.
func cloud(fields ...scene.Field) *scene.Pose {
	m := &scene.Mesh{Kind: scene.Points, Fields: fields}
	for i := range 1000 {
		m.Positions = append(m.Positions, geom.Vec3f{X: float32(i % 10), Y: float32(i) / 100})
	}
	return scene.NewPose(scene.New(m))
}

func field(name string, at func(i float64) float64) scene.Field {
	values := make(scene.Array[float64], 1000)
	for i := range values {
		values[i] = at(float64(i))
	}
	return scene.Field{Name: name, Values: values}
}

func classes(name string, count float64) scene.Field {
	f := field(name, func(i float64) float64 { return 1 + math.Mod(i, count) })
	f.Classes = true
	return f
}

func rising(i float64) float64 { return i }

func painterOf(t *testing.T, pose *scene.Pose, choice Choice, series *Series) *Painter {
	t.Helper()
	source, err := Find(pose, choice.By)
	if err != nil {
		t.Fatal(err)
	}
	return NewPainter(pose.Scene, geom.Y, source, source.Measure(pose, geom.Y), choice, series)
}

// words returns the text of a legend, without the values on its bar.
func words(l *Legend, width, most int) string {
	var text []string
	for _, line := range l.Layout(width, most, func(s string) int { return len(s) }) {
		for _, piece := range line {
			if piece.Fill == nil {
				text = append(text, piece.Text)
			}
		}
	}
	return strings.Join(text, "|")
}

func TestTheDefaultIsTheMostTellingField(t *testing.T) {
	constant := field("material", func(float64) float64 { return 3 })
	measured := func(i float64) float64 { return i / 2 }
	numbered := field("Point", func(i float64) float64 { return i + 1000*min(math.Floor(i/5), 1) })
	for want, fields := range map[string][]scene.Field{
		"height": {constant, field("gps_time", measured), field("GlobalNodeId", measured),
			field("scan_angle", measured), field("nx", measured)},
		"T":              {field("point_source_id", measured), constant, field("T", measured), field("p", measured)},
		"depth":          {field("FID", rising), numbered, field("depth", measured)},
		"fluid":          {classes("label", 4), field("fluid", measured)},
		"label":          {classes("return_number", 3), classes("label", 4)},
		"intensity":      {field("intensity", measured), classes("classification", 2)},
		"classification": {field("intensity", measured), classes("classification", 6)},
	} {
		if got := Default(cloud(fields...), false).Name; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	colored := cloud(field("p", measured))
	colored.Instances[0].Mesh.Colors = make([]color.NRGBA, 1000)
	for _, pose := range []*scene.Pose{colored, scene.NewPose(scene.New(scene.Cube(1)))} {
		if got := Default(pose, false); !got.Is(None) {
			t.Errorf("got %s for a model that needs no colours", got.Name)
		}
	}
}

func TestLegendsSayWhatTheColoursMean(t *testing.T) {
	spiked := field("p", func(i float64) float64 { return i + 1e6*math.Floor(i/999) })
	holed := field("p", func(i float64) float64 { return []float64{i, math.NaN(), math.Inf(1)}[int(i)%3] })
	vector := scene.Field{Name: "U", Components: 2,
		Values: scene.Array[int8](slices.Concat(slices.Repeat([]int8{3, -4}, 999), []int8{0, 0}))}
	for want, c := range map[string]struct {
		field  scene.Field
		choice Choice
		Map
	}{
		"p|0|999":                                {field("p", rising), Choice{By: "P"}, Ocean},
		"p|0|>994|clipped, max 1000999":          {spiked, Choice{By: "p"}, Ocean},
		"p|0|999|no value":                       {holed, Choice{By: "p", Map: Heat}, Heat},
		"p|-700|700":                             {field("p", func(i float64) float64 { return i - 300 }), Choice{By: "p"}, Diverging},
		"p|-10|989":                              {field("p", func(i float64) float64 { return i - 10 }), Choice{By: "p"}, Ocean},
		"p|<5|>9.5|clipped, min 0, max 999":      {field("p", rising), Choice{By: "p", Range: Range{5, 9.5}}, Ocean},
		"p|all 7":                                {field("p", func(float64) float64 { return 7 }), Choice{By: "p"}, AutoMap},
		"U|0|5":                                  {vector, Choice{By: "U"}, Ocean},
		"U.y|-4|0":                               {vector, Choice{By: "U.y"}, Ocean},
		"height|0|9.99":                          {vector, Choice{By: "height"}, Ocean},
		"label|1|2|3":                            {classes("label", 3), Choice{By: "label"}, AutoMap},
		"Classification|1 unclassified|2 ground": {classes("Classification", 2), Choice{By: "classification"}, AutoMap},
		"label|over 256 of them, so colours repeat": {classes("label", 900), Choice{By: "label"}, AutoMap},
	} {
		p := painterOf(t, cloud(c.field), c.choice, nil)
		if got := words(&p.Legend, 100, 1); got != want || p.Map != c.Map {
			t.Errorf("got %s in %s, want %s in %s", got, p.Map, want, c.Map)
		}
	}
}

func TestAFieldWithoutASpreadHasNoScale(t *testing.T) {
	for want, value := range map[string]float64{"p|no value": math.NaN(), "p|all 7": 7} {
		pose := cloud(field("p", func(float64) float64 { return value }))
		for _, r := range []Range{{}, painterOf(t, pose, Choice{By: "p"}, nil).FullRange()} {
			if got := words(&painterOf(t, pose, Choice{By: "p", Range: r}, nil).Legend, 80, 1); got != want {
				t.Errorf("over %v, got %s, want %s", r, got, want)
			}
		}
	}
}

func TestARunThatBlewUpOpensOnItsField(t *testing.T) {
	cube := scene.Cube(1)
	cube.Volume = &scene.Volume{Fields: []scene.Field{field("p", func(float64) float64 { return math.NaN() })}}
	if got := Default(scene.NewPose(scene.New(cube)), false).Name; got != "p" {
		t.Errorf("got %s", got)
	}
}

func TestASeriesHasOneLegend(t *testing.T) {
	var series *Series
	poses := []*scene.Pose{cloud(field("p", rising)), cloud(field("p", func(i float64) float64 { return 3 * i }))}
	for _, pose := range poses {
		series = series.With(painterOf(t, pose, Choice{By: "p"}, nil).Series())
	}
	for _, pose := range poses {
		if got := words(&painterOf(t, pose, Choice{By: "p"}, series).Legend, 80, 1); got != "p|0|3000" {
			t.Errorf("got %s", got)
		}
	}
}

func TestALegendKeepsToItsRoom(t *testing.T) {
	pose := cloud(field("a rather long name for a stress", func(i float64) float64 { return i*i*i - 12345 }), classes("classification", 20))
	for _, by := range []string{"a rather long name for a stress", "classification"} {
		legend := painterOf(t, pose, Choice{By: by}, nil).Legend
		for width := 19; width < 200; width++ {
			lines := legend.Layout(width, 2, func(s string) int { return len(s) })
			for _, line := range lines {
				if last := line[len(line)-1]; len(lines) > 2 || last.X+max(len(last.Text), len(last.Fill)) > width {
					t.Fatalf("in %d columns: %v", width, lines)
				}
			}
			if text := words(&legend, width, 2); by == "classification" && !strings.Contains(text, "more") &&
				!strings.Contains(text, "20 ") {
				t.Fatalf("in %d columns, classes are left out in silence: %s", width, text)
			}
		}
	}
}

func TestColourMapsAreEven(t *testing.T) {
	of := func(c color.NRGBA) colorful.Color {
		made, _ := colorful.MakeColor(c)
		return made
	}
	const stride = 15
	for m := Ocean; m <= Rainbow; m++ {
		var steps []float64
		colors := ramps[m]()
		for i := stride; i < rampSize; i += stride {
			steps = append(steps, distance(of(colors[i-stride]), of(colors[i])))
			before, _, _ := of(colors[i-stride]).OkLab()
			after, _, _ := of(colors[i]).OkLab()
			if m < Diverging && after <= before || distance(of(colors[i]), of(m.missing())) < 0.08 {
				t.Errorf("%s darkens, or nears the colour of no value, at %d", m, i)
			}
		}
		// A step across the corner of the diverging map is shorter than the path.
		slices.Sort(steps)
		if steps[len(steps)-1] > 1.25*steps[1] {
			t.Errorf("%s has the steps %.3f", m, steps)
		}
	}
	for i := range 12 {
		for k := range i {
			if d := distance(of(distinctColors()[i]), of(distinctColors()[k])); d < 0.07 {
				t.Errorf("classes %d and %d differ by only %.3f", k, i, d)
			}
		}
	}
}

func TestAnyNumbersGetAColourAndALegend(t *testing.T) {
	extremes := []float64{
		0, 5e-324, 1, math.Nextafter(1, 2), 1e17, 1e17 + 16, math.MaxFloat64, -math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(),
	}
	for _, a := range extremes {
		for _, b := range extremes {
			for _, labels := range []bool{false, true} {
				f := field("classification", func(i float64) float64 { return []float64{a, b}[int(i)%2] })
				f.Classes = labels
				p := painterOf(t, cloud(f), Choice{By: f.Name}, nil)
				text := words(&p.Legend, 200, 2)
				if p.color(a).A != 1 || p.color(b).A != 1 || strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
					t.Errorf("%g and %g give %s", a, b, text)
				}
			}
		}
	}
}
