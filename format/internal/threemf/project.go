package threemf

import (
	"cmp"
	"image/color"
	"slices"

	"example.com/termrast/geom"
)

// project is what a slicer stores beside the model.
type project struct {
	// objects holds settings by the ids of the root model.
	objects map[int32]*settings
	// colors holds those of the filaments, from the first.
	colors []color.NRGBA
	plates []plate
	// bed is the outline of the first plate.
	bed []geom.Vec3
}

// settings describes an object or one of its volumes.
type settings struct {
	name     string
	filament filament
	role     role

	// Bambu Studio's and OrcaSlicer's volumes are components, known by their objects' ids.
	parts []*settings
	byID  map[int32]*settings
	id    int32
	// PrusaSlicer's volumes are runs of one mesh's triangles.
	runs        []*settings
	first, last int32
}

func (a *archive) readProject() (*project, error) {
	p := &project{objects: map[int32]*settings{}}
	for _, name := range [...]string{"slic3r_pe_model", "superslicer_model", "model_settings"} {
		err := a.scanIfPresent("/metadata/"+name+".config", func(s *scanner) {
			for name := range s.children() {
				switch string(name) {
				case "plate":
					p.plates = append(p.plates, a.readPlate(s))
				case "object":
					object := a.readSettings(s, true)
					p.objects[object.id] = object
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	printer := a.readPrintSettings()
	p.colors, p.bed = filamentColors(printer), bedOutline(printer)
	return p, nil
}

func (a *archive) readSettings(s *scanner, isObject bool) *settings {
	a.countRecord(s)
	set := &settings{id: s.optionalIndex("id"), first: s.optionalIndex("firstid"), last: s.optionalIndex("lastid")}
	set.role = roleOf(s.string("subtype"))
	for name := range s.children() {
		switch {
		case string(name) == "metadata":
			set.readEntry(s)
		case string(name) == "volume" && isObject:
			set.runs = append(set.runs, a.readSettings(s, false))
		case string(name) == "part" && isObject:
			part := a.readSettings(s, false)
			set.parts = append(set.parts, part)
			if set.byID == nil {
				set.byID = map[int32]*settings{}
			}
			set.byID[part.id] = part
		}
	}
	slices.SortStableFunc(set.runs, func(a, b *settings) int { return cmp.Compare(a.first, b.first) })
	return set
}

func (set *settings) readEntry(s *scanner) {
	switch string(s.value("key")) {
	case "name":
		set.name = s.string("value")
	case "extruder":
		set.filament = filament(min(max(s.optionalIndex("value"), 0), maxFilament))
	case "volume_type", "part_type":
		set.role = roleOf(s.string("value"))
	case "modifier":
		if s.string("value") == "1" && set.role == printed {
			set.role = modifier
		}
	}
}

// part returns the settings of the component at index, or nil. Two components may have the same object, so their order comes first.
func (set *settings) part(index int, id int32) *settings {
	if part := at(set.parts, index); part != nil && part.id == id {
		return part
	}
	return set.byID[id]
}

// volumes returns the runs that divide an object's triangles, without modifiers. Triangles in no run form their own.
func (set *settings) volumes(triangles int32) (list []*settings) {
	var next int32
	add := func(run settings, last int32) {
		run.first, run.last = next, min(last, triangles-1)
		if run.first <= run.last && run.role != modifier {
			list = append(list, &run)
		}
		next = max(next, run.last+1)
	}
	for _, run := range set.runs {
		add(settings{}, run.first-1)
		add(*run, run.last)
	}
	add(settings{}, triangles-1)
	if triangles == 0 { // it has only beams
		list = append(list, &settings{last: -1})
	}
	return list
}
