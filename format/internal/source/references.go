package source

// This file finds the files that a model names, so that a program does not overwrite one.
//
// A reader parses only the statements that it draws, so asking readers would miss the rest. Instead, all
// text that can name a picture is searched for a picture's extension, and the run of text around that is
// kept. Whether a run names a given file is worked out only when someone asks. The
// answer errs towards yes, and ignores the rules of Folder, since nothing is shown.

import (
	"bytes"
	"encoding/json"
	"errors"
	"html"
	"io"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/termrast/internal/lazy"
)

const (
	// maxName is the longest path that is kept before an extension, and maxWords the most words in one.
	maxName, maxWords = 1024, 32
	maxExtension      = len(".jpeg")
)

var pictureExtensions = []string{".png", ".gif", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".tga"}

// mention is a name in a file that lies in dir, which is a path from the model's folder.
type mention struct{ dir, name string }

// References holds what a model says of other files.
type References struct {
	folder Folder
	// pictures holds runs of text, with words around the names, such as an MTL statement's keyword and options.
	pictures map[mention]bool
	// unread holds the material files that may exist but were not read.
	unread map[mention]bool
	// pastLimit says that a reader warned of a limit, beyond which there may be more.
	pastLimit bool
}

// References returns a copy of what has been gathered.
func (s *Source) References() References {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return References{s.in.Folder, maps.Clone(s.references.pictures), maps.Clone(s.references.unread), s.references.pastLimit}
}

// ScanNames gathers the names of pictures in the first n bytes of the input.
func (s *Source) ScanNames(n int64) {
	const block, overlap = 1 << 20, maxName + maxExtension
	n = min(n, s.Size())
	buffer := make([]byte, min(n, int64(block+overlap)))
	for offset := int64(0); offset < n; offset += block {
		length, _ := s.ReadAt(buffer[:min(int64(len(buffer)), n-offset)], offset) // the reader meets the error again
		s.scanNames(".", buffer[:length])
	}
}

// NoteNames gathers the names of pictures in a statement that a reader skips.
func (s *Source) NoteNames(text []byte) { s.scanNames(".", text) }

func (s *Source) scanNames(dir string, text []byte) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, name := range pictureRuns(text) {
		s.references.pictures[mention{dir, name}] = true
	}
}

