package terminal_test

import (
	"image"
	"image/draw"
	"log"
	"math"
	"os"

	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

// A square swings until q is pressed.
func ExampleApp() {
	app := terminal.App{Title: "swing", Width: 160, Height: 90}
	app.Update = func(f *terminal.Frame) error {
		x := 70 + int(70*math.Sin(f.Time.Seconds()))
		draw.Draw(f.Picture, f.Picture.Rect, image.Black, image.Point{}, draw.Src)
		draw.Draw(f.Picture, image.Rect(x, 35, x+20, 55), image.White, image.Point{}, draw.Src)
		return nil
	}
	if err := app.Run(); err != nil {
		log.Fatal(err)
	}
}

func ExampleStill() {
	still := terminal.Still{Columns: 6, Rows: 3, StatusRows: 1, Format: terminal.HalfBlock, Colors: terminal.NoColor}
	err := still.Print(os.Stdout, func(f *terminal.Frame) error {
		draw.Draw(f.Picture, image.Rect(0, 1, f.Width, 3), image.White, image.Point{}, draw.Src)
		f.Text(0, f.PictureRows, "a bar", cells.Style{})
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// ▄▄▄▄▄▄
	// ▀▀▀▀▀▀
	// a bar
}
