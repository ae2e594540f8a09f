// Package kitty writes pictures in the kitty graphics protocol.
package kitty

import (
	"image"

	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal/cells"
)

// Encoder writes stills, or the frames of a moving picture. It keeps its memory between calls.
type Encoder struct {
	// Tmux wraps commands for tmux's passthrough, and shows pictures through Unicode placeholders.
	Tmux bool
}

// AppendFrame appends the picture, stretched over an area of the screen and below its text, and
// removes the last frame. It moves the cursor. Under tmux it fills that area of the grid with
// placeholders, so call it before writing text to the grid, and send the grid after it.
func (e *Encoder) AppendFrame(dst []byte, picture *framebuffer.Buffer, area image.Rectangle, grid *cells.Grid) []byte {
	return dst
}

// AppendDelete appends what removes the frames from the screen and the terminal's memory.
func (e *Encoder) AppendDelete(dst []byte) []byte { return dst }

// AppendStill appends the picture, stretched over columns×rows cells from the start of the cursor's
// line, and leaves the cursor below it. The picture scrolls with the text and outlives the program.
func (e *Encoder) AppendStill(dst []byte, picture *framebuffer.Buffer, columns, rows int) []byte {
	return dst
}
