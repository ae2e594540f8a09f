// Package sixel writes pictures as DEC sixel graphics.
package sixel

import (
	"cmp"
	"image"
	"image/color"
	"runtime"
	"slices"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
	"example.com/termrast/internal/parallel"
)

// Encoder writes stills, or the frames of a moving picture. It keeps its memory between calls.
type Encoder struct {
	// Backdrop is the terminal's background colour, or transparent if that is not known.
	Backdrop color.RGBA
	// Colors is the number of colour registers that the terminal has. 0 means 256.
	Colors int
	// Tolerance is how many more levels of 255 colours may be off on average, if that saves bytes.
	Tolerance int

	flat    framebuffer.Buffer // the picture being written
	shown   frame
	holes   []image.Rectangle
	palette palette.Palette
	crew    parallel.Crew
	bands   bands
}

// AppendStill appends the picture, pixel for pixel, at the cursor. Transparent pixels are not drawn.
// Terminals differ in where they leave the cursor.
func (e *Encoder) AppendStill(dst []byte, picture *framebuffer.Buffer) []byte {
	if picture.Rect.Empty() {
		return dst
	}
	palette.Flatten(&e.flat, picture, e.Backdrop)
	return e.appendImage(dst, view{picture: &e.flat, size: picture.Rect.Max, part: picture.Rect})
}

// appendImage appends one sixel image.
func (e *Encoder) appendImage(dst []byte, v view) []byte {
	const pixelsForAWorker, mostWorkers = 50_000, 8
	workers := min(1+v.part.Dx()*v.part.Dy()/pixelsForAWorker, runtime.GOMAXPROCS(0), mostWorkers)
	e.crew.Muster(workers)
	defer e.crew.Dismiss()

	e.palette.Reset()
	e.palette.Slack = 1.3 + float64(e.Tolerance) // 1.3 is half the step between two percentages
	e.palette.Add(v.picture, v.used())
	colors := e.palette.Choose(min(cmp.Or(e.Colors, unpainted), unpainted))

	// The parameters ask for square pixels, and for those not painted to keep their colour.
	dst = appendNumbers(append(dst, "\x1bP0;1q\""...), 1, 1, v.part.Dx(), v.part.Dy())
	for register, c := range colors {
		if register == palette.Transparent {
			c = e.Backdrop // defined even if unused, or tmux shows nothing
		}
		dst = appendNumbers(append(dst, '#'), register, 2, percent(c.R), percent(c.G), percent(c.B))
	}

	e.bands.begin(v, &e.palette, workers)
	e.crew.Run(len(e.bands.texts), &e.bands)
	for _, text := range e.bands.texts {
		dst = append(append(dst, text...), '-')
	}
	return append(dst[:len(dst)-1], "\x1b\\"...)
}

// bands is the job of coding each band of a view.
type bands struct {
	view     view
	painters []painter
	texts    [][]byte
}

func (b *bands) begin(v view, colors *palette.Palette, workers int) {
	count := (v.part.Dy() + bandHeight - 1) / bandHeight
	b.view, b.painters, b.texts = v, slices.Grow(b.painters[:0], workers)[:workers], slices.Grow(b.texts[:0], count)[:count]
	for i := range b.painters {
		b.painters[i].begin(&b.view, colors)
	}
}

func (b *bands) Do(worker, i int) {
	b.texts[i] = b.painters[worker].appendBand(b.texts[i][:0], b.view.part.Min.Y+i*bandHeight)
}

func percent(level uint8) int { return (int(level)*100 + 127) / 255 }

// appendNumbers appends numbers with semicolons between them.
func appendNumbers(dst []byte, numbers ...int) []byte {
	for _, n := range numbers {
		dst = append(appendNumber(dst, n), ';')
	}
	return dst[:len(dst)-1]
}
