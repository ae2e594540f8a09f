package cells

import (
	"image"
	"image/color"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/palette"
)

// Fit gives a picture the size and pixel aspect with which it fills the grid, on cells twice as high as wide.
// The picture's pixels are left undefined.
func (g *Grid) Fit(picture *framebuffer.Buffer) {
	width, height := g.Glyphs.CellSize()
	picture.Resize(g.width*width, g.height*height)
	picture.PixelAspect = g.Glyphs.PixelAspect(0.5)
}

// Draw replaces cells with the picture, whose top left corner goes to column x of row y.
// Each cell takes [Glyphs.CellSize] pixels. What lies outside the grid is left out.
// Transparent pixels show the terminal's own background.
func (g *Grid) Draw(x, y int, picture *framebuffer.Buffer) {
	width, height := g.Glyphs.CellSize()
	columns, rows := (picture.Width()+width-1)/width, (picture.Height()+height-1)/height
	area := image.Rect(x, y, x+columns, y+rows).Intersect(g.Bounds())
	if area.Empty() {
		return
	}
	picture = picture.Packed()
	inked := g.Colors == NoColor || g.Glyphs == Braille || g.Glyphs == ASCII
	if inked {
		g.drawing.analyze(picture, g.colors(), g.Backdrop)
	}
	for row := area.Min.Y; row < area.Max.Y; row++ {
		cells, from := g.Row(row)[area.Min.X:area.Max.X], image.Pt(area.Min.X-x, row-y)
		switch {
		case g.Glyphs == ASCII:
			g.drawing.ascii(cells, from)
		case inked:
			g.drawing.dots(cells, from, g.Glyphs)
		case g.Glyphs == HalfBlock:
			g.band.load(g, picture, from)
			g.band.halfBlocks(cells)
		default:
			g.band.load(g, picture, from)
			g.band.blocks(cells)
		}
		repairWide(g.Row(row), area.Min.X, area.Min.X)
		repairWide(g.Row(row), area.Max.X, area.Max.X)
	}
}

// band is the pixels behind one row of cells, each opaque or 0.
type band struct {
	glyphs   Glyphs
	colors   Colors
	picture  *framebuffer.Buffer
	steepest int         // the greatest step between pixels, in levels, that is dithered
	from     image.Point // the first cell, counted from the picture's corner
	rows     [3][]uint32 // from that cell on
	memory   []uint32
}

func (b *band) load(grid *Grid, picture *framebuffer.Buffer, from image.Point) {
	b.glyphs, b.colors, b.picture, b.from = grid.Glyphs, grid.colors(), picture, from
	// The same shape is steeper in fewer rows. With eight colours, a dither is all that shows shading.
	steepest := min(max(300/grid.height, 6), 16)
	b.steepest = [...]int{Colors256: 2 * steepest, Colors16: steepest, Colors8: 255}[b.colors]
	backdrop := grid.Backdrop
	if b.colors >= Colors16 {
		backdrop = color.RGBA{} // a blend would come out as some other colour
	}
	width, height := b.glyphs.CellSize()
	stride := picture.Width() + 1 // the last cell may be half empty
	b.memory = grow.Reuse(b.memory, stride*height)
	for i := range height {
		row, y := b.memory[i*stride:][:stride], from.Y*height+i
		b.rows[i], row[stride-1] = row[from.X*width:], 0
		if y >= picture.Height() {
			clear(row)
			continue
		}
		palette.FlattenRow(row, picture, y, backdrop)
		if b.colors == Colors16 && grid.Backdrop.G > 127 {
			avoidWhite(row)
		}
		if b.colors == Colors256 && backdrop.A != 0 {
			dropFaint(row, picture.Words()[y*picture.Width():][:picture.Width()])
		}
	}
}

// avoidWhite turns white into the palette's light grey, which shows on a light background.
func avoidWhite(row []uint32) {
	const grey = 205
	for x, pixel := range row {
		if min(uint8(pixel), uint8(pixel>>8), uint8(pixel>>16)) > grey {
			row[x] = 0xff<<24 | grey*0x010101
		}
	}
}

// dropFaint clears pixels that look more like the backdrop than any palette entry would.
func dropFaint(row, original []uint32) {
	for x, pixel := range original {
		if pixel>>24 < 40 {
			row[x] = 0
		}
	}
}
