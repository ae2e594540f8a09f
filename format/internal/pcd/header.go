package pcd

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/termrast/format/internal/cloud"
	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
)

const maxHeader = 256 << 10

// header holds the words of each line, by its first word in lower case.
type header struct {
	lines map[string][]string
	// size is where the data begins.
	size int64
}

// parseHeader reads up to the DATA line, and reports whether there is one.
func parseHeader(head []byte) (header, bool) {
	h, s := header{lines: map[string][]string{}}, text.Scanner{Data: head}
	for s.NextWord() && len(h.lines) < 32 {
		keyword := strings.ToLower(string(s.Word()))
		h.lines[keyword] = strings.Fields(string(s.Rest()))
		s.EndLine()
		if keyword == "data" {
			h.size = int64(s.Pos + 1)
			if strings.HasPrefix(string(head[s.Pos:min(s.Pos+2, len(head))]), "\r\n") {
				h.size++
			}
			return h, true
		}
	}
	return h, false
}

// Is reports whether a file begins with the header of a PCD file.
func Is(head []byte) bool {
	s := text.Scanner{Data: head}
	s.NextWord()
	first := strings.ToLower(string(s.Word()))
	if first != "version" && first != "fields" && first != "columns" {
		return false
	}
	h, complete := parseHeader(head)
	return complete && len(h.names()) > 0
}

func (h header) names() []string { return append(h.lines["fields"], h.lines["columns"]...) } // version 0.5 has either

// word returns item i of a line, or fallback if the header lacks the line.
func (h header) word(keyword string, i int, fallback string) string {
	words, ok := h.lines[keyword]
	switch {
	case !ok:
		return fallback
	case i >= len(words):
		return ""
	}
	return words[i]
}

// attributes returns the fields, padding included, with no layout yet.
func (h header) attributes() ([]cloud.Attribute, error) {
	var attributes []cloud.Attribute
	numbers := 0
	for i, name := range h.names() {
		class, size := strings.ToLower(h.word("type", i, "f")), h.word("size", i, "4")
		bytes, _ := strconv.Atoi(size) // 0 is no type's size
		t := numeric.TypeOf((class + "?")[0], bytes)
		count, err := strconv.ParseUint(h.word("count", i, "1"), 10, 31)
		if t == 0 || err != nil {
			return nil, fmt.Errorf("the header gives field %s no valid TYPE, SIZE and COUNT", source.Quote(name))
		}
		if count > 0 {
			attributes = append(attributes, cloud.Attribute{Name: name, Type: t, Count: int(count)})
		}
		numbers += int(count)
	}
	if numbers == 0 {
		return nil, errors.New("the header has no FIELDS")
	}
	return attributes, cloud.CheckWidth(numbers)
}

// points returns the number of points, and whether they are the pixels of a depth picture.
func (h header) points() (count uint64, organized bool, err error) {
	width, errWidth := strconv.ParseUint(h.word("width", 0, ""), 10, 32)
	height, errHeight := strconv.ParseUint(h.word("height", 0, "1"), 10, 32)
	count, err = strconv.ParseUint(h.word("points", 0, ""), 10, 63)
	if err != nil && errWidth == nil && errHeight == nil {
		count, err = width*height, nil
	}
	if err != nil {
		return 0, false, errors.New("the header has no valid count of POINTS")
	}
	return count, width > 1 && height > 1, nil
}
