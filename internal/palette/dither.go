package palette

// bayer is the 8×8 ordered dither matrix, spread over 0 to 255.
var bayer = [8][8]uint8{
	{2, 130, 34, 162, 10, 138, 42, 170},
	{194, 66, 226, 98, 202, 74, 234, 106},
	{50, 178, 18, 146, 58, 186, 26, 154},
	{242, 114, 210, 82, 250, 122, 218, 90},
	{14, 142, 46, 174, 6, 134, 38, 166},
	{206, 78, 238, 110, 198, 70, 230, 102},
	{62, 190, 30, 158, 54, 182, 22, 150},
	{254, 126, 222, 94, 246, 118, 214, 86},
}

// Threshold returns the level that a pixel must exceed to be set in an ordered dither.
// It depends on the place alone, so the pattern stands still while a picture moves.
func Threshold(x, y int) uint8 { return bayer[y&7][x&7] }

// Mix is two palette entries, and how much of each makes up a colour. No mix is 0.
type Mix uint32

// NewMix returns the mix that shows the second entry in share of 255 pixels.
func NewMix(first, second, share uint8) Mix {
	return 1<<24 | Mix(share)<<16 | Mix(second)<<8 | Mix(first)
}

// Pick returns the entry to show at a pixel with the given [Threshold].
func (m Mix) Pick(threshold uint8) uint8 {
	if uint8(m>>16) > threshold {
		m >>= 8
	}
	return uint8(m)
}

// plain says whether the mix is its first entry alone.
func (m Mix) plain() bool { return uint8(m>>16) == 0 }
