package cells

// Color is a colour as a terminal takes it: [Default], [RGB] or [Indexed].
type Color uint32

// Default is the terminal's own foreground or background.
const Default Color = 0

const (
	indexed Color = 1 << 24
	direct  Color = 2 << 24
)

// RGB returns an sRGB colour.
func RGB(r, g, b uint8) Color { return direct | Color(r) | Color(g)<<8 | Color(b)<<16 }

// Indexed returns an entry of the terminal's palette.
func Indexed(n uint8) Color { return indexed | Color(n) }

// RGB returns the colour's red, green and blue. For a palette entry they are the usual ones, which
// a theme may change. ok is false for [Default].
func (c Color) RGB() (r, g, b uint8, ok bool) {
	if c&indexed != 0 {
		c = paletteColor(uint8(c))
	}
	return uint8(c), uint8(c >> 8), uint8(c >> 16), c != Default
}

// Index returns the palette entry of a colour that was made by [Indexed].
func (c Color) Index() (n uint8, ok bool) { return uint8(c), c&indexed != 0 }

// near says whether two colours are the same or, being RGB, differ by at most tolerance in each channel.
func (c Color) near(d Color, tolerance int) bool {
	return c == d || tolerance > 0 && c&d&direct != 0 && within(c, d, tolerance)
}

func within(c, d Color, tolerance int) bool {
	// Each channel has 16 bits here, of which bit 9 survives a subtraction that does not go negative.
	const ones, guards = 1 | 1<<16 | 1<<32, 1<<9 | 1<<25 | 1<<41
	a, b, slack := uint64(spread(uint32(c))), uint64(spread(uint32(d))), uint64(min(tolerance, 255))*ones+guards
	return (a+slack-b)&(b+slack-a)&guards == guards
}

// channels holds red, green and blue in 16 bits each, so that one addition sums them all.
type channels uint64

func spread(pixel uint32) channels {
	return channels(pixel&0xff) | channels(pixel&0xff00)<<8 | channels(pixel&0xff0000)<<16
}

func (c channels) split() (r, g, b int) { return int(uint16(c)), int(uint16(c >> 16)), int(c >> 32) }

// mean returns the colour of which c is n times as much.
func (c channels) mean(n int) Color {
	r, g, b := c.split()
	divide := func(sum int) uint8 { return uint8(uint32(sum+n/2) / uint32(n)) }
	return RGB(divide(r), divide(g), divide(b))
}

// colorOf returns the colour of a pixel that is opaque or 0.
func colorOf(pixel uint32) Color { return Color(pixel) & (direct | 0xffffff) }
