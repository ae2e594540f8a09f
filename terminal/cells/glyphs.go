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
