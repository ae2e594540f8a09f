package facts

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/format"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func TestNumbersAreReadable(t *testing.T) {
	for got, want := range map[string]string{
		number(20.000001, 20): "20", number(1234567.8, 1234567.8): "1234570",
		number(5_400_000.125, 100): "5400000.125", number(-1e-17, 1): "0", number(2.5e-9, 2.5e-9): "2.5e-09",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLongListsAreCutAndRepeatsCounted(t *testing.T) {
	s := Summary{Materials: []string{"", "a\x1b", ""}, Animations: make([]animation, 20)}
	rows := s.Details()
	want := []Row{{"Materials", "(unnamed), 2 of them"}, {"", `a\x1b`}, {"Animations", "0: (unnamed), 0.00 s"}}
	if len(rows) != 15 || !slices.Equal(rows[1:4], want) || rows[14].Value != "9 more (see --json)" {
		t.Errorf("got %q", rows)
	}
}

func TestEachPlateHasItsOwnSize(t *testing.T) {
	model := &scene.Scene{Unit: "mm", Plates: []scene.Plate{{Name: "Lids", Nodes: []int{0}}, {}, {Nodes: []int{1}}}}
	for i, edge := range []float64{10, 20} {
		place := geom.Compose(geom.V(300*float64(i), 0, 0), geom.Quat{W: 1}, geom.V(1, 1, 1))
		model.Nodes = append(model.Nodes, scene.Node{Parent: scene.Root, Transform: place, Meshes: []*scene.Mesh{scene.Cube(edge)}})
	}
	for chosen, want := range map[int]string{
		0: "[{Geometry 24 triangles} {Plate sizes 1: 10 x 10 x 10 mm, Lids} { 2: 0 x 0 x 0 mm} { 3: 20 x 20 x 20 mm} {Area",
		3: "[{Geometry 12 triangles} {Size 20 x 20 x 20 mm} {Area",
	} {
		s, err := Summarize(t.Context(), "a.3mf", &format.File{Scene: model}, parts.Filter{Plate: chosen})
		if err != nil || !strings.HasPrefix(fmt.Sprint(s.Overview()), want) {
			t.Errorf("plate %d: %v, %v", chosen, s.Overview(), err)
		}
	}
	if _, err := Summarize(t.Context(), "a.3mf", &format.File{Scene: model}, parts.Filter{Plate: 4}); err == nil {
		t.Error("it has a fourth plate")
	}
}
