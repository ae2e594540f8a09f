// Package printable makes text fit to show: safe on a terminal, wrapped, and with counts in words.
package printable

import (
	"strconv"
	"strings"
	"unicode"
)

// Text returns s with each character that a terminal or a text layout could
// act on written as a Go escape, and bytes that are not UTF-8 as U+FFFD.
func Text(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
