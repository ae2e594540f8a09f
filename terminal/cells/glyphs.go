package cells

// Glyphs is a set of characters to draw pictures with.
type Glyphs uint8

// The glyph sets.
const (
	HalfBlock Glyphs = iota // two pixels a cell, each with its own colour
	Quadrant                // 2×2 pixels in two colours
	Sextant                 // 2×3 pixels in two colours; needs a Unicode 13 font
	Braille                 // 2×4 dots in one colour
	ASCII                   // characters that follow edges, in one colour
)

var glyphSets = [...]struct {
	name          string
	width, height int
}{
	HalfBlock: {"halfblock", 1, 2},
	Quadrant:  {"quadrant", 2, 2},
	Sextant:   {"sextant", 2, 3},
	Braille:   {"braille", 2, 4},
	ASCII:     {"ascii", 2, 4},
}

// String returns the set's name in lower case.
func (g Glyphs) String() string { return glyphSets[g].name }

// CellSize returns how many pixels of a picture one cell shows, across and down.
func (g Glyphs) CellSize() (width, height int) { return glyphSets[g].width, glyphSets[g].height }

// PixelAspect returns the width of such a pixel over its height, given the same for a cell (about 0.5).
func (g Glyphs) PixelAspect(cellAspect float64) float64 {
	width, height := g.CellSize()
	return cellAspect * float64(height) / float64(width)
}

// A mask has a bit for each pixel of a cell that is two pixels wide, in reading order from bit 0.

var quadrants = [16]rune{' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'}

const firstSextant, lastSextant = 0x1fb00, 0x1fb3b

// block returns the quadrant or sextant character that fills the pixels of a mask.
func (g Glyphs) block(mask uint) rune {
	const left, right, all = 0b010101, 0b101010, 0b111111
	switch {
	case g == Quadrant, mask == 0:
		return quadrants[mask]
	case mask == left:
		return '▌'
	case mask == right:
		return '▐'
	case mask == all:
		return '█'
	}
	// Unicode lists the sextants by mask, without those four.
	return firstSextant + rune(mask-1-mask/left)
}

const firstBlock = 0x2580

var blockComplements = func() (table [0x20]rune) {
	for mask := 1; mask < 15; mask++ {
		table[quadrants[mask]-firstBlock] = quadrants[15-mask]
	}
	return table
}()

// complement returns the block that looks the same as r when its two colours are swapped, or 0.
func complement(r rune) rune {
	if i := uint32(r - firstBlock); i < uint32(len(blockComplements)) {
		return blockComplements[i]
	}
	if r >= firstSextant && r <= lastSextant {
		return firstSextant + lastSextant - r
	}
	return 0
}

// braille returns the character with the dots of a mask. Unicode numbers
// them down the columns, and the bottom row last.
func braille(mask uint) rune {
	return 0x2800 + rune(mask&0b11100001|mask>>1&0b10|mask>>2&0b100|mask&0b10<<2|mask&0b1000<<1)
}
