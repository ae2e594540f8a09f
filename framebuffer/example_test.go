package framebuffer_test

import (
	"fmt"
	"image"
	"image/color"

	"example.com/termrast/framebuffer"
)

func Example() {
	shapes := []framebuffer.Shape{
		framebuffer.Triangle{A: image.Pt(0, 0), B: image.Pt(8, 0), C: image.Pt(0, 4), Color: color.NRGBA{R: 255, A: 128}},
		framebuffer.Line{From: image.Pt(-3000, 1003), To: image.Pt(9, 0), Color: color.NRGBA{B: 255, A: 255}},
	}
	picture := framebuffer.New(10, 4)
	picture.Draw(shapes...)
	for y := range picture.Height() {
		for x := range picture.Width() {
			fmt.Printf("%c", ".+#"[picture.RGBAAt(x, y).A/127])
		}
		fmt.Println()
	}
	// Output:
	// ++++++++##
	// +++++###..
	// ++###.....
	// ##........
}

func ExampleText() {
	text := framebuffer.Text{At: image.Pt(0, -2), Text: "Hi", Color: color.NRGBA{A: 255}}
	picture := framebuffer.New(text.Size().X, 9)
	picture.Draw(text)
	for y := range picture.Height() {
		for x := range picture.Width() {
			fmt.Printf("%c", ".#"[picture.RGBAAt(x, y).A/255])
		}
		fmt.Println()
	}
	// Output:
	// #....#........
	// #....#....#...
	// #....#........
	// #....#...##...
	// ######....#...
	// #....#....#...
	// #....#....#...
	// #....#....#...
	// #....#..#####.
}
