package gltf

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/termrast/format/internal/source"
)

// objectBytes is about the most that one JSON object, or a null in its place, becomes in the document and the scene.
const objectBytes = 512

// parse fills in the reader's document and binary chunk.
func (r *reader) parse() error {
	chunk := io.NewSectionReader(r.src, 0, r.src.Size())
	var err error
	if string(r.src.Head(4)) == "glTF" {
		chunk, r.binary, err = splitGLB(chunk)
		if err != nil {
			return err
		}
	}
	text, err := readAll(chunk)
	if err != nil {
		return err
	}
	text = bytes.TrimRight(text, "\x00\x1a") // padding
	if err := r.spend(bytes.Count(text, []byte("{"))+bytes.Count(text, []byte("null")), objectBytes); err != nil {
		return err
	}
	r.doc = new(document)
	lenient := json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if err := json.Unmarshal(text, r.doc, lenient); err != nil {
		// Another version has another schema, and is the better explanation.
		var head struct {
			Asset asset `json:"asset"`
		}
		if json.Unmarshal(text, &head, lenient) == nil && head.Asset.check() != nil {
			return head.Asset.check()
		}
		return explain(text, err)
	}
	if r.doc.Asset.Version == nil && r.doc.Meshes == nil {
		return errors.New(`this JSON is not glTF: it has neither "asset" nor "meshes"`)
	}
	if err := r.doc.Asset.check(); err != nil {
		return err
	}
	// An animation has thousands of tiny accessors, which cost more to read one by one than to hold.
	const tinyAccessor = 2 << 10
	if r.binary != nil && r.binary.Size() < tinyAccessor*int64(len(r.doc.Accessors)) {
		data, err := readAll(r.binary)
		r.binary = source.InMemory(data)
		return err
	}
	return nil
}

func (a asset) check() error {
	version, least := strings.Trim(string(a.Version), `"`), strings.Trim(string(a.MinVersion), `"`)
	if major, _, _ := strings.Cut(version, "."); major != "2" && major != "" {
		return errVersion(version)
	}
	if least != "" && least != "2.0" && least != "2" {
		return errVersion(least)
	}
	return nil
}

func errVersion(version string) error {
	return fmt.Errorf("it needs glTF version %.20s, and only 2.0 is read", version)
}

// splitGLB returns the JSON chunk and the BIN chunk, if there is one.
func splitGLB(file *io.SectionReader) (text, bin *io.SectionReader, err error) {
	const fileHeader, chunkHeader = 12, 8
	header := func(at, size int64) ([]byte, error) { return readAll(io.NewSectionReader(file, at, size)) }
	word := func(b []byte) int64 { return int64(binary.LittleEndian.Uint32(b)) }
	truncated := func(needed int64) error {
		return fmt.Errorf("truncated GLB: it ends at byte %d of at least %d", file.Size(), needed)
	}
	if file.Size() < fileHeader+chunkHeader {
		return nil, nil, truncated(fileHeader + chunkHeader)
	}
	head, err := header(0, fileHeader+chunkHeader)
	switch {
	case err != nil:
		return nil, nil, err
	case word(head[4:]) != 2:
		return nil, nil, errVersion(fmt.Sprint(word(head[4:]), ".0"))
	case string(head[16:]) != "JSON":
		return nil, nil, errors.New("byte 16: the first chunk of the GLB is not JSON")
	}
	for at, length := int64(fileHeader), word(head[8:]); bin == nil && (at == fileHeader || at < length); {
		start := at + chunkHeader
		if start > file.Size() {
			return nil, nil, truncated(max(start, length))
		}
		chunk, err := header(at, chunkHeader)
		if err != nil {
			return nil, nil, err
		}
		end := start + word(chunk)
		switch {
		case end > file.Size():
			return nil, nil, truncated(max(end, length))
		case at == fileHeader:
			text = io.NewSectionReader(file, start, end-start)
		case string(chunk[4:]) == "BIN\x00":
			bin = io.NewSectionReader(file, start, end-start)
		}
		at = end
	}
	return text, bin, nil
}

// explain words an error from the JSON decoder in the file's terms.
func explain(text []byte, err error) error {
	place := func(offset int64) string {
		before := text[:min(int(offset), len(text))]
		return fmt.Sprintf("line %d, column %d", 1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n'))
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%s: the JSON ends unexpectedly", place(int64(len(text))))
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("%s: bad JSON: %w", place(syntax.ByteOffset), syntax.Err)
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		cause := cmp.Or(wrong.Err, errors.New("a value of the wrong type for glTF 2.0"))
		return fmt.Errorf("%s: %s: %w", place(wrong.ByteOffset), source.Quote(string(wrong.JSONPointer)), cause)
	}
	return err
}
