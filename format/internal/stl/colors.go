package stl

import (
	"bytes"
	"image/color"
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
)

// facetColors returns the colours in the facets' spare bytes, or nil. VisCAM sets
// the top bit for a colour, and has red high. Materialise writes COLOR= and the
// solid's colour in the title, clears the bit for a facet's own, and has red low.
func facetColors(title []byte, spares []uint16) []color.NRGBA {
	_, rgb, _ := bytes.Cut(title, []byte("COLOR="))
	materialise := len(rgb) >= 3
	isOwn := func(spare uint16) bool { return (spare < 0x8000) == materialise }
	// All zeros or all ones throughout are a writer's filling.
	anyOwn := slices.ContainsFunc(spares, func(spare uint16) bool { return spare != 0 && spare != 0xffff && isOwn(spare) })
	solid := assemble.Unpainted
	if materialise {
		solid = color.NRGBA{rgb[0], rgb[1], rgb[2], 255}
	} else if !anyOwn {
		return nil
	}
	colors := assemble.Pad(nil, len(spares), solid)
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
