package cells

// AppendInline appends the grid as lines of text: only glyphs, colours and a newline after each row.
// Each line ends in the plain style, so a pager can show any of them alone. Blanks at its end are left out.
func AppendInline(dst []byte, grid *Grid) []byte {
	for y := range grid.height {
		row := grid.Row(y)
		for len(row) > 0 && row[len(row)-1].blank() {
			row = row[:len(row)-1]
		}
		dst = append(grid.appendLine(dst, row), '\n')
	}
	return dst
}

// String returns the grid as a block of text for a layout such as Bubble Tea's: every line is as wide
// as the grid and ends in the plain style, and the last has no newline.
func (g *Grid) String() string {
	var text []byte
	for y := range g.height {
		if y > 0 {
			text = append(text, '\n')
		}
		text = g.appendLine(text, g.Row(y))
	}
	return string(text)
}

func (g *Grid) appendLine(dst []byte, row []Cell) []byte {
	p := pen{lowerHalves: g.LooseGlyphs}
	for _, cell := range row {
		if cell.Rune != Covered {
			dst = p.put(dst, &cell)
		}
	}
	return p.set(dst, Style{})
}
