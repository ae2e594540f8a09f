package cells

import (
	"image"
	"strconv"
)

// cursor is where the terminal will put the next character.
type cursor struct {
	x, y  int
	known bool
}

// move appends the shortest way to column x of row y.
func (c *cursor) move(dst []byte, x, y int) []byte {
	from := *c
	*c = cursor{x, y, true}
	switch {
	case from == *c:
		return dst
	case from.known && y == from.y && x > from.x:
		return appendCommand(dst, x-from.x, 'C')
	case from.known && y == from.y+1 && x == 0:
		return append(dst, "\r\n"...)
	case from.known && y == from.y+1 && y >= 9:
		return appendCommand(append(dst, "\r\n"...), x, 'C')
	case x == 0:
		return appendCommand(dst, y+1, 'H')
	}
	dst = append(strconv.AppendInt(append(dst, "\x1b["...), int64(y+1), 10), ';')
	return append(strconv.AppendInt(dst, int64(x+1), 10), 'H')
}

// appendCommand appends a control sequence whose parameter is 1 when left out.
func appendCommand(dst []byte, n int, final byte) []byte {
	dst = append(dst, "\x1b["...)
	if n != 1 {
		dst = strconv.AppendInt(dst, int64(n), 10)
	}
	return append(dst, final)
}

// AppendMove appends what puts the cursor at column x of row y, wherever it was.
func AppendMove(dst []byte, x, y int) []byte { return new(cursor).move(dst, x, y) }

// AppendErase appends what blanks an area of the screen, row by row.
func AppendErase(dst []byte, area image.Rectangle) []byte {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		dst = appendCommand(AppendMove(dst, area.Min.X, y), area.Dx(), 'X')
	}
	return dst
}
