package source

import (
	"io/fs"
	"path"
	"strings"
)

// maxTail is how many of a foreign path's last elements are tried near the model.
const maxTail = 4

// Find returns the path, from the model's folder, of a texture or material file
// that a file in dir names. The name may come from another machine: with
// backslashes, a drive, a URL's host or another letter case. An absolute path
// is never followed, so a model reaches no network share and no far part of
// the disk. The error gives the cause without the name.
func (s *Source) Find(dir, name string) (string, error) {
	if s.in.Folder.own == nil {
		return "", errNoFolder
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	var places []string
	for _, spelling := range Spellings(name) {
		places = append(places, candidates(dir, spelling)...)
	}
	for _, place := range places {
		if found, ok := s.match(place); ok {
			s.record(found)
			return found, nil
		}
	}
	for _, place := range []string{places[0], path.Join(dir, path.Base(name))} {
		if _, _, ok := s.in.Folder.locate(place); ok {
			s.record(place)
		}
	}
	return "", errNotFound
}

// candidates lists the paths that name may mean, the likeliest first.
func candidates(dir, name string) []string {
	var places []string
	if !isAbsolute(name) {
		places = append(places, path.Join(dir, name), name)
	}
	elements := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == ':' })
	for n := min(len(elements), maxTail); n > 0; n-- {
		if tail := path.Join(elements[len(elements)-n:]...); isLocal(tail) {
			places = append(places, path.Join(dir, tail), tail)
		}
	}
	base := path.Base(name)
	for _, usual := range []string{"textures", "../textures"} {
		places = append(places, path.Join(usual, base))
	}
	return places
}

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
			if element = s.listing(found)[Fold(element)]; element == "" {
				return "", false
			}
		}
		found = path.Join(found, element)
	}
	_, isDir := s.stat(found)
	return found, !isDir
}

func (s *Source) stat(name string) (exists, isDir bool) {
	fsys, rest, ok := s.in.Folder.locate(name)
	if !ok {
		return false, false
	}
	info, err := fs.Stat(fsys, rest)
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
		fsys, rest, _ := s.in.Folder.locate(dir)
		entries, _ := fs.ReadDir(fsys, rest) // an unreadable folder holds no match
		for _, entry := range entries {
			names[Fold(entry.Name())] = entry.Name()
		}
	}
	s.listings[dir] = names
	return names
}
