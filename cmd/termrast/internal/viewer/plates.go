package viewer

import (
	"cmp"
	"fmt"

	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/geom"
	"example.com/termrast/internal/printable"
	"example.com/termrast/terminal/cells"
)

// showPlate shows the plate with a number from 1, or all of them for [parts.AllPlates].
func (v *viewer) showPlate(plate int) {
	filter := v.settings.Parts
	filter.Plate = plate
	v.setFilter(filter)
	v.vp.Select(viewport.NoPart, viewport.Plain)
	v.camera.fitTo(v.vp, (*viewport.Viewport).Outline)
	v.camera.arrive(v.vp)
}

func (v *viewer) nextPlate() {
	count := len(v.vp.File.Scene.Plates)
	if count < 2 {
		v.notice = "no other plate"
		return
	}
	v.showPlate(max(v.vp.Plate(), 0)%count + 1)
}

func (v *viewer) plateChoices() choices {
	c := choices{current: max(v.vp.Plate(), 0), entries: []entry{{name: "(all plates)"}}}
	for i, plate := range v.vp.File.Scene.Plates {
		c.entries = append(c.entries, entry{name: named(plate.Name, "plate", i+1)})
	}
	c.choose = func(i int) { v.showPlate(cmp.Or(i, parts.AllPlates)) }
	return c
}

func (v *viewer) plateStatus() []segment {
	plates, number := v.vp.File.Scene.Plates, v.vp.Plate()
	bed := segment{rank: detail, style: quiet}
	if v.vp.HasBed() {
		bed.text, bed.short = "0 shows the bed", "0 bed"
	}
	switch {
	case len(plates) < 2:
		return []segment{bed}
	case number == parts.AllPlates:
		return []segment{{rank: tool, text: "all plates"}}
	}
	size := "empty"
	if s := v.vp.Bounds().Size(); s != (geom.Vec3{}) {
		size = v.withUnit(roughly(s.X, 4) + " x " + roughly(s.Y, 4) + " x " + roughly(s.Z, 4))
	}
	return []segment{
		{rank: tool, text: fmt.Sprintf("plate %d/%d", number, len(plates))},
		name(extra, printable.Text(plates[number-1].Name), 10, cells.Style{}),
		{rank: state, text: size},
		{rank: state, text: "P next", style: quiet},
		bed,
	}
}
