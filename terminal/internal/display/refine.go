package display

import (
	"bytes"

	"example.com/termrast/terminal/internal/pace"
	"example.com/termrast/terminal/sixel"
)

// Progressive refinement replaces a reduced picture with the exact one. On a slow link it goes in pieces, so that
// a key need not wait for all of it. Each piece is whole sequences and whole compressed streams, so the rest can be
// dropped: iTerm2 hangs on a stream that ends early. Glyphs are split between sequences, kitty pictures into tiles and
// sixel into strips. A picture that goes through tmux or must be whole is one piece, as is sixel with text over it.

// Exact reports whether all of the exact picture has been returned.
func (d *Display) Exact() bool { return d.exact && len(d.unsent) == 0 }

// Refine appends the next piece of the exact picture. The first call splits it into pieces of about size bytes.
func (d *Display) Refine(dst []byte, size int) []byte {
	if !d.exact {
		d.unsent = d.split(size)
	}
	dst, d.unsent = append(dst, d.unsent[0]...), d.unsent[1:]
	if len(d.unsent) == 0 && d.layout.RestOnly() {
		d.base.Clear() // the half blocks that stood in for the picture
		dst = d.appendText(dst)
	}
	return dst
}

// split encodes the exact picture, in at least one piece.
func (d *Display) split(size int) (pieces [][]byte) {
	l := &d.layout
	switch {
	case l.Protocol == Kitty && !l.Tmux && !l.WholeFrames:
		d.newPicture, d.exact, d.hasPixels = false, true, true
		return d.kitty.Tiles(d.kittyPicture(pace.Quality{}), l.Area, size) // a pixel takes about a byte
	case l.Protocol == Sixel && !l.Tmux && !l.WholeFrames && len(l.holes(d.labels)) == 0:
		const pixelsPerByte = 6
		d.newPicture, d.exact, d.hasPixels, d.sixel.Tolerance = false, true, true, 0
		d.base.Clear()
		erasure, picture := d.appendText(nil), d.scaler.fit(&d.picture, l, pace.Quality{})
		pieces, d.refining = d.sixel.Strips(picture, sixel.Layout{Area: l.Area, Cell: l.Cell}, min(size, 1<<28)*pixelsPerByte)
		pieces[0] = append(erasure, pieces[0]...)
		d.text.Damage(d.refining)
		return pieces
	case l.Protocol != Glyphs:
		d.base.Clear()
		return [][]byte{d.encode(nil, pace.Quality{})}
	}
	rest := d.encode(nil, pace.Quality{})
	for len(rest) > size {
		next := bytes.Index(rest[size:], []byte("\x1b["))
		if next < 0 {
			break
		}
		pieces, rest = append(pieces, rest[:size+next]), rest[size+next:]
	}
	return append(pieces, rest)
}

// dropRefinement gives up the pieces that have not been sent.
func (d *Display) dropRefinement(dst []byte) []byte {
	if len(d.unsent) == 0 {
		return dst
	}
	d.unsent, d.exact, d.newPicture = nil, false, true
	if d.layout.Protocol == Sixel {
		d.sixel.Damage(d.refining)
	}
	if d.layout.Protocol != Glyphs {
		return dst
	}
	d.text.Forget()
	return append(dst, "\x1b[m"...) // a piece can end in any style
}
