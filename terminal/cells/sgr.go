package cells

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// pen is the SGR state: the style that the terminal will give the next character.
type pen struct {
	Style
	tolerance   int
	lowerHalves bool // of the two half blocks, use only the lower where either would do
	// The output from spacesFrom to spacesTo is spaces that follow a change of background.
	spacesFrom, spacesTo int
}

// put appends the cheapest characters that look like the cell, and changes the
// cell's colours to those that the tolerance let it use in their place.
func (p *pen) put(dst []byte, cell *Cell) []byte {
	other := complement(cell.Rune)
	switch {
	case !cell.unadorned():
	case cell.Rune == ' ':
		dst, cell.Background = p.solid(dst, cell.Background, cell.Background)
		return dst
	case other != 0 && cell.Foreground != Default && cell.Background != Default:
		return p.block(dst, cell, other)
	}
	cell.Foreground, cell.Background = p.reuse(p.Foreground, cell.Foreground), p.reuse(p.Background, cell.Background)
	dst = utf8.AppendRune(p.set(dst, cell.Style), cell.Rune)
	for _, mark := range &cell.Marks {
		if mark == 0 {
			break
		}
		dst = utf8.AppendRune(dst, mark)
	}
	return dst
}

// reuse returns the colour that the pen has if it will do for the one wanted.
func (p *pen) reuse(have, want Color) Color {
	if have.near(want, p.tolerance) {
		return have
	}
	return want
}

// solid fills a cell with one colour that will do for both a and b, and returns it. A full
// block would often be cheaper than a space, but in many fonts it leaves seams.
func (p *pen) solid(dst []byte, a, b Color) ([]byte, Color) {
	switch {
	case p.Attributes == 0 && p.Background.near(a, p.tolerance) && p.Background.near(b, p.tolerance):
	case b == Default:
		dst = p.set(dst, Style{})
	default:
		dst = p.set(dst, Style{Foreground: p.Foreground, Background: b})
		p.spacesFrom, p.spacesTo = len(dst), len(dst)
	}
	if p.spacesTo == len(dst) {
		p.spacesTo++
	}
	return append(dst, ' '), p.Background
}

// block draws a cell of two colours, as it is or as its complement with the colours swapped.
func (p *pen) block(dst []byte, cell *Cell, other rune) []byte {
	front, back := cell.Foreground, cell.Background
	if front.near(back, p.tolerance) {
		dst, back = p.solid(dst, front, back)
		cell.Foreground, cell.Background = back, back
		return dst
	}
	r := cell.Rune
	style := Style{Foreground: p.reuse(p.Foreground, front), Background: p.reuse(p.Background, back)}
	swapped := Style{Foreground: p.reuse(p.Foreground, back), Background: p.reuse(p.Background, front)}
	swap := p.changes(swapped) < p.changes(style)
	if p.lowerHalves && (r == '▀' || r == '▄') {
		swap = r == '▀'
	}
	if swap {
		r, style = other, swapped
		cell.Foreground, cell.Background = style.Background, style.Foreground
	} else {
		cell.Style = style
	}
	return utf8.AppendRune(p.set(dst, style), r)
}

func (p *pen) changes(to Style) (n int) {
	if to.Foreground != p.Foreground {
		n++
	}
	if to.Background != p.Background {
		n++
	}
	return n
}

// set appends the one control sequence, if any, that changes the pen to the style.
func (p *pen) set(dst []byte, to Style) []byte {
	from := p.Style
	if to == from {
		return dst
	}
	p.Style = to
	if to == (Style{}) {
		return append(dst, "\x1b[m"...)
	}
	dst = slices.Grow(dst, 64)
	// The codes for the default colours, 39 and 49, are never used, since lf 28 ignores them in a preview.
	reset := from.Attributes&^to.Attributes != 0 ||
		to.Foreground == Default && from.Foreground != Default || to.Background == Default && from.Background != Default
	if !reset && p.spacesTo == len(dst) && p.spacesFrom > 0 && to.Background == from.Background && to.Attributes == from.Attributes {
		return p.mergeForeground(dst)
	}
	dst = append(dst, "\x1b["...)
	if reset {
		dst, from = append(dst, "0;"...), Style{}
	}
	if to.Attributes != from.Attributes {
		for i, code := range [...]byte{'1', '2', '7'} {
			if (to.Attributes&^from.Attributes)>>i&1 != 0 {
				dst = append(dst, code, ';')
			}
		}
	}
	if to.Foreground != from.Foreground {
		dst = appendColor(dst, to.Foreground, 30)
	}
	if to.Background != from.Background {
		dst = appendColor(dst, to.Background, 40)
	}
	dst[len(dst)-1] = 'm'
	return dst
}

// mergeForeground adds the foreground to the sequence before the last spaces, which do not show it. That saves a sequence.
func (p *pen) mergeForeground(dst []byte) []byte {
	dst = appendColor(append(dst[:p.spacesFrom-1], ';'), p.Foreground, 30)
	dst[len(dst)-1] = 'm'
	for range p.spacesTo - p.spacesFrom {
		dst = append(dst, ' ')
	}
	return dst
}

// appendColor appends the parameters, each with its semicolon, for a foreground (base 30) or background (40) other than Default.
func appendColor(dst []byte, c Color, base uint8) []byte {
	switch n := uint8(c); {
	case c&direct != 0:
		dst = append(dst, '0'+base/10, '8', ';', '2', ';')
		return appendParameter(appendParameter(appendParameter(dst, n), uint8(c>>8)), uint8(c>>16))
	case n < 8:
		return appendParameter(dst, base+n)
	case n < 16:
		return appendParameter(dst, base+60+n-8)
	default:
		return appendParameter(append(dst, '0'+base/10, '8', ';', '5', ';'), n)
	}
}

// parameters holds the digits of each number and a semicolon, first byte lowest.
var parameters = func() (table [256]uint32) {
	for n := range uint32(256) {
		table[n] = ';'<<8 | ('0' + n%10)
		for rest := n / 10; rest > 0; rest /= 10 {
			table[n] = table[n]<<8 | ('0' + rest%10)
		}
	}
	return table
}()

// appendParameter needs room in dst for four bytes.
func appendParameter(dst []byte, n uint8) []byte {
	text, end := parameters[n], len(dst)
	binary.LittleEndian.PutUint32(dst[end:end+4], text)
	return dst[:end+bits.Len32(text)>>3+1]
}
