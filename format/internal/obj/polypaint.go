package obj

import (
	"encoding/hex"
	"image/color"
	"slices"

	"example.com/termrast/format/internal/assemble"
)

// polypaintMark begins the comments in which ZBrush stores vertex colours: eight
// hexadecimal digits for each, which are a sculpting mask, red, green and blue.
const polypaintMark = "#MRGB "

// polypaint holds the colours of each run of such comments.
type polypaint []paintBlock

// paintBlock colours the last of the vertices that come before it.
type paintBlock struct {
	vertices int
	colors   []color.NRGBA
}

func (p *polypaint) add(digits []byte, vertices int) {
	if len(*p) == 0 || (*p)[len(*p)-1].vertices != vertices {
		*p = append(*p, paintBlock{vertices: vertices})
	}
	block := &(*p)[len(*p)-1]
	for entry := range slices.Chunk(digits, 8) {
		var mrgb [4]byte
		if n, _ := hex.Decode(mrgb[:], entry); n < len(mrgb) {
			return // it is an ordinary comment
		}
		block.colors = append(block.colors, color.NRGBA{mrgb[1], mrgb[2], mrgb[3], 255})
	}
}

func (p polypaint) apply(colors *assemble.Colors, vertices int) {
	for _, block := range p {
		if len(block.colors) > 0 {
			colors.Pad(vertices)
			copy(colors.List[max(block.vertices-len(block.colors), 0):], block.colors)
		}
	}
}
