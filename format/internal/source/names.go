package source

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// Quote returns a piece of a file in quotes for a message, without its middle if it is long.
func Quote[T string | []byte](text T) string {
	const keep = 60
	if len(text) > 2*keep {
		return `"` + string(text[:keep]) + "…" + string(text[len(text)-keep:]) + `"`
	}
	return `"` + string(text) + `"`
}

// Fold returns one form for names that differ only in case and in how accents are composed.
func Fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Spellings returns what a name's bytes say in UTF-8 and in Windows-1252. Neither OBJ nor PLY tells which it is in.
func Spellings(name string) []string {
	western, _ := charmap.Windows1252.NewDecoder().String(name) // every byte has a value
	return slices.Compact([]string{name, western})
}

// Unescape undoes percent-encoding. Many exporters apply none, so a stray % stands for itself.
func Unescape(uri string) string {
	if name, err := url.PathUnescape(uri); err == nil {
		return name
	}
	return uri
}

// Unquote takes off the quotes around a whole name.
func Unquote(name string) string {
	if len(name) >= 2 && name[0] == '"' && strings.IndexByte(name[1:], '"') == len(name)-2 {
		return name[1 : len(name)-1]
	}
	return name
}
