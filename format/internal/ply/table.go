package ply

import (
	"fmt"
	"slices"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
)

// table is a block of an element's rows, in whatever encoding, as a column for each property.
type table struct {
	rows    int
	columns []column
	// errorAt returns an error that names a row's place in the file.
	errorAt func(row int, err error) error
}

type column struct {
	values []float64
	// lengths holds the length of each row's list.
	lengths []int32
}

func (t *table) reset(e *element) {
	t.rows = 0
	if t.columns == nil {
		t.columns = make([]column, len(e.properties))
	}
	for i, c := range t.columns {
		t.columns[i] = column{c.values[:0], c.lengths[:0]}
	}
}

// consumer turns tables into a part of the model. Like a [source.Parser], it
// prepares beside the others and merges in turn.
type consumer interface {
	prepare(*table) error
	merge(*table) error
}

// merger is a consumer that has nothing to prepare.
type merger func(*table)

func (merger) prepare(*table) error { return nil }

func (do merger) merge(t *table) error {
	do(t)
	return nil
}

func skipTable(*table) {}

// readElement reads the rows that begin at offset, and returns where they end.
func (m *model) readElement(e *element, offset int64, newConsumer func() consumer, mayBeShort bool) (int64, error) {
	var (
		src, h = m.src, m.header
		end    int64
		left   = e.count
		err    error
	)
	if e == m.short {
		left--
	}
	if h.encoding == ascii {
		rows := text.Rows{Left: left}
		cut := rows.Cut
		if m.reading == wrapped {
			cut = rows.CutWrapped(e.skipRow)
		}
		end, err = src.Stream(offset, cut, func() source.Parser { return newASCIIParser(m, e, newConsumer()) })
		left = rows.Left
	} else {
		rows := binaryRows{layout: layout{element: e, order: h.encoding}, left: left}
		end, err = src.Stream(offset, rows.cut, func() source.Parser { return newBinaryParser(e, h.encoding, newConsumer()) })
		left = rows.left
	}
	switch {
	case err != nil || left == 0:
	case left == 1 && mayBeShort && h.endsAt(src, end):
		m.short = e
	default:
		err = h.errorAt(src, end, fmt.Errorf("the file is truncated: it ends after %d of %d rows of %s",
			e.count-left, e.count, source.Quote(e.name)))
	}
	return end, err
}

// skipRow passes a wrapped row, and reports whether it is whole.
func (e *element) skipRow(u *text.Unwrapper) bool {
	for _, p := range e.properties {
		if p.length == 0 && !u.Skip(1) || p.length != 0 && !u.SkipList() {
			return false
		}
	}
	return true
}

func (h *header) endsAt(src *source.Source, offset int64) bool {
	return offset == src.Size() || h.encoding == ascii && text.EndsAt(src, offset)
}

// checkRoom refuses an element whose count cannot fit in the file, so that the count may size a list.
func (h *header) checkRoom(src *source.Source, e *element) error {
	least := 0
	for _, p := range e.properties {
		switch {
		case h.encoding == ascii:
			least += len("0 ")
		case p.length != 0:
			least += p.length.Size()
		default:
			least += p.kind.Size()
		}
	}
	if room := src.Size() - h.size; least > 0 && int64(e.count-1) > (room+1)/int64(least) {
		return h.errorAt(src, src.Size(), fmt.Errorf("the file is truncated: its header claims %d rows of %s, but only %d bytes follow",
			e.count, source.Quote(e.name), room))
	}
	return nil
}

func (h *header) errorAt(src *source.Source, offset int64, err error) error {
	if h.encoding == ascii {
		return text.ErrorAt(src, offset, "%w", err)
	}
	return fmt.Errorf("byte %d: %w", offset, err)
}

// extend lengthens list by n items, and returns them as well.
func extend[T any](list []T, n int) (all, added []T) {
	all = slices.Grow(list, n)[:len(list)+n]
	return all, all[len(list):]
}
