package export

import (
	"bytes"
	"image"
	"image/gif"
	"math"
)

// frameDiffer collects frames, and keeps of each only what a player needs.
type frameDiffer struct {
	gif.GIF
	shown *image.Paletted
}

// add appends a whole frame. A frame cannot erase what an earlier one left, so
// unless all are opaque, each is wiped after its time.
func (d *frameDiffer) add(frame *image.Paletted, delay int, opaque bool) {
	if d.shown != nil && bytes.Equal(frame.Pix, d.shown.Pix) && d.Delay[len(d.Delay)-1]+delay <= math.MaxUint16 {
		d.Delay[len(d.Delay)-1] += delay
		return
	}
	under, disposal := make([]uint8, len(frame.Pix)), byte(gif.DisposalBackground)
	if opaque && d.shown != nil {
		under = d.shown.Pix
	}
	if opaque {
		disposal = gif.DisposalNone
	}
	d.Image = append(d.Image, cropToChanges(frame, under))
	d.Delay = append(d.Delay, delay)
	d.Disposal = append(d.Disposal, disposal)
	d.shown = frame
}

// cropToChanges returns a copy of the smallest part of frame, a pixel at least, outside which it equals under.
func cropToChanges(frame *image.Paletted, under []uint8) *image.Paletted {
	var box image.Rectangle
	for y := range frame.Rect.Dy() {
		row, old := frame.Pix[y*frame.Stride:][:frame.Stride], under[y*frame.Stride:]
		left, right := 0, len(row)
		for left < right && row[left] == old[left] {
			left++
		}
		for left < right && row[right-1] == old[right-1] {
			right--
		}
		box = box.Union(image.Rect(left, y, right, y+1))
	}
	if box.Empty() {
		box = image.Rect(0, 0, 1, 1)
	}
	part := image.NewPaletted(box, frame.Palette)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		copy(part.Pix[part.PixOffset(box.Min.X, y):][:box.Dx()], frame.Pix[frame.PixOffset(box.Min.X, y):])
	}
	return part
}
