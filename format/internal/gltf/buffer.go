package gltf

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"example.com/termrast/format/internal/meshopt"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/parallel"
)

var errRemote = errors.New("nothing is fetched from a network")

func hasScheme(uri, scheme string) bool {
	return len(uri) >= len(scheme) && strings.EqualFold(uri[:len(scheme)], scheme)
}

func isRemote(uri string) bool { return strings.Contains(uri, "://") && !hasScheme(uri, "file:") }

// decodeDataURI returns the content of a data: URI of any media type.
func decodeDataURI(uri string) ([]byte, error) {
	header, content, ok := strings.Cut(uri, ",")
	if !ok {
		return nil, errors.New("its data URI has no comma")
	}
	if strings.Contains(content, "%") {
		content = source.Unescape(content)
	}
	if !strings.HasSuffix(strings.ToLower(header), ";base64") {
		return []byte(content), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(content, "=\r\n"))
	if err != nil {
		return nil, fmt.Errorf("its data URI: %w", err)
	}
	return data, nil
}

// buffer returns all that a buffer's storage holds, whatever its byteLength says.
func (r *reader) buffer(at ref) (*io.SectionReader, error) {
	b, err := lookUp(r.doc.Buffers, "buffer", at)
	if err != nil {
		return nil, err
	}
	if b.URI == "" && at.index() == 0 && r.binary != nil {
		return r.binary, nil
	}
	data, err := r.buffers.get(at, func() (data []byte, err error) {
		switch {
		case hasScheme(b.URI, "data:"):
			data, err = decodeDataURI(b.URI)
		case b.URI != "":
			data, err = r.file(b.URI)
			if err != nil {
				err = fmt.Errorf("%s: %w", source.Quote(b.URI), err)
			}
		default:
			err = errors.New("it has no uri, and no GLB chunk holds it")
		}
		return data, within("buffer", at, err)
	})
	return source.InMemory(data), err
}

func readAll(from *io.SectionReader) ([]byte, error) {
	data := make([]byte, from.Size())
	_, err := io.ReadFull(io.NewSectionReader(from, 0, from.Size()), data)
	return data, err
}

// file returns a raw buffer from the model's folder.
func (r *reader) file(uri string) ([]byte, error) {
	if isRemote(uri) {
		return nil, errRemote
	}
	return r.files.get(path.Clean(source.Unescape(uri)), func() ([]byte, error) {
		data, err := r.src.ReadBuffer(source.Unescape(uri))
		if err != nil && source.Unescape(uri) != uri {
			if literal, err := r.src.ReadBuffer(uri); err == nil {
				return literal, nil
			}
		}
		return data, err
	})
}

func (r *reader) bufferRange(at ref, offset, length integer) (*io.SectionReader, error) {
	data, err := r.buffer(at)
	if err != nil {
		return nil, err
	}
	if int64(offset+length) > data.Size() {
		return nil, fmt.Errorf("it runs to byte %d, past the end of buffer %v, which has only %d", offset+length, at, data.Size())
	}
	return io.NewSectionReader(data, int64(offset), int64(length)), nil
}

func (v *bufferView) compressed() *compressedView { return cmp.Or(v.Extensions.KHR, v.Extensions.EXT) }

// view returns a buffer view's bytes, decompressed.
func (r *reader) view(at ref) (*io.SectionReader, error) {
	v, err := lookUp(r.doc.BufferViews, "buffer view", at)
	if err != nil {
		return nil, err
	}
	if v.compressed() == nil {
		stored, err := r.bufferRange(v.Buffer, v.ByteOffset, v.ByteLength)
		return stored, within("buffer view", at, err)
	}
	data, err := r.views.get(at, func() ([]byte, error) { return r.decompress(v.compressed()) })
	return source.InMemory(data), within("buffer view", at, err)
}

// load takes the result of view or bufferRange, and returns a copy of its bytes. Each copy is counted, as views may overlap.
func (r *reader) load(from *io.SectionReader, err error) ([]byte, error) {
	if err == nil {
		err = r.spend(int(from.Size()), 1)
	}
	if err != nil {
		return nil, err
	}
	return readAll(from)
}

// maxStride is the widest element that is read. glTF allows 252 bytes, and meshopt 256.
const maxStride = 1024

func (r *reader) decompress(v *compressedView) ([]byte, error) {
	data, err := r.load(r.bufferRange(v.Buffer, v.ByteOffset, v.ByteLength))
	if err != nil {
		return nil, err
	}
	if err := r.spend(int(v.Count), min(int(v.ByteStride), maxStride)); err != nil {
		return nil, err
	}
	data, err = meshopt.Decode(data, meshopt.Layout{Mode: v.Mode, Filter: v.Filter, Count: int(v.Count), ByteStride: int(v.ByteStride)})
	if err != nil {
		return nil, fmt.Errorf("meshopt: %w", err)
	}
	return data, nil
}

// decompressViews decodes the compressed views side by side. Primitives share them, and would wait for each other.
func (r *reader) decompressViews() {
	var compressed []ref
	for i := range r.doc.BufferViews {
		if r.doc.BufferViews[i].compressed() != nil {
			compressed = append(compressed, refTo(i))
		}
	}
	parallel.Each(len(compressed), func(i int) {
		_, _ = r.view(compressed[i]) // whatever uses the view meets the error
	})
}
