package cells_test

import (
	"fmt"
	"image"
	"image/draw"

	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal/cells"
)

func Example() {
	picture := framebuffer.New(6, 4)
	draw.Draw(picture, image.Rect(0, 1, 6, 3), image.White, image.Point{}, draw.Src)

	grid := cells.Grid{Glyphs: cells.HalfBlock, Colors: cells.NoColor}
	grid.Resize(12, 2)
	grid.Draw(0, 0, picture)
	grid.Text(7, 1, "a bar", cells.Style{})
	fmt.Printf("%s", cells.AppendInline(nil, &grid))
	// Output:
	// ▄▄▄▄▄▄
	// ▀▀▀▀▀▀ a bar
}

func ExampleEncoder() {
	var (
		grid    cells.Grid
		encoder cells.Encoder
	)
	grid.Resize(80, 24)
	for _, status := range []string{"frame 1", "frame 2"} {
		grid.Text(0, 23, status, cells.Style{})
		fmt.Printf("%q\n", encoder.Append(nil, &grid))
	}
	// Output:
	// "\x1b[m\x1b[2J\x1b[24Hframe 1"
	// "\x1b[24;7H2"
}
