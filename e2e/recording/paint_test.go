package recording

import (
	"cmp"
	"image"
	"image/color"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"

	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
)

const cellWidth, cellHeight = 8, 16

var background, foreground = color.RGBA{0x14, 0x16, 0x1b, 0xff}, color.RGBA{0xd0, 0xd0, 0xd0, 0xff}

// paint draws a screen as a terminal would.
func paint(screen ptytest.Screen) *image.Paletted {
	typeface, _ := opentype.Parse(gomono.TTF) // neither call fails on this font
	face, _ := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 13, DPI: 72, Hinting: font.HintingFull})
	picture := framebuffer.New(screen.Columns*cellWidth, screen.Rows*cellHeight)
	picture.Clear(background)
	for i, cell := range screen.Cells {
		box := image.Rect(0, 0, cellWidth, cellHeight).Add(image.Pt(i%screen.Columns*cellWidth, i/screen.Columns*cellHeight))
		ink := color.NRGBA(cmp.Or(cell.Foreground, foreground))
		picture.Draw(framebuffer.Rectangle{Rect: box, Color: color.NRGBA(cell.Background)})
		switch cell.Text {
		case "▀":
			box.Max.Y -= cellHeight / 2
		case "▄":
			box.Min.Y += cellHeight / 2
		case "█":
		default:
			picture.Draw(framebuffer.Text{At: box.Min, Text: cell.Text, Color: ink, Face: face})
			continue
		}
		picture.Draw(framebuffer.Rectangle{Rect: box, Color: ink})
	}
	var fitted palette.Palette
	fitted.Add(picture, picture.Rect)
	frame := image.NewPaletted(picture.Rect, nil)
	for _, c := range fitted.Choose(256) {
		frame.Palette = append(frame.Palette, c)
	}
	// Dithering would put a pattern inside the half blocks.
	nearest := map[uint32]uint8{}
	for i, word := range picture.Words() {
		if _, known := nearest[word]; !known {
			nearest[word] = uint8(frame.Palette.Index(picture.At(i%picture.Width(), i/picture.Width())))
		}
		frame.Pix[i] = nearest[word]
	}
	return frame
}
