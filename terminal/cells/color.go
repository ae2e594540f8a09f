package cells

// Colors is the range of colours that a terminal can show.
type Colors uint8

// The colour depths.
const (
	FullColor Colors = iota
	Colors256
	Colors16
	NoColor
)

// String returns "full", "256", "16" or "none".
func (c Colors) String() string { return [...]string{"full", "256", "16", "none"}[c] }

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
