package printable

import (
	"math"
	"strconv"
	"strings"
)

// Round returns the number with the fewest decimal digits that keeps those of n down to about step.
func Round(n, step float64) float64 {
	if math.Abs(n) < step/2 {
		return 0
	}
	digits := math.Floor(math.Log10(math.Abs(n))) - math.Floor(math.Log10(step))
	if !(digits < 17) {
		return n
	}
	short, err := strconv.ParseFloat(strconv.FormatFloat(n, 'e', int(max(digits, 0)), 64), 64)
	if err != nil { // it was rounded up past the largest number
		return n
	}
	return short
}

// RoundStep returns the least of 1, 2 and 5 times a power of ten that is not below length.
func RoundStep(length float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(length))))
	for _, factor := range [...]float64{1, 2, 5} {
		if factor*power >= length {
			return factor * power
		}
	}
	return 10 * power
}

// Number writes n with its digits down to about step, as in 0.25, 4100 or 8.1e6.
func Number(n, step float64) string {
	const longestPlain = 6
	n = Round(n, step) + 0
	plain := strconv.FormatFloat(n, 'f', -1, 64)
	short := strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(n, 'e', -1, 64))
	if len(strings.TrimPrefix(plain, "-")) > longestPlain && len(short) < len(plain) {
		return short
	}
	return plain
}

// Exact writes n with the fewest digits that read back as n. Only the tiny and the vast get an exponent, so no map coordinate does.
func Exact(n float64) string {
	if size := math.Abs(n); size >= 1e-4 && size < 1e15 {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return strconv.FormatFloat(n+0, 'g', -1, 64)
}
