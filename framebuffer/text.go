package framebuffer

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// Text is lines of text, parted by newlines.
type Text struct {
	// At is the top left corner of the first line.
	At    image.Point
	Text  string
	Color color.NRGBA
	// Face is the font. Nil means a bitmap font of 7×13 pixels that has only ASCII.
	Face font.Face
}

// Draw implements [Shape].
func (t Text) Draw(dst *Buffer) {
	face, ink := t.face(), image.NewUniform(t.Color)
	t.layOut(func(r rune, dot fixed.Point26_6) {
		// A face gives its glyph for a missing character even as it reports that it has none.
		box, mask, corner, _, _ := face.Glyph(dot, r)
		box = box.Add(t.At)
		if mask != nil && box.Overlaps(dst.Rect) {
			draw.DrawMask(&dst.RGBA, box, ink, image.Point{}, mask, corner, draw.Over)
		}
	})
}

// Size returns the width of the longest line and the height of all lines, in pixels.
func (t Text) Size() image.Point { return t.layOut(func(rune, fixed.Point26_6) {}) }

func (t Text) face() font.Face { return cmp.Or[font.Face](t.Face, basicfont.Face7x13) }

// layOut calls place with each character and its origin on the baseline, measured from At, and returns the text's size.
func (t Text) layOut(place func(r rune, dot fixed.Point26_6)) image.Point {
	face := t.face()
	metrics := face.Metrics()
	size, dot, previous := image.Pt(0, metrics.Height.Ceil()), fixed.P(0, metrics.Ascent.Round()), '\n'
	for _, r := range t.Text {
		if r == '\n' {
			size.Y += metrics.Height.Ceil()
			dot = fixed.Point26_6{Y: dot.Y + fixed.I(metrics.Height.Ceil())}
		} else {
			if previous != '\n' {
				dot.X += face.Kern(previous, r)
			}
			place(r, dot)
			advance, _ := face.GlyphAdvance(r)
			dot.X += advance
			size.X = max(size.X, dot.X.Ceil())
		}
		previous = r
	}
	return size
}
