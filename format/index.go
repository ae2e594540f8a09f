package format

import (
	"context"
	"path/filepath"
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/vtk"
)

// Index is the contents of a file that names the pieces, blocks or time steps of a model.
type Index struct {
	// Files holds the paths of those that it names.
	Files []string
	// Steps holds a path for each time step, earliest first, such as run.pvd/t=0.5. [Open] accepts those.
	Steps []string
}

// IsIndex reports whether a file's name is that of an [Index]: VTK's .pvd, .vtm, .pvtu and the like.
func IsIndex(name string) bool {
	extension := extensionOf(name)
	return listsSteps(name) || extension == "vtm" || strings.HasPrefix(extension, "pvt") && Known(name)
}

func listsSteps(name string) bool { return extensionOf(name) == "pvd" }

// ReadIndex reads the index at path, and none of the files that it names.
func ReadIndex(ctx context.Context, path string) (Index, error) {
	var index Index
	if _, err := (job{ctx: ctx, index: &index}).openPath(path); err != nil {
		return Index{}, err
	}
	for i, name := range index.Files {
		if index.Files[i] = filepath.FromSlash(name); !filepath.IsAbs(name) {
			index.Files[i] = filepath.Join(filepath.Dir(path), name)
		}
	}
	for i, name := range index.Steps {
		index.Steps[i] = path + string(filepath.Separator) + name
	}
	return index, nil
}

func (j job) readIndex(src *source.Source) (_ *File, err error) {
	j.index.Files, j.index.Steps, err = vtk.Index(src)
	return &File{}, err
}