func (s *Source) noteUnread(dir, name string, cause error) {
	if errors.Is(cause, errNotFound) || slices.Contains(pictureExtensions, strings.ToLower(path.Ext(name))) {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.references.unread[mention{dir, name}] = true
}

// pictureRuns returns each run of text that has a picture's extension in it. Quotes and control characters end a run.
func pictureRuns(text []byte) (runs []string) {
	inRun := func(i int) bool { return text[i] >= ' ' && text[i] != '"' }
	for from := 0; ; {
		dot, end := nextExtension(text, from)
		if dot < 0 {
			return runs
		}
		start := dot
		for start > max(dot-maxName, 0) && inRun(start-1) {
			start--
		}
		for end < min(dot+maxName, len(text)) && inRun(end) {
			end++
		}
		runs = append(runs, string(text[start:end]))
		from = max(dot+1, end-maxExtension) // an extension may straddle the end of a long run
	}
}

// nextExtension returns the start and the end of the first picture's extension at or after from, or −1.
func nextExtension(text []byte, from int) (dot, end int) {
	for dot = from; ; dot++ {
		skip := bytes.IndexByte(text[dot:], '.')
		if skip < 0 {
			return -1, -1
		}
		dot += skip
		if length := extensionLength(text[dot:]); length > 0 {
			return dot, dot + length
		}
	}
}

// extensionLength returns the length of the picture's extension that text begins with, or 0.
func extensionLength(text []byte) (length int) {
	if len(text) < len(".png") || text[1] < 'A' {
		return 0
	}
	for _, extension := range pictureExtensions {
		if len(text) >= len(extension) && strings.EqualFold(string(text[:len(extension)]), extension) {
			length = len(extension)
		}
	}
	return length
}

// Partial reports whether the model may name a material file that was not read.
func (r References) Partial() bool { return len(r.unread) > 0 || r.pastLimit }

// Empty reports that the model names no picture.
func (r References) Empty() bool { return len(r.pictures) == 0 && len(r.unread) == 0 }

// Names reports whether the model names the existing file at a path on disk.
func (r References) Names(file string) bool {
	info, err := os.Stat(file)
	if err != nil || r.folder.fsys != nil {
		return false
	}
	t := target{info: info, bases: []string{Fold(filepath.Base(file)), Fold(path.Base(RealPath(file)))}}
	if numbers := tileNumber().FindAllString(t.bases[0], -1); numbers != nil {
		t.tile = numbers[len(numbers)-1]
	}
	folders := []Folder{r.folder}
	if !r.folder.exists() { // the model may lie anywhere, and most likely in one of these
		folders = []Folder{DiskFolder("."), DiskFolder(filepath.Dir(file))}
	}
	for _, f := range folders {
		t.finders = append(t.finders, FromBytes("", nil, f))
	}
	for m := range r.pictures {
		if t.isNamedBy(m) {
			return true
		}
	}
	for m := range r.unread {
		if t.isNamedIn(m) {
			return true
		}
	}
	return false
}

// target is the file that [References.Names] is asked about.
type target struct {
	info fs.FileInfo
	// bases holds its folded base name, before and after links.
	bases []string
	// tile is the number in its name that a tileToken may stand for.
	tile string
	// finders holds an empty source for each folder that the model may be in.
	finders []*Source
}

// isNamedIn searches a material file that the model could not use.
func (t target) isNamedIn(m mention) bool {
	for _, src := range t.finders {
		f := src.in.Folder
		place := f.candidates(m.dir, m.name)[0]
		if info, err := os.Stat(f.Path(place)); err != nil || !info.Mode().IsRegular() || info.Size() > freeUnpackedBytes {
			continue
		}
		data, _ := os.ReadFile(f.Path(place)) // one that cannot be read names nothing that is known
		for _, name := range pictureRuns(asUTF8(data)) {
			if t.isNamedBy(mention{path.Dir(place), name}) {
				return true
			}
		}
	}
	return false
}

// In the name of a tiled texture, tileToken stands for each tileNumber.
var tileToken, tileNumber = lazy.Regexp(`(?i)<(udim|uvtile)>`), lazy.Regexp(`1\d{3}|u\d+_v\d+`)

// isNamedBy tries each part of a run that ends in a picture's extension.
func (t target) isNamedBy(m mention) bool {
	for _, run := range unescaped(m.name) {
		run = strings.ReplaceAll(run, `\`, "/")
		run = tileToken().ReplaceAllLiteralString(run, t.tile)
		text := []byte(run)
		for dot, end := nextExtension(text, 0); dot >= 0; dot, end = nextExtension(text, dot+1) {
			if t.isAtEndOf(m.dir, run[:end]) {
				return true
			}
		}
	}
	return false
}

// isAtEndOf reports whether text ends in a path that leads to the target.
func (t target) isAtEndOf(dir, text string) bool {
	var starts []int
	for start := len(text) - 1; start >= 0 && len(starts) < maxWords; start-- {
		if start == 0 || strings.IndexByte(" '>=", text[start-1]) >= 0 {
			starts = append(starts, start)
		}
	}
	for _, base := range t.bases { // a binary format may put any byte before a name
		if start := len(text) - len(base); start >= 0 && Fold(text[start:]) == base {
			starts = append(starts, 0, start)
		}
	}
	return slices.ContainsFunc(starts, func(start int) bool { return t.isAt(dir, path.Clean(text[start:])) })
}

// isAt reports whether a name leads to the target. One with another base name can do so only through a link.
func (t target) isAt(dir, name string) bool {
	isSame := func(full string) bool {
		info, err := os.Stat(full)
		return err == nil && os.SameFile(info, t.info)
	}
	for _, src := range t.finders {
		f := src.in.Folder
		places := f.candidates(dir, name)
		if isSame(f.Path(places[0])) {
			return true
		}
		if !slices.Contains(t.bases, Fold(path.Base(name))) {
			continue
		}
		for _, place := range places {
			if found, ok := src.match(place); ok && isSame(f.Path(found)) {
				return true
			}
		}
	}
	return false
}

// unescaped returns what a name may say as it stands, and in JSON, XML and a URL.
func unescaped(name string) []string {
	forms := append(Spellings(name), html.UnescapeString(name))
	var plain string
	if json.Unmarshal([]byte(`"`+name+`"`), &plain) == nil {
		forms = append(forms, plain)
	}
	for _, form := range forms {
		if plain, err := url.PathUnescape(form); err == nil {
			forms = append(forms, plain, strings.Replace(plain, "file://", " ", 1))
		}
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

// asUTF8 converts text that has a byte-order mark.
func asUTF8(data []byte) []byte {
	text, _ := io.ReadAll(UTF8(bytes.NewReader(data))) // memory does not fail
	return text
}
