package cells

// AppendInline appends the grid as lines of text: only glyphs, colours and a newline after each row.
// Each line ends in the plain style, so a pager can show any of them alone.
func AppendInline(dst []byte, grid *Grid) []byte {
	var p pen
	for y := range grid.height {
		row := grid.Row(y)
		for len(row) > 0 && row[len(row)-1].blank() {
			row = row[:len(row)-1]
		}
		for _, cell := range row {
			if cell.Rune != Covered {
				dst = p.put(dst, &cell)
			}
		}
		dst = append(p.set(dst, Style{}), '\n')
	}
	return dst
}
