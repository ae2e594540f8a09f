package vtk

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

func (l *legacy) array(typeName string, count int) scene.Values {
	t := typeNamed(typeName)
	switch {
	case typeName == "bit" && l.isBinary:
		return unpackBits(l.bytes((count+7)/8), count)
	case typeName == "bit":
		t = numeric.Uint8
	case t == 0:
		l.fail(fmt.Errorf("found %s where a type of number should be", source.Quote(typeName)))
	}
	if count > len(l.s.Data)-l.s.Pos {
		l.fail(fmt.Errorf("the file is truncated: it has no room for %d numbers", count))
	}
	if l.err != nil {
		return scene.Array[uint8]{}
	}
	if l.isBinary {
		return t.Values(slices.Clone(l.bytes(count*t.Size())), true)
	}
	values := parseNumbers(&l.s, t, count)
	switch {
	case values.Len() == count:
	case l.s.NextWord():
		l.fail(fmt.Errorf("found %s where number %d of %d should be", source.Quote(l.s.Word()), values.Len()+1, count))
	default:
		l.fail(fmt.Errorf("the file is truncated: it ends after %d of %d numbers", values.Len(), count))
	}
	return values
}

// colorArray reads channels, which are bytes in a binary file and run from 0 to 1 in text.
func (l *legacy) colorArray(count int) scene.Values {
	if l.isBinary {
		return l.array("unsigned_char", count)
	}
	values := l.array("float", count)
	channels := make(scene.Array[uint8], values.Len())
	for i := range channels {
		channels[i] = source.Byte(values.At(i))
	}
	return channels
}

// skipStrings passes lines or, if they are binary, strings whose length has from 1 to 8 bytes, as its top two bits say.
func (l *legacy) skipStrings(count int, areBinary bool) {
	l.skipLine()
	for ; count > 0 && l.s.Pos < len(l.s.Data); count-- {
		if !areBinary {
			l.skipLine()
			continue
		}
		rest := l.s.Data[l.s.Pos:]
		size, length := min(8>>(rest[0]>>6), len(rest)), int(rest[0]&0x3f)
		for _, b := range rest[1:size] {
			length = length<<8 | int(b)
		}
		l.s.Pos += size + min(length, len(rest)-size)
	}
}

// bytes returns the n that follow the end of the line, or none.
func (l *legacy) bytes(n int) []byte {
	l.skipLine()
	if n > len(l.s.Data)-l.s.Pos {
		l.fail(fmt.Errorf("the file is truncated: it has no room for %d bytes", n))
		return nil
	}
	l.s.Pos += n
	return l.s.Data[l.s.Pos-n : l.s.Pos]
}

func (l *legacy) skipLine() {
	l.s.EndLine()
	if bytes.HasPrefix(l.s.Data[l.s.Pos:], []byte("\r\n")) {
		l.s.Pos++
	}
	l.s.Pos = min(l.s.Pos+1, len(l.s.Data))
}

func (l *legacy) keyword() string {
	l.s.NextWord()
	return strings.ToLower(string(l.s.Word()))
}

// follows reports whether a keyword comes next, and passes it if so.
func (l *legacy) follows(keyword string) bool {
	start := l.s.Pos
	isBlank := func(at int) bool { return at < len(l.s.Data) && strings.IndexByte(" \t\r\n", l.s.Data[at]) >= 0 }
	for isBlank(l.s.Pos) {
		l.s.Pos++
	}
	if end := l.s.Pos + len(keyword); isBlank(end) && strings.EqualFold(string(l.s.Data[l.s.Pos:end]), keyword) {
		l.s.Pos = end
		return true
	}
	l.s.Pos = start
	return false
}

// name reads a word in which spaces and other bytes are escaped as in a URL.
func (l *legacy) name() string {
	l.s.NextWord()
	return source.Unescape(string(l.s.Word()))
}

func (l *legacy) count() int {
	l.s.NextWord()
	count, ok := l.s.Count()
	if !ok || count >= 1<<31 {
		l.fail(errors.New("the file is truncated or damaged: a count below 2147483648 should come here"))
		return 0
	}
	return count
}

func (l *legacy) triple() (values [3]float64) {
	if l.s.Floats(values[:]) < 3 {
		l.fail(errors.New("three numbers should come here"))
	}
	return values
}

// fail records the first error, with its place.
func (l *legacy) fail(err error) {
	switch {
	case err == nil || l.err != nil:
	case l.isBinary:
		l.err = fmt.Errorf("byte %d: %w", l.s.Pos, err)
	default:
		l.err = fmt.Errorf("line %d: %w", 1+bytes.Count(l.s.Data[:l.s.Pos], []byte("\n")), err)
	}
}
