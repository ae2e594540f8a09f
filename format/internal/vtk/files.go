package vtk

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// reader follows a file to the pieces and blocks that it names.
type reader struct {
	src   *source.Source
	nodes []scene.Node
	// opened holds the files read so far, each of which may be named only once.
	opened map[string]bool
}

// readFile adds the nodes for a file that lies in dir. Only a block has a name.
func (r *reader) readFile(data []byte, dir, name string, parent int) error {
	var pieces []*dataset
	if isLegacy(data) {
		d, err := readLegacy(r.src, data)
		if err != nil {
			return err
		}
		pieces = append(pieces, d)
	} else {
		file, err := parseXML(r.src, data)
		if err != nil {
			return err
		}
		if kind := file.body.XMLName.Local; strings.HasPrefix(kind, "vtk") || kind == "Collection" {
			return r.readBlocks(file.body, dir, parent)
		}
		pieces, err = r.readPieces(file, dir)
		if err != nil {
			return err
		}
	}
	for _, piece := range pieces {
		err := piece.classify(r.src)
		if err == nil && len(pieces) > 1 && piece.Grid[0] > 0 {
			err = cmp.Or(piece.listCells(r.src), piece.classify(r.src))
		}
		if err != nil {
			return err
		}
	}
	d := merge(pieces)
	meshes, err := d.meshes(r.src, name != "")
	r.nodes = append(r.nodes, scene.Node{Name: name, Parent: parent, Transform: d.transform, Meshes: meshes})
	return err
}

// readPieces returns those of an XML file, which a parallel file has in other files.
func (r *reader) readPieces(file *xmlFile, dir string) (pieces []*dataset, err error) {
	for _, piece := range file.body.all("Piece") {
		if name := piece.attribute("Source"); name != "" {
			err = r.open(dir, name, func(data []byte, dir string) error {
				other, err := parseXML(r.src, data)
				if err != nil {
					return err
				}
				more, err := r.readPieces(other, dir)
				pieces = append(pieces, more...)
				return err
			})
		} else {
			var d *dataset
			d, err = file.readPiece(piece)
			pieces = append(pieces, d)
		}
		if err != nil {
			return nil, err
		}
	}
	return pieces, nil
}

// readBlocks reads the tree of a multiblock file, or one time step of a collection.
func (r *reader) readBlocks(list *element, dir string, parent int) error {
	steps := stepsOf(list)
	wanted, _ := stepAt(strings.TrimPrefix(r.src.Step(), "t="))
	switch {
	case len(steps) == 0:
	case r.src.Step() == "":
		if wanted = steps[0]; len(steps) > 1 {
			r.src.Warnf("only its first time step is read; give its folder for them all")
		}
	case !slices.Contains(steps, wanted):
		return fmt.Errorf("it has no time step %s: they go from %s to %s", source.Quote(r.src.Step()), steps[0], steps[len(steps)-1])
	}
	for _, block := range list.Children {
		name, file := block.attribute("name"), block.attribute("file")
		if step, _ := stepAt(block.attribute("timestep")); step != "" && step != wanted {
			continue
		}
		var err error
		if file != "" {
			err = r.open(dir, file, func(data []byte, dir string) error {
				return r.readFile(data, dir, cmp.Or(name, path.Base(file)), parent)
			})
		} else if len(block.Children) > 0 {
			r.nodes = append(r.nodes, scene.Node{Name: name, Parent: parent, Transform: geom.Identity()})
			err = r.readBlocks(block, dir, len(r.nodes)-1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// open passes a file that another names, with its folder, to read.
func (r *reader) open(dir, name string, read func(data []byte, dir string) error) error {
	name = strings.ReplaceAll(name, `\`, "/")
	if filepath.IsAbs(name) {
		dir = ""
	}
	name = path.Join(dir, name)
	err := errors.New("it is named twice")
	if !r.opened[name] {
		r.opened[name] = true
		var data []byte
		data, err = r.src.ReadBuffer(name)
		if err == nil {
			err = read(data, path.Dir(name))
		}
	}
	if err != nil {
		return fmt.Errorf("piece %s: %w", source.Quote(name), err)
	}
	return nil
}
