package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"

	"example.com/termrast/format/internal/cloud"
	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/lazy"
	"example.com/termrast/scene"
)

const (
	magic     = "\x93NUMPY"
	maxHeader = 256 << 10
)

// header is what the Python dictionary at the start of the file says.
type header struct {
	// members has one entry with no name, unless the array is of records.
	members []member
	shape   []int
	fortran bool
	// size is where the data begins.
	size int64
}

// member is a part of a record. Its type is 0 if it holds something other than numbers.
type member struct {
	name      string
	kind      numeric.Type
	bigEndian bool
	count     int
	bytes     int
}

var (
	plainDescr  = lazy.Regexp(`['"]descr['"]\s*:\s*['"]([^'"]*)['"]`)
	memberDescr = lazy.Regexp(`\(\s*u?['"]([^'"]*)['"]\s*,\s*(?:['"]([^'"]*)['"]\s*(?:,\s*\(([^)]*)\))?\s*,?\s*\)|\[)`)
	typeString  = lazy.Regexp(`^([<>|=]?)([a-zA-Z])(\d{1,6})`)
	shapeEntry  = lazy.Regexp(`['"]shape['"]\s*:\s*\(([^)]*)\)`)
	isFortran   = lazy.Regexp(`['"]fortran_order['"]\s*:\s*True`)
	digits      = lazy.Regexp(`\d+`)
)

func readHeader(src *source.Source) (header, error) {
	head := src.Head(maxHeader)
	if len(head) < 12 || !Is(head) {
		return header{}, errors.New("not a NumPy file, or a truncated one")
	}
	start, length := 10, int(binary.LittleEndian.Uint16(head[8:]))
	if major := head[6]; major > 1 {
		start, length = 12, int(binary.LittleEndian.Uint32(head[8:]))
	}
	if start+length > len(head) {
		return header{}, fmt.Errorf("the header is truncated, or %w of %d KiB", scene.ErrLimit, maxHeader>>10)
	}
	dictionary := string(head[start : start+length])
	h := header{fortran: isFortran().MatchString(dictionary), size: int64(start + length)}
	descriptions := memberDescr().FindAllStringSubmatch(dictionary, -1)
	if plain := plainDescr().FindStringSubmatch(dictionary); plain != nil {
		descriptions = [][]string{{"", "", plain[1], ""}}
	}
	shape := shapeEntry().FindStringSubmatch(dictionary)
	if shape == nil || len(descriptions) == 0 {
		return h, errors.New("the header gives no shape and type")
	}
	h.shape = dimensions(shape[1])
	numbers := 0
	for _, d := range descriptions {
		m, err := newMember(d[1], d[2], product(dimensions(d[3])))
		if err != nil {
			return h, err
		}
		h.members, numbers = append(h.members, m), numbers+m.count
	}
	return h, cloud.CheckWidth(numbers)
}

func newMember(name, description string, count int) (member, error) {
	parts := typeString().FindStringSubmatch(description)
	if parts == nil {
		return member{}, errors.New("the array holds Python objects or nested records, which are not read; save it as plain numbers")
	}
	class := parts[2][0]
	size, _ := strconv.Atoi(parts[3]) // the pattern has matched
	switch class {
	case 'b':
		class = 'u'
	case 'U':
		size *= 4 // characters of UTF-32
	}
	m := member{name: name, kind: numeric.TypeOf(class, size), bigEndian: parts[1] == ">", count: count, bytes: size * count}
	if m.kind == 0 && (name == "" && class != 'V' || class == 'f') {
		return m, fmt.Errorf("the array's type %s is not read; save it as float32", source.Quote(description))
	}
	return m, nil
}

func dimensions(tuple string) (sizes []int) {
	for _, number := range digits().FindAllString(tuple, -1) {
		size, _ := strconv.Atoi(number) // too many digits give the largest int
		sizes = append(sizes, size)
	}
	return sizes
}

// product stops growing far past any limit, so that it cannot overflow.
func product(sizes []int) int {
	p := 1.0
	for _, size := range sizes {
		p = min(p*float64(size), 1<<40)
	}
	return int(p)
}
