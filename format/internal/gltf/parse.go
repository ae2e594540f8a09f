package gltf

import (
	"bytes"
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
	text, err := r.src.Bytes()
	if err != nil {
		return err
	}
	if bytes.HasPrefix(text, []byte("glTF")) {
		text, r.binary, err = splitGLB(text)
		if err != nil {
			return err
		}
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
	return r.doc.Asset.check()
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
func splitGLB(file []byte) (text, bin []byte, err error) {
	const fileHeader, chunkHeader = 12, 8
	word := func(at int) int { return int(binary.LittleEndian.Uint32(file[at:])) }
	truncated := func(needed int) error {
		return fmt.Errorf("truncated GLB: it ends at byte %d of at least %d", len(file), needed)
	}
	if len(file) < fileHeader+chunkHeader {
		return nil, nil, truncated(fileHeader + chunkHeader)
	}
	if word(4) != 2 {
		return nil, nil, errVersion(fmt.Sprint(word(4), ".0"))
	}
	if string(file[16:20]) != "JSON" {
		return nil, nil, errors.New("byte 16: the first chunk of the GLB is not JSON")
	}
	for at := fileHeader; bin == nil && (at == fileHeader || at < word(8)); {
		start := at + chunkHeader
		if start > len(file) {
			return nil, nil, truncated(max(start, word(8)))
		}
		end := start + word(at)
		switch {
		case end > len(file):
			return nil, nil, truncated(max(end, word(8)))
		case at == fileHeader:
			text = file[start:end]
		case string(file[at+4:start]) == "BIN\x00":
			bin = file[start:end]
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
		cause := wrong.Err
		if cause == nil {
			cause = errors.New("a value of the wrong type for glTF 2.0")
		}
		return fmt.Errorf("%s: %s: %w", place(wrong.ByteOffset), source.Quote(string(wrong.JSONPointer)), cause)
	}
	return err
}
