// Package cells turns pixels into terminal glyphs, and glyphs into bytes. It does no I/O.
//
// A [Grid] is a rectangle of cells: draw a picture into it, and write text over that. Then show it with one of these:
//   - [Grid.CopyTo], in a rectangle of a tcell screen, as in a tview program;
//   - [Grid.String], as a block of text, as in a Bubble Tea program;
//   - [AppendInline], among other lines of output;
//   - an [Encoder], on a whole screen, which is sent only what changed.
package cells
