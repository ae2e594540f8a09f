package threemf

import "strings"

// filament numbers a slicer's filaments from 1. Zero leaves the choice to the volume or object above.
type filament uint8

const maxFilament = 64

// maxPaintDepth is how often a painted triangle may be divided.
const maxPaintDepth = 64

// paintCode reads how a slicer's brush has divided a triangle, as a tree in hexadecimal digits from the last to the first.
type paintCode struct {
	digits []byte
	// areas holds each filament's share of the triangle, and most is the one with the greatest.
	areas [maxFilament + 1]float32
	most  filament
}

// mainFilament returns the filament that covers most of a painted triangle.
func mainFilament(digits []byte) filament {
	code := paintCode{digits: digits}
	code.triangle(1, 0)
	return code.most
}

// next returns 0, an unpainted piece, where the code has ended or is wrong.
func (p *paintCode) next() int {
	last := len(p.digits) - 1
	if last < 0 {
		return 0
	}
	digit := strings.IndexByte("0123456789abcdef", p.digits[last]|0x20)
	p.digits = p.digits[:last]
	return max(digit, 0)
}

func (p *paintCode) triangle(area float32, depth int) {
	digit := p.next()
	if cutSides := digit & 3; cutSides > 0 && depth < maxPaintDepth {
		// One cut gives two halves, two give a half and two quarters, and three give four quarters.
		for submesh := range cutSides + 1 {
			if cutSides == 1 || cutSides == 2 && submesh == 0 {
				p.triangle(area/2, depth+1)
			} else {
				p.triangle(area/4, depth+1)
			}
		}
		return
	}
	number := digit >> 2
	for more := number == 3; more; more = digit == 15 {
		digit = p.next()
		number += digit
	}
	number = min(number, maxFilament)
	p.areas[number] += area
	if p.areas[number] > p.areas[p.most] {
		p.most = filament(number)
	}
}
