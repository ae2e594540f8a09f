// Package recording makes the README's animation from the real viewer, in an emulated terminal of 80×24:
//
//	go test ./e2e/recording -gif "$PWD/docs/termrast.gif"
package recording

import (
	"bytes"
	"cmp"
	"flag"
	"image"
	"image/color"
	"image/gif"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"

	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
)

var output = flag.String("gif", "", "the file to write")

const cellWidth, cellHeight = 8, 16

var background, foreground = color.RGBA{0x14, 0x16, 0x1b, 0xff}, color.RGBA{0xd0, 0xd0, 0xd0, 0xff}

func TestRecord(t *testing.T) {
	if *output == "" {
		t.Skip("it needs -gif")
	}
	typeface, err := opentype.Parse(gomono.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, _ := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 13, DPI: 72, Hinting: font.HintingFull}) // never fails

	profile := *ptytest.Text
	profile.Background = "rgb:1414/1616/1b1b"
	viewer := ptytest.Start(t, ptytest.Options{Profile: &profile}, ptytest.Termrast(t), "--time=0")
	viewer.WaitText("triangles")
	var (
		animation gif.GIF
		last      ptytest.Screen
	)
	// press records what a key leads to, for so many hundredths of a second.
	press := func(key string, delay int) {
		viewer.Send(key)
		viewer.WaitFor("a change", func(now ptytest.Screen) bool { return !now.Equal(last) })
		last = viewer.WaitQuiet(300 * time.Millisecond)
		animation.Image, animation.Delay = append(animation.Image, paint(last, face)), append(animation.Delay, delay)
	}
	press("", 70)
	for range 2 {
		for _, turn := range []string{ptytest.Right, ptytest.Left} {
			for range 6 {
				press(strings.Repeat(turn, 2), 12)
			}
		}
		press("w", 90)
	}
	animation.Image, animation.Delay = animation.Image[:len(animation.Image)-1],
		animation.Delay[:len(animation.Delay)-1] // it is the first again

	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &animation); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(*output, file.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
}

func paint(screen ptytest.Screen, face font.Face) *image.Paletted {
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
