package threemf

import (
	"bytes"
	"strings"

	"example.com/termrast/format/internal/text"
	"example.com/termrast/scene"
)

// role is what an object or volume means to a slicer.
type role scene.Role

const (
	printed  = role(scene.Solid)
	negative = role(scene.Negative)
	support  = role(scene.Support)
	// modifier only changes settings, as support blockers and enforcers do, and is left out.
	modifier = ^role(0)
)

// roleOf takes a volume's type as PrusaSlicer or Bambu Studio spells it.
func roleOf(volumeType string) role {
	switch volumeType {
	case "", "ModelPart", "normal_part":
		return printed
	case "NegativeVolume", "negative_part":
		return negative
	}
	return modifier
}

// readCuraRole reads an object's metadata. Cura has no negative parts as such: a
// hole is a modifier that sets the walls, skin and infill to nothing.
func readCuraRole(s *scanner) role {
	on, zero := map[string]bool{}, map[string]bool{}
	for range s.children() {
		if setting, ok := strings.CutPrefix(s.string("name"), "cura:"); ok {
			value := bytes.TrimSpace(s.text())
			number, isNumber := text.ParseFloat(value)
			on[setting], zero[setting] = bytes.EqualFold(value, []byte("true")), isNumber && number == 0
		}
	}
	modifies := on["cutting_mesh"] || on["infill_mesh"]
	noWalls := zero["wall_thickness"] || zero["wall_line_count"]
	noSkin := zero["top_bottom_thickness"] || zero["top_layers"] && zero["bottom_layers"]
	switch {
	case on["cutting_mesh"] && noWalls && noSkin && zero["infill_sparse_density"]:
		return negative
	case modifies || on["anti_overhang_mesh"]:
		return modifier
	case on["support_mesh"]:
		return support
	}
	return printed
}
