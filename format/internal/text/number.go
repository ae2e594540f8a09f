// Package text reads the numbers, words and lines of text formats without allocating.
package text

import (
	"bytes"
	"math"
	"strconv"
	"strings"
)

// exactPowers holds the powers of ten that a float64 holds exactly.
var exactPowers = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// Float returns the number that b begins with and its length in bytes, which is
// 0 if there is none. It is within two units of a float64's last place. It takes
// what exporters write: a plus sign, a decimal comma, a Fortran exponent, and
// the C libraries' words for infinity and NaN.
func Float(b []byte) (value float64, length int) {
	if len(b) >= len(window{}) {
		value, length = plainFloat((*window)(b))
		if length > 0 {
			return value, length
		}
	}
	i, negative := sign(b)
	start := i
	var mantissa uint64
	for ; i < len(b) && b[i]-'0' < 10; i++ {
		mantissa = mantissa*10 + uint64(b[i]-'0')
	}
	digits, exponent := i-start, 0
	if i < len(b) && (b[i] == '.' || b[i] == ',' && i+1 < len(b) && b[i+1]-'0' < 10) {
		i++
		point := i
		for ; i < len(b) && b[i]-'0' < 10; i++ {
			mantissa = mantissa*10 + uint64(b[i]-'0')
		}
		exponent = point - i
		digits -= exponent
	}
	if digits == 0 || i < len(b) && b[i] == '#' && string(b[start:i]) == "1." {
		return notFinite(b)
	}
	if i < len(b) && b[i]|0x21 == 'e' { // e, E, d or D
		if power, n := Int(b[i+1:]); n > 0 {
			exponent += power
			i += 1 + n
		}
	}
	switch {
	case digits > 19 || exponent < -22 || exponent > 22:
		return slowFloat(b[:i]), i
	case exponent < 0:
		value = float64(mantissa) / exactPowers[-exponent]
	default:
		value = float64(mantissa) * exactPowers[exponent]
	}
	return math.Float64frombits(math.Float64bits(value) | negative<<63), i
}

// Int returns the whole number that b begins with and its length in bytes,
// which is 0 if there is none. A number of more than 18 digits counts as none.
func Int(b []byte) (value, length int) {
	if len(b) >= 8 {
		v := eight(b)
		length = v.count()
		if uint(length-1) < 7 {
			return int(v.value(length)), length
		}
	}
	i, negative := sign(b)
	start := i
	for ; i < len(b) && b[i]-'0' < 10; i++ {
		value = value*10 + int(b[i]-'0')
	}
	if i == start || i-start > 18 {
		return 0, 0
	}
	if negative != 0 {
		value = -value
	}
	return value, i
}

// ParseFloat is [Float] for a number that fills b, but for space around it.
func ParseFloat(b []byte) (value float64, ok bool) {
	b = bytes.TrimSpace(b)
	value, length := Float(b)
	return value, length > 0 && length == len(b)
}

// ParseInt is [Int] for a number that fills b, but for space around it.
func ParseInt(b []byte) (value int, ok bool) {
	b = bytes.TrimSpace(b)
	value, length := Int(b)
	return value, length > 0 && length == len(b)
}

// sign returns the length of the sign that b begins with, and 1 if it is a minus.
func sign(b []byte) (length int, negative uint64) {
	if len(b) == 0 {
		return 0, 0
	}
	minus := bit(b[0] == '-')
	return minus + bit(b[0] == '+'), uint64(minus)
}

func slowFloat(number []byte) float64 {
	plain := make([]byte, 0, 32)
	for _, c := range number {
		switch c {
		case ',':
			c = '.'
		case 'd', 'D':
			c = 'e'
		}
		plain = append(plain, c)
	}
	value, _ := strconv.ParseFloat(string(plain), 64) // out of range gives infinity
	return value
}

// notFinite reads words such as inf, -nan(ind) and 1.#QNAN0. They all give NaN.
func notFinite(b []byte) (value float64, length int) {
	start, _ := sign(b)
	end := start
	for end < len(b) && b[end] > ' ' && b[end] != '"' && end < 16 {
		end++
	}
	word := strings.ToLower(string(b[start:end]))
	if word == "inf" || word == "infinity" || word == "nan" || strings.HasPrefix(word, "nan(") || strings.HasPrefix(word, "1.#") {
		return math.NaN(), end
	}
	return 0, 0
}
