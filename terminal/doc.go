// Package terminal shows pictures in a terminal, in the best way that it has:
// kitty graphics, sixel, or glyphs in as many colours as it can show.
//
// An [App] takes over the screen and draws frames until the user quits. A [Still]
// prints one picture among other text, or into a pipe. Both hand the program a
// [Frame] to draw into. [Detect] tells what the terminal can do, and why.
//
// A program that owns the terminal itself, through tcell or Bubble Tea, needs only the
// encoders in packages cells, sixel and kitty.
package terminal
