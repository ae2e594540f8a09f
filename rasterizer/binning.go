package rasterizer

// The renderer is sort-middle: the picture is cut into tiles, and what is in view is listed for each row of them.

import (
	"image"

	"example.com/termrast/rasterizer/internal/kernel"
)

// grid cuts a picture into tiles. It does not depend on the number of workers, so neither does the picture.
type grid struct {
	size, tile    image.Point // in pixels
	columns, rows int
	samples       int
	// apron is how many samples a tile draws beyond its pixels, for outlines to look at.
	apron int
}

const (
	// enoughTiles keeps workers busy on a small picture, of which the model covers a part.
	enoughTiles = 16
	maxApron    = 8
)

func newGrid(size image.Point, samples, apron int) grid {
	g := grid{size: size, samples: samples, apron: apron}
	for _, room := range [...]image.Point{{kernel.TileWidth, kernel.TileHeight}, {64, 64}, {64, 32}, {32, 32}} {
		g.tile = room.Sub(image.Pt(2*apron, 2*apron)).Div(samples)
		g.columns, g.rows = (size.X+g.tile.X-1)/g.tile.X, (size.Y+g.tile.Y-1)/g.tile.Y
		if g.count() >= enoughTiles {
			break
		}
	}
	return g
}

func (g *grid) count() int { return g.columns * g.rows }

// pixels returns the pixels of a tile.
func (g *grid) pixels(index int) image.Rectangle {
	corner := image.Pt(index%g.columns*g.tile.X, index/g.columns*g.tile.Y)
	return image.Rectangle{corner, corner.Add(g.tile)}.Intersect(image.Rectangle{Max: g.size})
}

// bins lists, for each row of tiles, the numbers of the things that reach into it.
type bins [][]int32

func (b *bins) reset(g *grid) {
	for len(*b) < g.rows {
		*b = append(*b, nil)
	}
	for row := range *b {
		(*b)[row] = (*b)[row][:0]
	}
}

// add lists a thing that covers the rows of samples from top up to bottom.
func (b bins) add(g *grid, thing int32, top, bottom int) {
	height := g.tile.Y * g.samples
	for row := max(top-g.apron, 0) / height; row < g.rows && row*height < bottom+g.apron; row++ {
		b[row] = append(b[row], thing)
	}
}
