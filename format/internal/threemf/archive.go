package threemf

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/klauspost/readahead"

	zips "example.com/termrast/format/internal/archive"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// maxRecords bounds the objects, components, groups and settings of all parts
// together, each of which takes far more memory than its text.
const maxRecords = scene.MaxInstances

// A large part is inflated this far ahead of its parser, on another goroutine. The two take about as long.
const chunksAhead, chunkSize = 8, 64 << 10

// archive is the zip file that holds a model's parts. Its methods may be called from several goroutines.
type archive struct {
	src *source.Source
	// files holds the parts by their keys.
	files map[string]*zip.File
	// modelBytes is the size of all model parts, and scanned how much XML has been read.
	modelBytes       int64
	scanned, records atomic.Int64
}

func openArchive(src *source.Source) (*archive, error) {
	zipped, err := zips.ReadDirectory(src, src.Size())
	if err != nil {
		return nil, err
	}
	a := &archive{src: src, files: make(map[string]*zip.File, len(zipped.File))}
	for _, file := range zipped.File {
		a.files[keyOf(file.Name)] = file
	}
	for _, key := range a.withExtension(".model") {
		a.modelBytes += a.size(key)
	}
	return a, nil
}

// keyOf returns the same key for all spellings of a part's name.
func keyOf(name string) string {
	return path.Join("/", source.Fold(strings.ReplaceAll(source.Unescape(name), `\`, "/")))
}

// resolve returns the key of a part that is named, from the root or from its own folder, in the part with the key from.
func (a *archive) resolve(from, name string) string {
	key := keyOf(name)
	if beside := keyOf(path.Dir(from) + "/" + name); a.files[key] == nil && a.files[beside] != nil {
		return beside
	}
	return key
}

func (a *archive) withExtension(extension string) (keys []string) {
	for key := range a.files {
		if path.Ext(key) == extension {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// size returns a part's unpacked size, beyond which package zip reads nothing.
func (a *archive) size(key string) int64 {
	return int64(min(a.files[key].UncompressedSize64, math.MaxInt64))
}

// rootKey finds the model that holds the build.
func (a *archive) rootKey() (string, error) {
	const relationships, usual = "/_rels/.rels", "/3d/3dmodel.model"
	var target string
	err := a.scanIfPresent(relationships, func(s *scanner) {
		for range s.children() {
			if strings.HasSuffix(s.string("Type"), "/3dmodel") && target == "" {
				target = s.string("Target")
			}
		}
	})
	if err != nil {
		return "", err
	}
	for _, key := range append([]string{keyOf(target), usual}, a.withExtension(".model")...) {
		if a.files[key] != nil {
			return key, nil
		}
	}
	if packed := a.withExtension(".3mf"); len(packed) > 0 {
		return "", fmt.Errorf("it is a zip archive that holds %s: unpack it first", source.Quote(a.files[packed[0]].Name))
	}
	return "", errors.New("it is a zip archive with no 3MF model part: if it holds other models, unpack it first")
}

// reserve counts a part against the limit on unpacked bytes. It comes before the part is opened.
func (a *archive) reserve(key string) error {
	if err := a.src.Unpack(a.size(key)); err != nil {
		return fmt.Errorf("%s: %w", a.files[key].Name, err)
	}
	return nil
}

func (a *archive) open(key string) (io.ReadCloser, error) {
	file := a.files[key]
	if err := zips.Check(file); err != nil {
		return nil, err
	}
	r, err := file.Open()
	return r, damaged(err)
}

func damaged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the zip archive is damaged: %w", err)
}

// bytes returns a whole part. The error gives the cause without the name.
func (a *archive) bytes(key string) ([]byte, error) {
	if a.files[key] == nil {
		return nil, errors.New("not found in the archive")
	}
	if err := a.src.Unpack(a.size(key)); err != nil {
		return nil, err
	}
	r, err := a.open(key)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	return data, damaged(err)
}

// scan calls read at the root element of a part that has been reserved.
func (a *archive) scan(key string, read func(*scanner)) error {
	name := a.files[key].Name
	packed, err := a.open(key)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	defer packed.Close()
	text := source.UTF8(packed)
	if a.size(key) > 2*chunksAhead*chunkSize {
		ahead, err := readahead.NewReaderSize(text, chunksAhead, chunkSize)
		if err != nil {
			return err
		}
		defer ahead.Close()
		text = ahead
	}
	s := newScanner(text, int(min(a.size(key)+1, chunkSize)), func(n int) error {
		return a.src.Progress(a.scanned.Add(int64(n)), a.modelBytes)
	})
	if err := s.document(read); err != nil {
		return fmt.Errorf("%s, %w", name, err)
	}
	return nil
}

func (a *archive) scanIfPresent(key string, read func(*scanner)) error {
	if a.files[key] == nil {
		return nil
	}
	if err := a.reserve(key); err != nil {
		return err
	}
	return a.scan(key, read)
}

// countRecord makes s fail once there are too many records.
func (a *archive) countRecord(s *scanner) {
	if a.records.Add(1) > maxRecords {
		s.failf("%w of %d objects, components and other records", scene.ErrLimit, maxRecords)
	}
}
