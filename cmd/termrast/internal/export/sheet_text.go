package export

import (
	"cmp"
	"context"
	"image"
	"io"

	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/internal/printable"
	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

// Print writes the sheet as text, a row of tiles at a time. It keeps within
// the still's size if the tiles are then large enough to read, and otherwise grows downwards.
func (s Sheet) Print(ctx context.Context, w io.Writer, still terminal.Still) error {
	const narrowest, promptRows = 20, 2
	if still.Columns == 0 {
		found := terminal.DetectContext(ctx, w)
		still.Columns, still.Rows = found.Columns, max(found.Rows-promptRows, 1)
	}
	legend := NewTextLegend(s.Legend, still.Columns, still.Rows)
	still.Rows -= len(legend)
	columns := s.columns(still.Columns, 2*still.Rows)
	height := still.Rows / s.rows(columns)
	if s.Count > 6 && min(still.Columns/columns, 2*height) < narrowest*3/4 {
		columns = max(still.Columns/narrowest, 1)
		height = narrowest / 2
	}
	still.Rows, still.StatusRows = max(height, 2), 1
	out := &pipe{Writer: w}
	if !terminal.Interactive(w) {
		w = out
	}
	for first := 0; first < s.Count && !out.closed; first += columns {
		tiles := make([]Tile, min(columns, s.Count-first))
		for i := range tiles {
			tiles[i] = s.Tile(first + i)
		}
		last := first+columns >= s.Count
		if last {
			still.Rows, still.StatusRows = still.Rows+len(legend), 1+len(legend)
		}
		err := still.PrintContext(ctx, w, func(f *terminal.Frame) error {
			s.drawRow(f, tiles, cmp.Or(f.Columns/columns, 1))
			if last {
				legend.Write(f.Screen, image.Pt(0, f.PictureRows+1), writerTo(f))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// drawRow gives each tile width cells.
func (s Sheet) drawRow(f *terminal.Frame, tiles []Tile, width int) {
	f.Picture.Clear(s.Background)
	for i, tile := range tiles {
		area := image.Rect(i*width, 0, (i+1)*width, f.PictureRows)
		tile.drawInto(WithTextLegend(f, area, tile.Legend), viewport.TerminalBackdrop(f.Light, f.Blends))
		centre := func(row int, text string, style cells.Style) {
			f.Text(i*width+(width-cells.TextWidth(text))/2, row, text, style)
		}
		centre(f.PictureRows, printable.Shorten(tile.Label, width-1, cells.TextWidth), cells.Style{})
		lines := wrap(tile.Problem, width-2, f.PictureRows, cells.TextWidth)
		for n, line := range lines {
			centre((f.PictureRows-len(lines))/2+n, line, cells.Style{Foreground: cells.Indexed(1)})
		}
	}
}

// pipe remembers a failed write, which a Still passes over, so that no more tiles are drawn for nobody.
type pipe struct {
	io.Writer
	closed bool
}

func (p *pipe) Write(data []byte) (int, error) {
	n, err := p.Writer.Write(data)
	p.closed = err != nil
	return n, err
}
