package stl

import (
	"bytes"
	"image/color"
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
)

// meshLabTitle follows COLOR= in every file from vcglib's export_stl.h. Its grey is a placeholder.
const meshLabTitle = "\x7f\x7f\x7f MATERIAL="

// facetColors returns the colours in the facets' spare bytes, which are nil if all are zero, or else nil. VisCAM sets
// the top bit for a colour, and has red high. Materialise writes COLOR= and the
// solid's colour in the title, clears the bit for a facet's own, and has red low.
// MeshLab writes Materialise's title and order, but sets the bit as VisCAM does.
func facetColors(title []byte, spares []uint16, facets int) []color.NRGBA {
	_, rgb, _ := bytes.Cut(title, []byte("COLOR="))
	materialise := len(rgb) >= 3
	meshLab := bytes.HasPrefix(rgb, []byte(meshLabTitle))
	isOwn := func(spare uint16) bool { return (spare < 0x8000) == (materialise && !meshLab) }
	// All zeros or all ones throughout are a writer's filling.
	anyOwn := slices.ContainsFunc(spares, func(spare uint16) bool { return spare != 0 && (spare != 0xffff || meshLab) && isOwn(spare) })
	solid := assemble.Unpainted
	if materialise && !meshLab {
		solid = color.NRGBA{rgb[0], rgb[1], rgb[2], 255}
	} else if !anyOwn {
		return nil
	}
	colors := assemble.Pad(nil, facets, solid)
	for i, spare := range spares {
		if anyOwn && isOwn(spare) {
			colors[i] = source.Color555(spare)
			if materialise {
				colors[i].R, colors[i].B = colors[i].B, colors[i].R
			}
		}
	}
	return colors
}
