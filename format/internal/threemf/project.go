package threemf

import (
	"cmp"
	"image/color"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxSettingsBytes is the size beyond which a slicer's print settings are not searched for colours.
const maxSettingsBytes = 16 << 20

// project is what a slicer stores beside the model.
type project struct {
	// objects holds settings by the ids of the root model.
	objects map[int32]*settings
	// colors holds those of the filaments, from the first.
	colors []color.NRGBA
}

// settings describes an object or one of its volumes.
type settings struct {
	name     string
	filament filament
	// isHelper marks a modifier, a negative volume, or a support blocker or enforcer.
	isHelper bool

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
	for _, key := range [...]string{"/metadata/slic3r_pe_model.config", "/metadata/superslicer_model.config", "/metadata/model_settings.config"} {
		err := a.scanIfPresent(key, func(s *scanner) {
			for name := range s.children() {
				if string(name) == "object" {
					object := a.readSettings(s, true)
					p.objects[object.id] = object
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	if len(p.objects) > 0 {
		p.colors = a.filamentColors()
	}
	return p, nil
}

func (a *archive) readSettings(s *scanner, isObject bool) *settings {
	a.countRecord(s)
	set := &settings{id: s.optionalIndex("id"), first: s.optionalIndex("firstid"), last: s.optionalIndex("lastid"), isHelper: isHelperType(s.string("subtype"))}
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
		set.isHelper = isHelperType(s.string("value"))
	case "modifier":
		set.isHelper = set.isHelper || s.string("value") == "1"
	}
}

func isHelperType(volumeType string) bool {
	return volumeType != "" && volumeType != "normal_part" && volumeType != "ModelPart"
}

// part returns the settings of the component at index, or nil. Two components may have the same object, so their order comes first.
func (set *settings) part(index int, id int32) *settings {
	if part := at(set.parts, index); part != nil && part.id == id {
		return part
	}
	return set.byID[id]
}

// filamentColors returns nil if the project has none that can be read: the model is whole without them.
func (a *archive) filamentColors() (colors []color.NRGBA) {
	read := func(key string) []byte {
		if a.files[key] == nil || a.size(key) > maxSettingsBytes {
			return nil
		}
		data, _ := a.bytes(key)
		return data
	}
	var bambu struct {
		Colors []string `json:"filament_colour"`
	}
	if json.Unmarshal(read("/metadata/project_settings.config"), &bambu, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil {
		bambu.Colors = nil
	}
	prusa := string(read("/metadata/slic3r_pe.config"))
	prusaList := func(key string) []string {
		_, rest, _ := strings.Cut(prusa, "; "+key+" = ")
		line, _, _ := strings.Cut(rest, "\n")
		return strings.SplitN(strings.ReplaceAll(line, `"`, ""), ";", maxFilament)
	}
	extruders, filaments := prusaList("extruder_colour"), prusaList("filament_colour")
	for i := range maxFilament {
		c, ok := parseColor(cmp.Or(at(bambu.Colors, i), strings.TrimSpace(at(extruders, i)), at(filaments, i)))
		if !ok {
			break
		}
		colors = append(colors, opaque(c))
	}
	return colors
}
