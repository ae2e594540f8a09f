package export

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
)

// The limits of a GIF. Browsers slow down frames that come faster than MaxFPS.
const (
	MaxFPS       = 50
	MaxSeconds   = 600
	maxGIFPixels = 1_000_000_000 // in all frames together
)

// paletteFrames is how many frames, spread over the loop, the palette is fitted to.
const paletteFrames = 12

// Loop is a moving picture that ends where it began.
type Loop struct {
	Seconds float64
	// Opaque promises that no frame has a transparent pixel, which makes the file smaller.
	Opaque bool
	// Draw replaces every pixel of dst with the picture at a phase from 0 up to 1.
	Draw func(dst *framebuffer.Buffer, phase float64)
}

// GIF returns the loop as a file that repeats for ever. All frames share one
// palette and one dither pattern, so that what stands still does not flicker.
func (l Loop) GIF(size image.Point, fps float64, progress func(fraction float64)) ([]byte, error) {
	count := max(int(math.Round(l.Seconds*fps)), 1)
	switch {
	case l.Seconds > MaxSeconds:
		return nil, fmt.Errorf("a GIF of %.0f seconds is past the limit of %d: set --duration", l.Seconds, MaxSeconds)
	case count*size.X*size.Y > maxGIFPixels:
		return nil, fmt.Errorf("a GIF of %d frames of %dx%d is past the limit of %d pixels", count, size.X, size.Y, maxGIFPixels)
	}
	var (
		picture, flat = framebuffer.New(size.X, size.Y), new(framebuffer.Buffer)
		samples, done = min(count, paletteFrames), 0
		fitted        palette.Palette
	)
	draw := func(frame int) {
		progress(float64(done) / float64(samples+count))
		done++
		l.Draw(picture, float64(frame)/float64(count))
		palette.Flatten(flat, picture, color.RGBA{})
	}
	var fullest *framebuffer.Buffer
	for i := range samples {
		draw(i * count / samples)
		fitted.Add(flat, flat.Rect)
		if fullest == nil || coverage(flat) > coverage(fullest) {
			fullest, flat = flat, new(framebuffer.Buffer)
		}
	}
	colors := fewestColors(&fitted, fullest)

	frames := frameDiffer{config: image.Config{ColorModel: colors, Width: size.X, Height: size.Y}}
	hundredths := func(frame int) int { return int(math.Round(100 * l.Seconds * float64(frame) / float64(count))) }
	for i := range count {
		draw(i)
		frame := image.NewPaletted(flat.Rect, colors)
		fitted.Map(frame, flat)
		frames.add(frame, max(hundredths(i+1)-hundredths(i), 100/MaxFPS), l.Opaque)
	}
	return frames.finish()
}

// coverage counts the pixels that differ from the background, as the corner shows it.
func coverage(flat *framebuffer.Buffer) (pixels int) {
	words := flat.Words()
	for _, pixel := range words {
		if pixel != words[0] {
			pixels++
		}
	}
	return pixels
}

// fewestColors chooses the smallest palette that keeps close to a sample frame. A grey part needs
// few colours, and the file then shrinks by about a quarter.
func fewestColors(fitted *palette.Palette, sample *framebuffer.Buffer) color.Palette {
	const tolerance = 2.5 // the root mean square, in levels of 255
	mapped := image.NewPaletted(sample.Rect, nil)
	for size := 32; ; size *= 2 {
		chosen, squares := fitted.Choose(size), 0
		fitted.Map(mapped, sample)
		for i, index := range mapped.Pix {
			c, want := chosen[index], sample.Pix[4*i:]
			r, g, b := int(c.R)-int(want[0]), int(c.G)-int(want[1]), int(c.B)-int(want[2])
			squares += r*r + g*g + b*b
		}
		if size == 256 || float64(squares) <= 3*tolerance*tolerance*float64(coverage(sample)) {
			colors := make(color.Palette, len(chosen))
			for i, c := range chosen {
				colors[i] = c
			}
			return colors
		}
	}
}
