package terminal

import (
	"bytes"
	"unicode"

	"example.com/termrast/terminal/cells"
)

// polish is the exact picture on its way over a slow link. The screen already shows a rough
// one, and the exact one goes in slices, so that a key need not wait for all of it.
type polish struct {
	unsent []byte
	// seam is what a slice may end before. Without one there is a single slice.
	seam string
	// abort makes the terminal forget a polish that stops at a seam.
	abort string
}

// polish encodes the exact picture.
func (d *display) polish() polish {
	p := polish{unsent: d.encode(nil, quality{})}
	switch {
	case !d.screen.Format.Pixels():
		p.seam, p.abort = "\x1b[", plainStyle
	case d.screen.Format == Kitty && !d.screen.tmux:
		p.seam, p.abort = "\x1b_Gq=2,m=", "\x1b_Gq=2,m=0\x1b\\"
	}
	return p
}

// unpolish tells the display that its exact picture did not arrive whole. The text encoder is
// shown a screen that matches nothing, so the next frame writes every cell without a flash of clearing.
func (d *display) unpolish() {
	d.exact, d.newPicture = false, true
	for y := range d.screen.Rows {
		for x := range d.screen.Columns {
			d.grid.Row(y)[x] = cells.Cell{Rune: unicode.MaxRune}
		}
	}
	d.text.Append(nil, &d.grid)
}

// slice removes and returns about size bytes.
func (p *polish) slice(size int) []byte {
	end := len(p.unsent)
	if p.seam != "" && size < end {
		if i := bytes.Index(p.unsent[size:], []byte(p.seam)); i >= 0 {
			end = size + i
		}
	}
	slice := p.unsent[:end]
	if p.unsent = p.unsent[end:]; len(p.unsent) == 0 {
		*p = polish{}
	}
	return slice
}
