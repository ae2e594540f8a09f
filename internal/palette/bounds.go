package palette

import (
	"bytes"
	"image"

	"example.com/termrast/framebuffer"
)

// Difference returns the smallest rectangle outside which two pictures of one size are equal.
func Difference(a, b *framebuffer.Buffer) image.Rectangle {
	var found image.Rectangle
	for y := range a.Height() {
		if bytes.Equal(a.Pix[y*a.Stride:][:a.Stride], b.Pix[y*a.Stride:][:a.Stride]) {
			continue
		}
		first, second := a.Row(y), b.Row(y)
		found = widen(found, y, len(first), func(x int) bool { return first[x] != second[x] })
	}
	return found
}

// Covered returns the smallest rectangle outside which the picture is transparent.
func Covered(picture *framebuffer.Buffer) image.Rectangle {
	var found image.Rectangle
	for y := range picture.Height() {
		if bytes.Count(picture.Pix[y*picture.Stride:][:picture.Stride], []byte{0}) == picture.Stride {
			continue
		}
		pixels := picture.Row(y)
		found = widen(found, y, len(pixels), func(x int) bool { return pixels[x] != 0 })
	}
	return found
}

// widen adds to found the pixels of row y that match, of which there is at least one.
func widen(found image.Rectangle, y, width int, matches func(x int) bool) image.Rectangle {
	// Only what lies outside the columns already found can widen them.
	from, to, left, right := 0, width, found.Min.X, found.Max.X
	if found.Empty() {
		left = width
	}
	for from < left && !matches(from) {
		from++
	}
	for to > right && !matches(to-1) {
		to--
	}
	return found.Union(image.Rect(from, y, to, y+1))
}
