package text

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"example.com/termrast/format/internal/source"
)

// Looks reports whether head, the start of a file, is text rather than binary data.
func Looks(head []byte) bool {
	head = bytes.TrimRight(head, "\x00\x1a") // padding
	controls := 0
	for _, c := range head {
		if c < '\t' || c > '\r' && c < ' ' && c != '\x1b' {
			controls++
		}
	}
	return len(head) > 0 && controls <= len(head)/32
}

// WholeLines is a [source.Cutter] that takes lines up to the end of the file.
func WholeLines(data []byte, atEnd bool) (length int, done bool) {
	if atEnd {
		return len(data), true
	}
	for rest := data; ; {
		end := bytes.LastIndexAny(rest, "\r\n")
		if end < 0 {
			return 0, false
		}
		rest = bytes.TrimRight(rest[:end], "\r\n \t")
		if !bytes.HasSuffix(rest, []byte{'\\'}) {
			return end + 1, false
		}
	}
}

// Rows cuts a number of lines that are neither blank nor comments.
type Rows struct {
	// Left is how many are still wanted.
	Left int
}

// Cut is a [source.Cutter].
func (r *Rows) Cut(data []byte, atEnd bool) (length int, done bool) {
	length, _ = WholeLines(data, atEnd)
	s := Scanner{Data: data[:length]}
	onlyLF := bytes.IndexByte(s.Data, '\r') < 0
	continued := bytes.IndexByte(s.Data, '\\') >= 0
	for ; r.Left > 0 && s.NextWord(); r.Left-- {
		for continued && s.More() {
			s.Word()
		}
		if onlyLF {
			s.Pos += max(bytes.IndexByte(s.Data[s.Pos:], '\n'), 0)
		}
		s.EndLine()
	}
	return s.Pos, r.Left == 0
}

// ErrorAt returns an error that begins with the number of the line that holds offset.
func ErrorAt(src *source.Source, offset int64, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", LineAt(src, offset), fmt.Errorf(format, args...))
}

// LineAt returns the number of the line that holds offset. It reads the file
// again, which spares the parsers from counting lines.
func LineAt(src *source.Source, offset int64) int {
	before := io.NewSectionReader(src, 0, offset)
	line, buffer, previous := 1, make([]byte, min(offset+1, 1<<16)), byte(0)
	for {
		n, _ := before.Read(buffer)
		if n == 0 {
			return line
		}
		for _, c := range buffer[:n] {
			if c == '\r' || c == '\n' && previous != '\r' {
				line++
			}
			previous = c
		}
	}
}

// Cursor is a Scanner over a block of a file, which can say where in the file it stands.
type Cursor struct {
	Scanner
	Src   *source.Source
	Block source.Block
}

// Start puts the cursor at the start of a block.
func (c *Cursor) Start(block source.Block) { c.Scanner, c.Block = Scanner{Data: block.Data}, block }

// Offset returns the cursor's place in the file.
func (c *Cursor) Offset() int64 { return c.Block.Offset + int64(c.Pos) }

// Errorf returns an error that names the cursor's line.
func (c *Cursor) Errorf(format string, args ...any) error {
	return ErrorAt(c.Src, c.Offset(), format, args...)
}

// AtFileEnd reports whether nothing but space follows.
func (c *Cursor) AtFileEnd() bool {
	return c.Block.Last && !slices.ContainsFunc(c.Data[c.Pos:], func(b byte) bool { return b > ' ' })
}

// Expected returns the error for a place where what should have come next.
func (c *Cursor) Expected(what string) error {
	switch more := c.More(); {
	case c.AtFileEnd():
		return c.Errorf("the file is truncated: it ends where %s should be", what)
	case !more:
		return c.Errorf("the line ends where %s should be", what)
	}
	word := source.Quote(c.Word())
	if c.Block.Last && c.Pos == len(c.Data) {
		return c.Errorf("the file is truncated: it ends in %s where %s should be", word, what)
	}
	return c.Errorf("found %s where %s should be", word, what)
}
