package export

import (
	"image"
	"image/color"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/printable"
)

// Text stands on a dark plate, so that it reads on any page.
var (
	plateColor = color.NRGBA{0x2b, 0x2e, 0x36, 0xff}
	labelInk   = color.NRGBA{0xf0, 0xf0, 0xf0, 0xff}
	problemInk = color.NRGBA{0xff, 0xa0, 0x96, 0xff}
)

// lettering writes text into pictures.
type lettering struct {
	face font.Face
	line int // the height of one, in pixels
}

// newLettering returns lettering of a size that suits a tile.
func newLettering(tile image.Point) lettering {
	size := max(11, 7+min(tile.X, tile.Y)/40)
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		panic(err) // the font is part of the program
	}
	face, _ := opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(size), DPI: 72}) // never fails
	return lettering{face, size * 4 / 3}
}

func (l lettering) width(text string) int { return font.MeasureString(l.face, text).Ceil() }

// room returns the width of the longest line whose plate fits in area.
func (l lettering) room(area image.Rectangle) int { return area.Dx() - 2*l.line }

// plate writes lines in the middle of area.
func (l lettering) plate(dst *framebuffer.Buffer, area image.Rectangle, ink color.NRGBA, lines ...string) {
	widest := 0
	for _, line := range lines {
		widest = max(widest, l.width(line))
	}
	if widest == 0 {
		return
	}
	middle, margin := area.Min.Add(area.Max).Div(2), l.line/5
	top, half := middle.Y-len(lines)*l.line/2, (widest+l.line)/2
	for y := top - margin; y < top+len(lines)*l.line+margin; y++ {
		dst.Draw(framebuffer.Span{Y: y, Left: middle.X - half, Right: middle.X + half, Color: plateColor})
	}
	for i, line := range lines {
		baseline := fixed.P(middle.X-l.width(line)/2, top+i*l.line+l.line*3/4)
		(&font.Drawer{Dst: &dst.RGBA, Src: image.NewUniform(ink), Face: l.face, Dot: baseline}).DrawString(line)
	}
}

// wrap breaks text into at most limit lines that fit.
func wrap(text string, room, limit int, width func(string) int) []string {
	lines := printable.Wrap(text, room, width)
	if len(lines) > limit && limit > 0 {
		lines[limit-1] = printable.Shorten(strings.Join(lines[limit-1:], " "), room, width)
	}
	return lines[:min(len(lines), max(limit, 0))]
}
