package columns

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"example.com/termrast/format/internal/text"
	"example.com/termrast/internal/lazy"
)

// Dialect is how a file writes a row. The zero value has values parted by spaces or tabs.
type Dialect struct {
	// separator is 0 for any run of white space.
	separator byte
	// decimalComma says that a comma in a number is its decimal point. Otherwise such a number is not one.
	decimalComma bool
	// grouped says that numbers have thousands separators.
	grouped bool
}

// separators are tried in order. White space comes before the comma, which may be a decimal one.
var separators = []byte{';', '|', '\t', 0, ','}

// cutLine returns the line that data begins with, and what follows its end.
func cutLine(data []byte) (line, rest []byte) {
	for i, c := range data {
		if c <= '\r' && (c == '\n' || c == '\r') {
			return data[:i], data[i+1:]
		}
	}
	return data, nil
}

// maxQuoted is how far a quote may be from the one that closes it on a later line.
const maxQuoted = 32 << 10

const cellEdges = ",;| \t\r\n"

// joinQuotedLines turns the line ends within quoted cells into spaces. It returns where a cell begins that
// more data might close, or else len(data). Only quotes at both edges of a cell count.
func joinQuotedLines(data []byte, ambiguous func()) (settled int) {
	isEdge := func(i int) bool { return i < 0 || i == len(data) || strings.IndexByte(cellEdges, data[i]) >= 0 }
	quoteFrom := func(i int) int {
		if n := bytes.IndexByte(data[i:], '"'); n >= 0 {
			return i + n
		}
		return len(data)
	}
	for start := quoteFrom(0); start < len(data); {
		end := quoteFrom(start + 1)
		if !isEdge(start - 1) {
			start = end
			continue
		}
		for end+1 < len(data) && data[end+1] == '"' {
			end = quoteFrom(end + 2)
		}
		switch {
		case end-start > maxQuoted:
		case end == len(data):
			return start
		case isEdge(end + 1):
			if !joinLines(data[start+1 : end]) {
				ambiguous()
			}
			end = quoteFrom(end + 1)
		}
		start = end
	}
	return len(data)
}

// joinLines puts a cell on one line. It fails if that has numbers enough for a point, as its quotes may be ditto or inch marks with rows between.
func joinLines(cell []byte) bool {
	if bytes.IndexByte(cell, '\n') < 0 && bytes.IndexByte(cell, '\r') < 0 {
		return true
	}
	numbers := 0
	for word := range bytes.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(cellEdges, r) }) {
		if _, ok := text.ParseFloat(word); ok {
			numbers++
		}
	}
	for i := 0; i < len(cell) && numbers < 3; i++ {
		if cell[i] == '\n' || cell[i] == '\r' {
			cell[i] = ' '
		}
	}
	return numbers < 3
}

// isBlank reports whether a line is a comment or has nothing in its cells.
func isBlank(line []byte) bool {
	line = bytes.TrimLeft(line, " \t;,|\"\x00\x1a\u00a0\ufeff")
	return len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("```"))
}

// split appends the cells of a line, without their quotes and padding. Empty cells at its end are left out.
func (d Dialect) split(cells [][]byte, line []byte) [][]byte {
	const padding = " \x00\x1a\u00a0\ufeff\t"
	quoted, start := false, 0
	for i := 0; i <= len(line); i++ {
		switch {
		case i < len(line) && line[i] == '"':
			// Within a word, as in 12" OAK, it stands for inches.
			quoted = !quoted && (len(bytes.Trim(line[start:i], padding)) == 0 || line[i-1] == '"')
		case i == len(line) || !quoted && (line[i] == d.separator || d.separator == 0 && line[i] <= ' '):
			if cell := bytes.Trim(line[start:i], padding); len(cell) > 0 || d.separator != 0 {
				cells = append(cells, bytes.Trim(cell, `"'`+padding))
			}
			start = i + 1
		}
	}
	for len(cells) > 0 && len(cells[len(cells)-1]) == 0 {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// number returns the value of a cell. One that is empty, or says that it has no value, gives NaN.
func (d Dialect) number(cell []byte) (value float64, ok bool) {
	switch string(cell) {
	case "", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "-":
		return math.NaN(), true
	}
	if plain := ungrouped(cell); plain != nil {
		return text.ParseFloat(plain)
	}
	value, ok = text.ParseFloat(cell)
	if d.decimalComma {
		return value, ok && (!d.grouped || bytes.IndexByte(cell, '.') < 0)
	}
	return value, ok && bytes.IndexByte(cell, ',') < 0
}

// groupedNumber matches a number whose thousands separators cannot be decimal points, and captures its whole part and its fraction.
var groupedNumber = lazy.Regexp(
	`^([-+]?\d{1,3}(?:(?:[ '\x{a0}\x{202f}]\d{3})+|(?:,\d{3}){2,}|(?:\.\d{3}){2,}))([.,]\d+)?$|` +
		`^([-+]?\d{1,3},\d{3})(\.\d+)$|^([-+]?\d{1,3}\.\d{3})(,\d+)$`)

// ungrouped returns such a number without its separators, and nil for any other cell.
func ungrouped(cell []byte) []byte {
	if _, plain := text.ParseFloat(cell); plain {
		return nil
	}
	parts := groupedNumber().FindSubmatch(cell)
	if parts == nil {
		return nil
	}
	digits := slices.DeleteFunc(slices.Concat(parts[1], parts[3], parts[5]), func(c byte) bool { return c != '-' && c-'0' > 9 })
	return slices.Concat(digits, parts[2], parts[4], parts[6])
}

// plainRow reads a line that is just len(row) numbers, as nearly all are, and returns its length, or 0 if it is another kind.
// It expects commas that part values to have been replaced by semicolons, which no number can hold.
func (d Dialect) plainRow(row []float64, data []byte) (length int) {
	if d.grouped {
		return 0
	}
	separator, at := d.separator, 0
	if separator == ',' {
		separator = ';'
	}
	for i := range row {
		for at < len(data) && (data[at] == ' ' || data[at] == '\t' && separator == 0) {
			at++
		}
		value, n := text.Float(data[at:])
		at += n
		if n == 0 || at == len(data) {
			return 0
		}
		row[i] = value
		switch c := data[at]; {
		case i == len(row)-1:
		case c == separator || separator == 0 && (c == ' ' || c == '\t'):
			at++
		default:
			return 0
		}
	}
	for at < len(data)-1 && data[at] == ' ' {
		at++
	}
	if data[at] != '\n' && data[at] != '\r' {
		return 0
	}
	return at + 1
}
