package terminal

import (
	"image"
	"strings"
	"time"
	"unicode"

	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal/cells"
	"example.com/termrast/terminal/internal/display"
)

// Frame is one picture being drawn, with the text over it. It is valid only during the call that receives it.
//
// A frame is in motion unless [Frame.Rest] is called: another follows at the frame rate,
// and it may lose resolution or colour accuracy to keep that rate.
type Frame struct {
	Screen
	// Picture is what to draw into. It holds an earlier frame's pixels, or transparent
	// ones at a new size. The terminal's background shows through transparent pixels.
	// Update may put a buffer of its own here, of any size: it is stretched to fit, and copied before the next callback.
	Picture *framebuffer.Buffer
	// Elapsed is the time since the last frame, or one frame's time after idling.
	// Time is the sum of them all.
	Elapsed, Time time.Duration
	// DrawTime is for Update to set if Picture was drawn on another goroutine: how long that took.
	// It counts towards the cost by which frames in motion lose resolution.
	DrawTime time.Duration

	moving, sharp         framebuffer.Buffer
	labels                []display.Label
	delay                 time.Duration
	resting, again, keeps bool
	abandoned             bool
	kept                  image.Point // the size of the picture that Keep would show
}

// Rest says that nothing moves: the frame is shown exactly, and the next one waits for input
// or for [Frame.Again]. Call it before drawing, as it replaces Picture with one of full resolution.
func (f *Frame) Rest() {
	f.resting = true
	f.use(&f.sharp, image.Pt(f.Width, f.Height), f.PixelAspect)
}

// Again asks for the next frame after a delay, or at the frame rate if that is 0.
// Input brings it sooner. Of several calls the shortest delay holds.
func (f *Frame) Again(delay time.Duration) {
	if !f.again || delay < f.delay {
		f.again, f.delay = true, delay
	}
}

// Keep shows the last picture again under this frame's text, and ignores Picture. It reports false if the
// screen has changed since, or if a frame at rest would keep a reduced picture: then draw it.
func (f *Frame) Keep() bool {
	f.keeps = f.kept == f.Picture.Rect.Max || !f.resting && f.kept != image.Point{}
	return f.keeps
}

// Abandon drops the frame unseen. Another follows once the waiting input has been handled.
func (f *Frame) Abandon() { f.abandoned = true }

// Text writes one line over the picture or in the status rows, and returns the column after it.
// Control characters are shown as escapes, and what lies off the screen is left out.
func (f *Frame) Text(column, row int, text string, style cells.Style) int {
	if !f.Unicode {
		text = strings.Map(func(r rune) rune {
			if r > unicode.MaxASCII {
				return '?'
			}
			return r
		}, text)
	}
	f.labels = append(f.labels, display.Label{Column: column, Row: row, Text: text, Style: style})
	return column + cells.TextWidth(text)
}

// CellAt returns the cell that shows a point of Picture.
func (f *Frame) CellAt(x, y float64) (column, row int) {
	return f.CellAtFraction(x/float64(f.Picture.Width()), y/float64(f.Picture.Height()))
}

// begin readies a frame in motion, with a picture of the given size.
func (f *Frame) begin(screen Screen, size image.Point) {
	f.Screen, f.labels, f.DrawTime = screen, f.labels[:0], 0
	f.resting, f.again, f.keeps, f.abandoned = false, false, false, false
	if size == image.Pt(f.Width, f.Height) {
		f.use(&f.sharp, size, f.PixelAspect)
	} else {
		f.use(&f.moving, size, f.PixelAspect*float64(f.Width*size.Y)/float64(f.Height*size.X))
	}
}

func (f *Frame) use(picture *framebuffer.Buffer, size image.Point, aspect float64) {
	if picture.Rect.Max != size {
		picture.Resize(size.X, size.Y)
		clear(picture.Pix)
	}
	picture.PixelAspect, f.Picture = aspect, picture
}
