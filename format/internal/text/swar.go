// Digits are parsed eight at a time in one 64-bit word (SWAR), as in Lemire, "Number
// Parsing at a Gigabyte per Second", 2021. Only the forms that fill most files take this
// path, and each gives the value that the general parser would.

package text

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// window is the start of a number, long enough that plainFloat needs no bounds checks.
type window [40]byte

var wholePowers = [16]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// plainFloat is [Float] for the forms that fill most files, such as -12.3456 and
// 1.5e-01, and gives a length of 0 for the rest. It takes eight digits at a
// time, as their number varies and a loop over them would mispredict its end.
func plainFloat(w *window) (value float64, length int) {
	negative := bit(w[0] == '-')
	mantissa, whole := uint64(w[negative]-'0'), 1
	if mantissa > 9 || w[negative+1] != '.' {
		v := eight(w[negative:])
		whole = v.count()
		if uint(whole-1) > 6 {
			return 0, 0
		}
		mantissa = v.value(whole)
	}
	i, decimals := (negative+whole)&15, 0
	if w[i] == '.' {
		first, second := eight(w[i+1:]), eight(w[i+9:])
		count := first.count()
		more := second.count() & -(count >> 3)
		decimals = count + more
		if decimals == 16 || whole+decimals > 19 {
			return 0, 0
		}
		mantissa = (mantissa*wholePowers[count&15]+first.value(count))*wholePowers[more&15] + second.value(more)
		i += 1 + decimals
	}
	if c := w[i]; c > '"' {
		tens, ones := w[i+2]-'0', w[i+3]-'0'
		if c|0x20 != 'e' || w[i+1] != '-' && w[i+1] != '+' || tens > 9 || ones > 9 || w[i+4] > '"' {
			return 0, 0
		}
		decimals += (int(w[i+1]) - ',') * int(10*tens+ones) // ',' lies between '+' and '-'
		i += 4
	}
	if uint(decimals) >= uint(len(exactPowers)) || int64(mantissa) < 0 {
		return 0, 0
	}
	value = float64(int64(mantissa)) / exactPowers[decimals]
	return math.Float64frombits(math.Float64bits(value) | uint64(negative)<<63), i
}

// lanes is eight bytes, in which digits stand for themselves.
type lanes uint64

func eight(b []byte) lanes { return lanes(binary.LittleEndian.Uint64(b) ^ 0x3030303030303030) }

// count returns how many digits v begins with.
func (v lanes) count() int {
	return bits.TrailingZeros64(uint64((v+0x7676767676767676)|v)&0x8080808080808080) >> 3
}

// value returns the number that the first count digits make.
func (v lanes) value(count int) uint64 {
	v <<= 64 - 8*uint(count)
	v = (v * (1 + 10<<8)) >> 8 & 0x00ff00ff00ff00ff    // pairs
	v = (v * (1 + 100<<16)) >> 16 & 0x0000ffff0000ffff // fours
	return uint64(v*(1+10000<<32)) >> 32
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
