package export

import (
	"bytes"
	"image"
	"image/gif"
	"math"
	"sync"
)

// frameDiffer keeps of each frame only what a player needs. It compresses one while the next is drawn, so frames do not pile up.
type frameDiffer struct {
	config image.Config
	shown  *image.Paletted
	// last holds the latest frame alone, whose delay may still grow.
	last *gif.GIF

	// file, which lacks its trailer, and err belong to the encoder while that runs.
	encoder sync.WaitGroup
	file    []byte
	err     error
}

// add appends a whole frame. A frame cannot erase what an earlier one left, so
// unless all are opaque, each is wiped after its time.
func (d *frameDiffer) add(frame *image.Paletted, delay int, opaque bool) {
	if d.shown != nil && bytes.Equal(frame.Pix, d.shown.Pix) && d.last.Delay[0]+delay <= math.MaxUint16 {
		d.last.Delay[0] += delay
		return
	}
	under, disposal := make([]uint8, len(frame.Pix)), byte(gif.DisposalBackground)
	if opaque && d.shown != nil {
		under = d.shown.Pix
	}
	if opaque {
		disposal = gif.DisposalNone
	}
	d.encoder.Wait()
	if whole := d.last; whole != nil {
		d.encoder.Go(func() { d.encode(whole) })
	}
	d.last = &gif.GIF{Config: d.config, Image: []*image.Paletted{cropToChanges(frame, under)}, Delay: []int{delay}, Disposal: []byte{disposal}}
	d.shown = frame
}

// encode appends a frame to the file. As image/gif writes only whole files, it takes the frame out of one.
func (d *frameDiffer) encode(one *gif.GIF) {
	const screen, flags, loopForEver = 13, 10, "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	var alone bytes.Buffer
	if err := gif.EncodeAll(&alone, one); err != nil {
		d.err = err
		return
	}
	head := alone.Next(screen + 3<<(alone.Bytes()[flags]&7+1)) // with the palette
	if d.file == nil {
		d.file = append(bytes.Clone(head), loopForEver...)
	}
	d.file = append(d.file, alone.Next(alone.Len()-1)...)
}

// finish returns the file, with the signature in a comment extension before the trailer.
func (d *frameDiffer) finish() ([]byte, error) {
	d.encoder.Wait()
	d.encode(d.last)
	return append(append(append(d.file, 0x21, 0xfe, byte(len(signature))), signature...), 0, 0x3b), d.err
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
