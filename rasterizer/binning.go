package rasterizer

// The renderer is sort-middle: the picture is cut into tiles, and what is in view is listed for each row of them.

import (
	"image"

	"example.com/termrast/internal/kernel"
)

// grid cuts a picture into tiles. It does not depend on the number of workers, so neither does the picture.
type grid struct {
	size, tile image.Point // in pixels
	// shift is how far the first tile begins before the picture.
	shift         image.Point
	columns, rows int
	samples       int
	// apron is how many samples a tile draws beyond its pixels, for outlines to look at.
	apron int
}

const maxApron, fewTiles = 8, 64

// newGrid takes the largest tiles of which there are enough to keep workers busy. Seen from outside, a model covers a
// part of them. From inside it covers all, and fewer are quicker, since a large cluster is projected again for each.
func newGrid(size image.Point, samples, apron, triangles int, inside bool) grid {
	g := grid{size: size, samples: samples, apron: apron}
	type room struct{ width, height, enough int }
	const wide, high = kernel.TileWidth, kernel.TileHeight
	rooms := [...]room{{wide, high, 2 * fewTiles}, {wide, 64, 16}, {64, 64, 16}, {64, 32, 16}, {32, 32, 0}}
	if inside {
		rooms = [...]room{rooms[0], {wide, 64, 6}, {wide, 40, 6}, {64, 32, 6}, {32, 32, 0}}
	}
	// The largest tiles set up large triangles less often, but the planes of many small ones would overflow the cache.
	if size.X*size.Y*samples*samples < 16*triangles {
		rooms[0] = rooms[1]
	}
	for _, room := range rooms {
		g.tile = image.Pt(room.width-2*apron, room.height-2*apron).Div(samples)
		g.columns, g.rows = ceilDiv(size.X, g.tile.X), ceilDiv(size.Y, g.tile.Y)
		if g.count() >= room.enough {
			break
		}
	}
	if inside {
		// So few tiles must be alike in size. Their rows stay whole vectors.
		g.tile.X = min(g.tile.X, ceilDiv(size.X, g.columns*kernel.Widest)*kernel.Widest)
		g.tile.Y = ceilDiv(size.Y, g.rows)
	} else if g.count() <= fewTiles {
		// A model is usually in the middle. Four tiles that meet there share it, where one might get nearly all.
		middle := size.Div(2)
		g.shift = image.Pt(ceilDiv(middle.X, g.tile.X)*g.tile.X, ceilDiv(middle.Y, g.tile.Y)*g.tile.Y).Sub(middle)
		g.columns, g.rows = ceilDiv(size.X+g.shift.X, g.tile.X), ceilDiv(size.Y+g.shift.Y, g.tile.Y)
	}
	return g
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func (g *grid) count() int { return g.columns * g.rows }

// pixels returns the pixels of a tile.
func (g *grid) pixels(index int) image.Rectangle {
	corner := image.Pt(index%g.columns*g.tile.X, index/g.columns*g.tile.Y).Sub(g.shift)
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
	top, bottom = top+g.shift.Y*g.samples, bottom+g.shift.Y*g.samples
	for row := max(top-g.apron, 0) / height; row < g.rows && row*height < bottom+g.apron; row++ {
		b[row] = append(b[row], thing)
	}
}
