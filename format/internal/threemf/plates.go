package threemf

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// plate is one of the print jobs in a project of Bambu Studio or OrcaSlicer.
type plate struct {
	number    int32
	name      string
	instances []instance
}

// instance is an item of the build: its object, and how many items of that object come before it.
type instance struct{ object, number int32 }

func (a *archive) readPlate(s *scanner) (p plate) {
	a.countRecord(s)
	for name := range s.children() {
		switch key := s.string("key"); {
		case key == "plater_id":
			p.number = s.optionalIndex("value")
		case key == "plater_name":
			p.name = s.string("value")
		case string(name) == "model_instance":
			a.countRecord(s)
			p.instances = append(p.instances, readInstance(s))
		}
	}
	return p
}

func readInstance(s *scanner) (in instance) {
	for range s.children() {
		switch s.string("key") {
		case "object_id":
			in.object = s.optionalIndex("value")
		case "instance_id":
			in.number = s.optionalIndex("value")
		}
	}
	return in
}

// platesOf returns the project's plates, given the node of each item that has one. A project
// that lists none but has a bed, as PrusaSlicer's do, is one plate with everything on it.
//
// The slicer lays its beds out in a square grid, with a fifth of a bed between
// them, in rows that run towards −y (PartPlateList::compute_origin).
func (p *project) platesOf(src *source.Source, nodes map[instance]int) (plates []scene.Plate, err error) {
	const pitch, cornerBytes = 1.2, 24
	if len(p.plates) == 0 && len(p.bed) > 0 {
		return []scene.Plate{{Name: "Plate 1", Nodes: slices.Sorted(maps.Values(nodes)), Bed: p.bed}}, nil
	}
	if err := src.Unpack(cornerBytes * int64(len(p.plates)) * int64(len(p.bed))); err != nil {
		return nil, err
	}
	step, columns := geom.BoxAbout(p.bed).Size().Scale(pitch), int(math.Ceil(math.Sqrt(float64(len(p.plates)))))
	slices.SortStableFunc(p.plates, func(a, b plate) int { return cmp.Compare(a.number, b.number) })
	for i, from := range p.plates {
		to := scene.Plate{Name: cmp.Or(from.name, "Plate "+strconv.Itoa(i+1))}
		for _, in := range from.instances {
			if node, built := nodes[in]; built {
				to.Nodes = append(to.Nodes, node)
				delete(nodes, in)
			}
		}
		for _, corner := range p.bed {
			to.Bed = append(to.Bed, corner.Add(geom.V(float64(i%columns)*step.X, -float64(i/columns)*step.Y, 0)))
		}
		plates = append(plates, to)
	}
	return plates, nil
}
