package gltf

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// A label is a name. Scripts write numbers there too.
type label string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (l *label) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if kind := decoder.PeekKind(); kind != '"' && kind != '0' {
		return decoder.SkipValue()
	}
	token, err := decoder.ReadToken()
	*l = label(token.String())
	return err
}

// An integer is a count, size or code. JSON may spell it 3.0 or 3e0.
type integer int

// maxInteger is past every limit, and small enough to multiply by any size of an element.
const maxInteger = 1 << 40

var errInteger = errors.New("should be a whole number from 0 to 2^40")

// UnmarshalJSON implements json.Unmarshaler.
func (n *integer) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil || v < 0 || v > maxInteger || v != math.Trunc(v) {
		return errInteger
	}
	*n = integer(v)
	return nil
}

// A ref is an index into one of the document's lists, plus one, so that the zero value is none.
type ref int

const none ref = 0

func refTo(index int) ref { return ref(index + 1) }

func (r ref) index() int { return int(r) - 1 }

// String returns the index as the file has it.
func (r ref) String() string { return strconv.Itoa(r.index()) }

// UnmarshalJSON implements json.Unmarshaler. Some exporters write −1 or null for none.
func (r *ref) UnmarshalJSON(text []byte) error {
	if string(text) == "-1" || string(text) == "null" {
		return nil
	}
	var index integer
	err := index.UnmarshalJSON(text)
	*r = refTo(int(index))
	return err
}

// lookUp returns an item of a list of the named kind.
func lookUp[T any](list []T, kind string, at ref) (*T, error) {
	switch {
	case at == none:
		return nil, fmt.Errorf("it names no %s", kind)
	case at.index() >= len(list):
		return nil, fmt.Errorf("there is no %s %v: the file has %d", kind, at, len(list))
	}
	return &list[at.index()], nil
}

// within puts the place of a fault before it. It keeps nil.
func within(kind string, at ref, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %v: %w", kind, at, err)
}

// or returns a property, or its default if the file leaves it out.
func or[T any](property *T, byDefault T) T {
	if property == nil {
		return byDefault
	}
	return *property
}
