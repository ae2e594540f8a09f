package export

import (
	"image"
	"image/color"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/text/unicode/norm"

	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/printable"
)

// Text stands on a dark box, so that it reads on any page.
var (
	boxColor   = color.NRGBA{0x2b, 0x2e, 0x36, 0xff}
	labelInk   = color.NRGBA{0xf0, 0xf0, 0xf0, 0xff}
	quietInk   = color.NRGBA{0xb4, 0xb8, 0xc0, 0xff}
	problemInk = color.NRGBA{0xff, 0xa0, 0x96, 0xff}
)

// labeler writes text into pictures.
type labeler struct {
	face font.Face
	line int // the height of one, in pixels
}

// newLabeler returns a labeler whose letters have a size that suits a tile.
func newLabeler(tile image.Point) labeler {
	size := max(11, 7+min(tile.X, tile.Y)/40)
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		panic(err) // the font is part of the program
	}
	face, _ := opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(size), DPI: 72}) // never fails
	return labeler{face, size * 4 / 3}
}

// shape composes a line's accents, which macOS keeps apart in a file's name and the font has only with their letters.
func (l labeler) shape(line string, at image.Point, ink color.NRGBA) framebuffer.Text {
	return framebuffer.Text{At: at, Text: norm.NFC.String(line), Color: ink, Face: l.face}
}

func (l labeler) width(text string) int { return l.shape(text, image.Point{}, labelInk).Size().X }

// room returns the width of the longest line whose box fits in area.
func (l labeler) room(area image.Rectangle) int { return area.Dx() - 2*l.line }

// write puts lines in the middle of area.
func (l labeler) write(dst *framebuffer.Buffer, area image.Rectangle, ink color.NRGBA, lines ...string) {
	widest := 0
	for _, line := range lines {
		widest = max(widest, l.width(line))
	}
	if widest == 0 {
		return
	}
	middle, margin := area.Min.Add(area.Max).Div(2), l.line/5
	top, half := middle.Y-len(lines)*l.line/2, (widest+l.line)/2
	box := image.Rect(middle.X-half, top-margin, middle.X+half, top+len(lines)*l.line+margin)
	dst.Draw(framebuffer.Rectangle{Rect: box, Color: boxColor})
	for i, line := range lines {
		dst.Draw(l.shape(line, image.Pt(middle.X-l.width(line)/2, top+i*l.line), ink))
	}
}

// Annotate writes a label just above a point of a picture, or as near to that as stays inside it.
func Annotate(dst *framebuffer.Buffer, at viewport.Point, text string) {
	l := newLabeler(dst.Rect.Size())
	half := image.Pt(l.width(text)/2+l.line, l.line)
	x := min(max(int(min(max(at.X, 0), 1)*float64(dst.Width())), half.X), dst.Width()-half.X)
	y := min(max(int(min(max(at.Y, 0), 1)*float64(dst.Height()))-l.line, half.Y), dst.Height()-half.Y)
	l.write(dst, image.Rect(x, y, x, y), labelInk, text)
}

// wrap breaks text into at most limit lines that fit.
func wrap(text string, room, limit int, width func(string) int) []string {
	lines := printable.Wrap(text, room, width)
	if len(lines) > limit && limit > 0 {
		lines[limit-1] = printable.Shorten(strings.Join(lines[limit-1:], " "), room, width)
	}
	return lines[:min(len(lines), max(limit, 0))]
}
