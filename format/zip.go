package format

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/termrast/format/internal/archive"
	"example.com/termrast/format/internal/convert"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
)

// IsArchive reports whether a file's name is that of a zip archive, whose models [List] gives.
func IsArchive(name string) bool { return archive.Is(name) }

// List returns the models in the zip archive at path, and in the archives inside it, sorted.
// They have the form pack.zip/dir/a.obj, which [Open] accepts. It fails if there are none.
func List(ctx context.Context, path string) ([]string, error) {
	names, err := list(ctx, path)
	if err != nil {
		return nil, &Error{name: path, cause: source.Cause(err), Paths: []string{path}}
	}
	for i, name := range names {
		names[i] = strings.TrimSuffix(path+string(filepath.Separator)+filepath.FromSlash(name), string(filepath.Separator))
	}
	return names, nil
}

func list(ctx context.Context, path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	file, err := source.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := io.NewSectionReader(file, 0, info.Size())
	src := source.New(ctx, source.Input{Data: data})
	if err := refuse(src, src.Head(sniffSize)); err != nil {
		return nil, err
	}
	a, err := archive.Open(ctx, data)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	if is3MF(a, path) {
		return []string{""}, nil
	}
	return modelsIn(a, ".")
}

// is3MF reports whether a zip file has a 3MF model part. One that is named as an archive must hold no other model.
func is3MF(a *archive.Archive, name string) bool {
	names := a.Names()
	hasPart := slices.ContainsFunc(names, func(name string) bool { return extensionOf(name) == "model" })
	return hasPart && (!archive.Is(name) || !slices.ContainsFunc(names, Known))
}

// modelsIn lists the models under dir. An inner archive that is damaged is among them, so that opening it tells why.
func modelsIn(a *archive.Archive, dir string) ([]string, error) {
	if err := a.Expand("."); err != nil {
		return nil, err
	}
	all := slices.DeleteFunc(a.Names(), func(name string) bool { return dir != "." && !strings.HasPrefix(name, dir+"/") })
	models := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		return !archive.Is(name) && !listed(name, func() (fs.File, error) { return a.Open(name) })
	})
	switch {
	case len(models) > 0:
		return models, nil
	case slices.ContainsFunc(all, isUSD):
		return nil, errUSD
	case len(all) > 0:
		count := printable.Count(len(all), "file")
		return nil, fmt.Errorf("the zip archive holds no model, only %s such as %s", count, source.Quote(all[0]))
	}
	return nil, errors.New("the zip archive is empty")
}

// splitArchive cuts a path that does not exist after the first element that is a regular file with an archive's name.
func splitArchive(name string, stat func(string) (fs.FileInfo, error)) (outer, member string, info fs.FileInfo) {
	for i := range len(name) {
		if !os.IsPathSeparator(name[i]) || !archive.Is(name[:i]) {
			continue
		}
		if info, err := stat(name[:i]); err == nil && info.Mode().IsRegular() {
			return name[:i], path.Clean("./" + filepath.ToSlash(name[i+1:])), info
		}
	}
	return name, "", nil
}

// unzip reads j.member of a zip file, or else its first model. A 3MF file goes to its reader.
func (j job) unzip(src *source.Source, data *io.SectionReader) (*File, error) {
	a, err := archive.Open(j.ctx, data)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	if j.member == "" && is3MF(a, j.name) {
		return j.readAs(src, readerFor("3mf"))
	}
	if !archive.Is(j.name) {
		j.noConverter = cmp.Or(j.noConverter, errors.New("it is converted only from an archive whose name ends in .zip"))
	}
	member := cmp.Or(j.member, ".")
	if member != "." {
		if err := a.Expand(member); err != nil {
			return nil, err
		}
		if info, err := fs.Stat(a, member); err != nil || !info.IsDir() {
			return j.readMember(a, member)
		}
	}
	models, err := modelsIn(a, member)
	switch {
	case err != nil && extensionOf(j.name) == "3mf" && !errors.Is(err, scene.ErrLimit):
		return j.readAs(src, readerFor("3mf"))
	case err != nil:
		return nil, err
	}
	return j.readFirst(a, models)
}

// readFirst prefers a model that needs no converter, as packs hold the same one in several formats.
func (j job) readFirst(a *archive.Archive, models []string) (*File, error) {
	isNative := func(name string) bool { return convert.For(extensionOf(name)) == nil && !archive.Is(name) }
	first := models[max(slices.IndexFunc(models, isNative), 0)]
	if len(models) > 1 && j.opts.Whole {
		advice := "save it as a .zip file, in which they can be named"
		if archive.Is(j.name) {
			advice = "name one, as in " + source.Quote(j.name+"/"+first)
		}
		return nil, fmt.Errorf("the archive holds %d models: %s", len(models), advice)
	}
	file, err := j.readMember(a, first)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", first, err)
	}
	if len(models) > 1 {
		warning := fmt.Sprintf("of the %d models in the archive, only %s is read", len(models), source.Quote(first))
		file.Warnings = append(file.Warnings, warning)
	}
	return file, nil
}

func (j job) readMember(a *archive.Archive, name string) (*File, error) {
	data, err := a.Unpack(name)
	if err != nil {
		return nil, err
	}
	j.name, j.path, j.member, j.archive = path.Base(name), "", name, a
	j.packed, j.folder = cmp.Or(j.packed, a.Size()), source.ArchiveFolder(a, path.Dir(name))
	file, err := j.unpack(data)
	if file != nil {
		file.Paths, file.References = nil, References{} // it uses nothing outside the archive
	}
	return file, err
}
