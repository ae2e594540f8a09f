package source

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// maxTail is how many of a foreign path's last elements are tried near the model.
const maxTail = 4

// usualFolders are where packs keep the textures that their models name without a path.
var usualFolders = []string{"textures", "texture", "materials/textures", "../textures", "../texture", "../materials/textures"}

// Find returns the path, from the model's folder, of a texture or material file
// that a file in dir names. The name may come from another machine: with
// backslashes, a drive, a URL's host or another letter case. Nothing is looked at
// that the [Folder] does not allow, so a model reaches no network share and no
// far part of the disk. The error gives the cause without the name.
func (s *Source) Find(dir, name string) (string, error) {
	name = cleanName(name)
	found, err := s.find(dir, name, s.record)
	if err != nil {
		s.noteUnread(dir, name, err)
		return "", err
	}
	s.record(found)
	return found, nil
}

// find tells missed of the likeliest places if the file is in none.
func (s *Source) find(dir, name string, missed func(place string)) (string, error) {
	f := s.in.Folder
	if !f.exists() {
		return "", errNoFolder
	}
	var places []string
	spellings := Spellings(name)
	if strings.HasPrefix(name, "file:") {
		spellings = append(spellings, cleanName(Unescape(name)))
	}
	for _, spelling := range spellings {
		places = append(places, f.candidates(dir, spelling)...)
	}
	failure := errNotFound
	for i, place := range places {
		if !f.reaches(f.Path(place)) {
			if i == 0 && f.archive == nil {
				failure = fmt.Errorf("not found near the model, and its path is %w", ErrOutside)
			}
			continue
		}
		if found, ok := s.match(place); ok {
			if _, err := f.resolve(found, f.reaches); err != nil {
				failure = err
				continue
			}
			return found, nil
		}
	}
	if f.archive != nil {
		for _, spelling := range spellings {
			if found, ok := f.archive.Search(f.Path(dir), path.Base(spelling)); ok {
				return relative(f.dir, found), nil
			}
		}
	}
	for _, place := range []string{places[0], path.Join(dir, path.Base(name))} {
		if f.reaches(f.Path(place)) {
			missed(place)
		}
	}
	return "", failure
}

func cleanName(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// candidates lists the paths from the model's folder that name may mean, the likeliest first.
func (f Folder) candidates(dir, name string) []string {
	var places []string
	switch {
	case !isAbsolute(name):
		places = append(places, path.Join(dir, name), name)
	case f.fsys == nil && filepath.IsAbs(name):
		places = append(places, relative(f.dir, name))
	}
	elements := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == ':' })
	for n := min(len(elements), maxTail); n > 0; n-- {
		tail := path.Join(elements[len(elements)-n:]...)
		if !isLocal(tail) {
			continue
		}
		places = append(places, path.Join(dir, tail), tail)
		if f.root != "" {
			places = append(places, relative(f.dir, path.Join(f.root, tail)))
		}
	}
	for _, usual := range usualFolders {
		places = append(places, path.Join(usual, path.Base(name)))
	}
	return places
}

// isAbsolute reports whether name begins with a slash, a drive or a URL's scheme.
func isAbsolute(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return first == "" || strings.HasSuffix(first, ":") || strings.IndexByte(first, ':') == 1
}

// match returns the existing file whose path is name, or differs from it only in case and in how accents are composed.
func (s *Source) match(name string) (string, bool) {
	if exists, isDir := s.stat(name); exists {
		return name, !isDir
	}
	found := "."
	for element := range strings.SplitSeq(name, "/") {
		if exists, _ := s.stat(path.Join(found, element)); !exists {
			element = s.listing(found)[Fold(element)]
		}
		if element == "" {
			return "", false
		}
		found = path.Join(found, element)
	}
	_, isDir := s.stat(found)
	return found, !isDir
}

func (s *Source) stat(name string) (exists, isDir bool) {
	f := s.in.Folder
	if f.fsys != nil && !isLocal(f.Path(name)) {
		return false, false
	}
	info, err := fs.Stat(f.files(), f.Path(name))
	return err == nil, err == nil && info.IsDir()
}

// listing returns the names in dir by their folded form.
func (s *Source) listing(dir string) map[string]string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	names, ok := s.listings[dir]
	if ok {
		return names
	}
	names = map[string]string{}
	if _, isDir := s.stat(dir); isDir {
		entries, _ := fs.ReadDir(s.in.Folder.files(), s.in.Folder.Path(dir)) // an unreadable folder holds no match
		for _, entry := range entries {
			names[Fold(entry.Name())] = entry.Name()
		}
	}
	s.listings[dir] = names
	return names
}
