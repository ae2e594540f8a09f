package fields

import (
	"math"
	"strconv"
	"strings"
)

// Number writes n with its digits down to about step, as in 0.25, 4100 or 8.1e6.
func Number(n, step float64) string {
	if math.Abs(n) <= step/2 {
		return "0"
	}
	digits := min(math.Floor(math.Log10(math.Abs(n)))-math.Floor(math.Log10(step)), 15)
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'e', int(max(digits, 0)), 64), 64)
	plain := strconv.FormatFloat(n, 'f', -1, 64)
	short := strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(n, 'e', -1, 64))
	if len(plain) > 6 && len(short) < len(plain) {
		return short
	}
	return plain
}
