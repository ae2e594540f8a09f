package input

import (
	"bytes"
	"unicode/utf16"
)

// ConsoleRecord is an INPUT_RECORD of the Windows console, laid out as for a key event.
type ConsoleRecord struct {
	Kind, _                             uint16
	Down                                int32
	Repeats, VirtualKey, ScanCode, Char uint16
	ControlKeys                         uint32
}

// The kinds of record that matter. With virtual terminal input, the mouse comes as keys.
const (
	ConsoleKey    = 1
	ConsoleResize = 4
)

// ConsoleReader reads the Windows console's records as the bytes that a terminal would send. The console host up to
// 1.19 reports each key, and each character of a reply, as a press and a release. tcell 2.13's reader takes both for input.
type ConsoleReader struct {
	// Next waits for records. It may return none.
	Next func() ([]ConsoleRecord, error)
	// Resized is called from Read, unless it is nil.
	Resized func()

	text bytes.Buffer
	high rune // the first half of a surrogate pair
}

// Read waits for at least one byte.
func (c *ConsoleReader) Read(data []byte) (int, error) {
	for c.text.Len() == 0 {
		records, err := c.Next()
		if err != nil {
			return 0, err
		}
		for _, record := range records {
			c.translate(record)
		}
	}
	return c.text.Read(data)
}

func (c *ConsoleReader) translate(record ConsoleRecord) {
	const altKey, firstLowSurrogate = 0x12, 0xdc00
	if record.Kind == ConsoleResize && c.Resized != nil {
		c.Resized()
	}
	// A character typed as Alt and a number comes with the release of Alt. Keys such as Shift have none.
	r := rune(record.Char)
	if record.Kind != ConsoleKey || r == 0 || record.Down == 0 && record.VirtualKey != altKey {
		return
	}
	if utf16.IsSurrogate(r) {
		if r < firstLowSurrogate {
			c.high = r
			return
		}
		r = utf16.DecodeRune(c.high, r)
	}
	for range max(record.Repeats, 1) {
		c.text.WriteRune(r)
	}
}
