package threemf

import (
	"cmp"
	"image/color"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
)

// printSettings holds the lists in a project's settings that bear on the picture, as the slicer spells their items.
type printSettings struct {
	Colors []string `json:"filament_colour"`
	Bed    []string `json:"printable_area"`
}

// readPrintSettings only warns of a fault, as the model is whole without them.
func (a *archive) readPrintSettings() (p printSettings) {
	read := func(key string) []byte {
		if a.files[key] == nil {
			return nil
		}
		data, err := a.bytes(key)
		if err != nil {
			a.src.Warnf("%s: %v", a.files[key].Name, err)
		}
		return data
	}
	bambu := read("/metadata/project_settings.config")
	if json.Unmarshal(bambu, &p, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) == nil {
		return p
	}
	prusa := string(read("/metadata/slic3r_pe.config")) + string(read("/metadata/superslicer.config"))
	list := func(key, separator string) []string {
		_, rest, _ := strings.Cut(prusa, "; "+key+" = ")
		line, _, _ := strings.Cut(rest, "\n")
		return strings.SplitN(strings.ReplaceAll(line, `"`, ""), separator, maxRecords)
	}
	p = printSettings{Bed: list("bed_shape", ",")}
	extruders, filaments := list("extruder_colour", ";"), list("filament_colour", ";")
	for i := range max(len(extruders), len(filaments)) {
		p.Colors = append(p.Colors, cmp.Or(strings.TrimSpace(at(extruders, i)), at(filaments, i)))
	}
	return p
}

func filamentColors(p printSettings) (colors []color.NRGBA) {
	for _, written := range p.Colors {
		c, ok := parseColor(written)
		if !ok {
			break
		}
		colors = append(colors, opaque(c))
	}
	return colors
}

// bedOutline reads corners such as 250x210. It returns nil unless they make a polygon.
func bedOutline(p printSettings) (corners []geom.Vec3) {
	for _, written := range p.Bed {
		before, after, _ := strings.Cut(written, "x")
		x, hasX := text.ParseFloat([]byte(before))
		y, hasY := text.ParseFloat([]byte(after))
		if !hasX || !hasY || !geom.V(x, y, 0).Narrow().Finite() {
			return nil
		}
		corners = append(corners, geom.V(x, y, 0))
	}
	if len(corners) < 3 {
		return nil
	}
	return corners
}
