package format

import (
	"errors"
	"path"

	"example.com/termrast/format/internal/convert"
	"example.com/termrast/format/internal/obj"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/stl"
	"example.com/termrast/format/internal/text"
)

// sniffSize is enough to see past a licence at the top of an OBJ file.
const sniffSize = 16 << 10

// identify returns a file's reader, or else its converter. It goes by signatures first, then by
// the name, and then by weaker signs. Only the extension ever chooses a converter.
func identify(src *source.Source) (*reader, *convert.Converter, error) {
	head, extension := src.Head(sniffSize), extensionOf(src.Name())
	if stl.IsBinary(src) {
		return readerFor("stl"), nil, nil
	}
	if r := firstReader(func(r *reader) bool { return r.signature != nil && r.signature(head) }); r != nil {
		return r, nil, nil
	}
	if err := refuse(src, head); err != nil {
		return nil, nil, err
	}
	if c := convert.For(extension); c != nil && !obj.Is(head) {
		return nil, c, nil
	}
	r, err := guess(src, head, readerFor(extension))
	return r, nil, err
}

// guess chooses the reader for a file that has no signature. named is the one for its extension, or nil.
func guess(src *source.Source, head []byte, named *reader) (*reader, error) {
	if named != nil && (named.accepts(head) || named.signature == nil && named.resembles == nil) {
		return named, nil
	}
	if err := convert.Misnamed(head); err != nil {
		return nil, err
	}
	if r := firstReader(func(r *reader) bool { return r.shares(src.Name()) && r.accepts(head) }); r != nil {
		return r, nil
	}
	if r := firstReader(func(r *reader) bool { return r.accepts(head) }); r != nil {
		return r, nil
	}
	isText := text.Looks(head)
	switch {
	case !isText && stl.MayBeBinary(src) && (named != nil || path.Ext(src.Name()) == ""):
		return readerFor("stl"), nil
	case !isText && named == readerFor("obj"):
		return nil, errors.New("not a Wavefront OBJ file: it holds binary data, as a compiler's .obj file does")
	case named != nil:
		return named, nil
	}
	// The reader for a name that other files share can say best what this one lacks.
	if r := firstReader(func(r *reader) bool { return isText && r.shares(src.Name()) }); r != nil {
		return r, nil
	}
	return nil, errors.New("not a model in a known format, by its content or by its extension")
}
