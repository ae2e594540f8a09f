package kitty

import (
	"cmp"
	"image"

	"example.com/termrast/framebuffer"
)

// maxTiles keeps the numbers of tiles within the two middle bytes of an id.
const maxTiles = 1<<16 - 1

// Tiles is [Encoder.AppendFrame] in pieces of about so many pixels, for a slow link. Each is a complete picture that goes
// over the last frame, and the last piece removes that frame. Text may be sent between them, and the rest may be dropped
// if a frame or [Encoder.AppendDelete] follows. There is at least one piece. It does not work under tmux.
func (e *Encoder) Tiles(picture *framebuffer.Buffer, area image.Rectangle, pixels int) (pieces [][]byte) {
	picture = picture.Packed()
	part, covered := crop(picture, area)
	if part.Dx()*part.Dy() <= max(pixels, 0) || part.Dx()%covered.Dx() != 0 || part.Dy()%covered.Dy() != 0 {
		return [][]byte{e.AppendFrame(nil, picture, area, nil)}
	}
	cell := image.Pt(part.Dx()/covered.Dx(), part.Dy()/covered.Dy())
	perTile := max(pixels/(cell.X*cell.Y), 1+2*covered.Dx()*covered.Dy()/maxTiles)
	size := image.Pt(min(perTile, covered.Dx()), max(perTile/covered.Dx(), 1))
	pixelAt := func(p image.Point) image.Point {
		return part.Min.Add(image.Pt((p.X-covered.Min.X)*cell.X, (p.Y-covered.Min.Y)*cell.Y))
	}

	e.id = cmp.Or(e.id, newID())
	piece := e.appendDeleteTiles(nil)
	e.tiles = 0
	for y := covered.Min.Y; y < covered.Max.Y; y += size.Y {
		for x := covered.Min.X; x < covered.Max.X; x += size.X {
			tile := image.Rect(x, y, x+size.X, y+size.Y).Intersect(covered)
			e.tiles++
			piece = e.appendPlaced(piece, e.tileID(e.tiles), picture, image.Rectangle{pixelAt(tile.Min), pixelAt(tile.Max)}, tile)
			pieces, piece = append(pieces, piece), nil
		}
	}
	last := &pieces[len(pieces)-1]
	*last = e.appendDelete(*last, e.id)
	return pieces
}

// tileID returns the id of tile n, from 1. It is higher than that of a frame, so the tile is drawn above it.
func (e *Encoder) tileID(n uint32) uint32 { return e.id | 1 | n<<8 }

func (e *Encoder) appendDeleteTiles(dst []byte) []byte {
	for n := range e.tiles {
		dst = e.appendDelete(dst, e.tileID(n+1))
	}
	return dst
}
