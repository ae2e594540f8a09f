package source

// This file finds the files that a model names, so that a program does not overwrite one.
//
// A reader parses only the statements that it draws, so asking readers would miss the rest. Instead, all
// text that can name a picture is searched for a picture's extension, and what precedes that is kept
// as a possible name. Whether a name means a given file is worked out only when someone asks. The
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
	"regexp"
	"slices"
	"strings"
)

// maxName is the longest path that is kept before an extension.
const maxName = 1024

var pictureExtensions = []string{".png", ".gif", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".tga"}

// mention is a name in a file that lies in dir, which is a path from the model's folder.
type mention struct{ dir, name string }

// References holds what a model says of other files.
type References struct {
	folder Folder
	// pictures may have words before the name, such as an MTL statement's keyword and options.
	pictures map[mention]bool
	// unread holds the material files that may exist but were not read.
	unread map[mention]bool
}

// References returns a copy of what has been gathered.
func (s *Source) References() References {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return References{s.in.Folder, maps.Clone(s.references.pictures), maps.Clone(s.references.unread)}
}

// ScanNames gathers the names of pictures in the first n bytes of the input.
func (s *Source) ScanNames(n int64) {
	const block, overlap = 1 << 20, maxName + len(".jpeg")
	n = min(n, s.Size())
	buffer := make([]byte, min(n, int64(block+overlap)))
	for offset := int64(0); offset < n; offset += block {
		length, _ := s.ReadAt(buffer[:min(int64(len(buffer)), n-offset)], offset) // the reader meets the error again
		s.scanNames(".", buffer[:length])
	}
}

func (s *Source) scanNames(dir string, text []byte) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, name := range pictureNames(text) {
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

// pictureNames returns each run of text that ends in a picture's extension, from the last quote or control character.
func pictureNames(text []byte) (names []string) {
	previous := 0 // no name starts before this
	for dot := 0; ; dot++ {
		skip := bytes.IndexByte(text[dot:], '.')
		if skip < 0 {
			return names
		}
		dot += skip
		length := extensionLength(text[dot:])
		if length == 0 {
			continue
		}
		start := dot
		for start > max(dot-maxName, previous) && text[start-1] >= ' ' && text[start-1] != '"' {
			start--
		}
		names = append(names, string(text[start:dot+length]))
		if dot-start > maxName/4 { // so that one endless line costs no more than short ones
			previous = dot + length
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

// Partial reports whether the model names a material file that was not read.
func (r References) Partial() bool { return len(r.unread) > 0 }

// Names reports whether the model names the existing file at a path on disk.
func (r References) Names(file string) bool {
	info, err := os.Stat(file)
	if err != nil || r.folder.fsys != nil {
		return false
	}
	t := target{info: info, bases: []string{Fold(filepath.Base(file)), Fold(path.Base(RealPath(file)))}, folders: []Folder{r.folder}}
	if !r.folder.exists() { // the model may lie anywhere, and most likely in one of these
		t.folders = []Folder{DiskFolder("."), DiskFolder(filepath.Dir(file))}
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
	bases   []string
	folders []Folder
}

// isNamedIn searches a material file that the model could not use.
func (t target) isNamedIn(m mention) bool {
	for _, f := range t.folders {
		place := f.candidates(m.dir, m.name)[0]
		if info, err := os.Stat(f.Path(place)); err != nil || !info.Mode().IsRegular() || info.Size() > freeUnpackedBytes {
			continue
		}
		data, _ := os.ReadFile(f.Path(place)) // one that cannot be read names nothing that is known
		for _, name := range pictureNames(asUTF8(data)) {
			if t.isNamedBy(mention{path.Dir(place), name}) {
				return true
			}
		}
	}
	return false
}

// tileToken stands for the number of a texture's tile.
var tileToken = regexp.MustCompile(`(?i)<(udim|uvtile)>`)

func (t target) isNamedBy(m mention) bool {
	for _, text := range unescaped(m.name) {
		text = strings.ReplaceAll(text, `\`, "/")
		if tile := tileToken.FindStringIndex(text); tile != nil && strings.HasSuffix(t.bases[0], Fold(text[tile[1]:])) {
			text = text[:tile[0]] + tileNumber.FindString(t.bases[0])
		}
		for start := range len(text) {
			startsWord := start == 0 || strings.IndexByte(" '>=", text[start-1]) >= 0
			if !startsWord && len(text)-start != len(t.bases[0]) { // a binary format may put any byte before a name
				continue
			}
			if t.isAt(m.dir, path.Clean(text[start:])) {
				return true
			}
		}
	}
	return false
}

// tileNumber matches a tile's number and the extension after it.
var tileNumber = regexp.MustCompile(`(\d{4}|u\d+_v\d+)\D*$`)

// isAt reports whether a name leads to the target. One with another base name can do so only through a link.
func (t target) isAt(dir, name string) bool {
	isSame := func(full string) bool {
		info, err := os.Stat(full)
		return err == nil && os.SameFile(info, t.info)
	}
	for _, f := range t.folders {
		places := f.candidates(dir, name)
		if !slices.Contains(t.bases, Fold(path.Base(name))) {
			if isSame(f.Path(places[0])) {
				return true
			}
			continue
		}
		matcher := FromBytes("", nil, f)
		for _, place := range places {
			if found, ok := matcher.match(place); ok && isSame(f.Path(found)) {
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
