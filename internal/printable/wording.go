package printable

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Grouped writes a count with commas between its thousands.
func Grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}

// Count returns "1 face" or "2,000 faces".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Grouped(n) + " " + noun
}

// List joins the texts of the first few items with commas, and counts the rest.
func List[T any](items []T, most int, text func(i int, item T) string) string {
	var texts []string
	for i, item := range items[:min(len(items), most)] {
		texts = append(texts, text(i, item))
	}
	if len(items) > most {
		texts = append(texts, "and "+Grouped(len(items)-most)+" more")
	}
	return strings.Join(texts, ", ")
}

// Fitting returns the longest start of text whose width is within room.
func Fitting(text string, room int, width func(string) int) string {
	for i, r := range text {
		room -= width(string(r))
		if room < 0 {
			return text[:i]
		}
	}
	return text
}

// Wrap breaks text into lines whose width is within room, at spaces where it can. A line has at least one character.
func Wrap(text string, room int, width func(string) int) []string {
	var lines []string
	for text != "" {
		_, first := utf8.DecodeRuneInString(text)
		n := max(len(Fitting(text, room, width)), first)
		if space := strings.LastIndexByte(text[:min(n+1, len(text))], ' '); n < len(text) && space > 0 {
			n = space
		}
		lines, text = append(lines, text[:n]), strings.TrimLeft(text[n:], " ")
	}
	return lines
}

// Shorten drops as much of the middle of text as it must to fit: names often differ only at their ends.
func Shorten(text string, room int, width func(string) int) string {
	if width(text) <= room {
		return text
	}
	runes := []rune(text)
	keeping := func(n int) string { return string(runes[:n/2]) + ".." + string(runes[len(runes)-(n+1)/2:]) }
	tooMany := sort.Search(len(runes), func(n int) bool { return width(keeping(n)) > room })
	if tooMany == 0 {
		return ""
	}
	return keeping(tooMany - 1)
}

// Choose sets an enumeration to the place of a name among its names, or lists them in an error.
func Choose[T ~uint8](to *T, names []string, name string) error {
	i := slices.Index(names, name)
	if i < 0 {
		return fmt.Errorf("want one of %s", strings.Join(names, ", "))
	}
	*to = T(i)
	return nil
}
