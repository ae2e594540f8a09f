package format

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// The extensions that assimp reads. Those in convertedOthers mostly belong to files that it does not.
var (
	convertedModels = []string{
		"3ds", "ac", "ac3d", "amf", "ase", "b3d", "blend", "cob", "dae", "dxf", "fbx", "hmp", "ifc", "ifczip", "iqm", "irrmesh", "lwo", "lxo",
		"md2", "md3", "md5mesh", "mdc", "mesh.xml", "ms3d", "ndo", "nff", "ogex", "pmx", "q3o", "q3s", "sib", "smd", "x3d", "xgl", "zae", "zgl",
	}
	convertedOthers = []string{
		"3d", "acc", "ask", "assbin", "bsp", "bvh", "csm", "enff", "irr", "lws", "m3d", "mdl", "mesh", "pk3", "prj", "raw", "scn", "step", "stp",
		"ter", "uc", "usd", "usda", "usdc", "usdz", "vta", "wrl", "x", "x3db",
	}
)

// convert has assimp turn the model into a GLB file, which it reads as if that lay where the model does.
func (j job) convert(src *source.Source, r reader) (*File, error) {
	program, err := exec.LookPath("assimp")
	if err != nil {
		return nil, fmt.Errorf("%s files need the assimp program on PATH: install assimp-utils (Debian, Ubuntu) or assimp (Homebrew, others)", r.name)
	}
	dir, err := os.MkdirTemp("", "termrast-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	from, to, extension := j.path, filepath.Join(dir, "converted.glb"), strings.ToLower(r.name)
	if from == "" || !strings.HasSuffix(strings.ToLower(from), "."+extension) {
		from = filepath.Join(dir, "model."+extension)
		if err := save(from, io.NewSectionReader(src, 0, src.Size())); err != nil {
			return nil, err
		}
	}
	if err := runAssimp(j.ctx, program, from, to, src.Size()); err != nil {
		return nil, fmt.Errorf("assimp cannot convert it from %s: %w", r.name, err)
	}
	glb, err := os.Open(to)
	if err != nil {
		return nil, fmt.Errorf("assimp wrote nothing: %w", source.Cause(err))
	}
	defer glb.Close()
	size, err := glb.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	file, err := j.readAs(j.source(io.NewSectionReader(glb, 0, size)), reader{name: r.name, read: glbReader.read})
	if err != nil {
		return nil, fmt.Errorf("as assimp converted it: %w", err)
	}
	mend(file.Scene, extension)
	return file, nil
}

// mend undoes what a scene has from its way through assimp and glTF.
func mend(s *scene.Scene, extension string) {
	s.Unit = ""
	if extension == "amf" || extension == "blend" { // it turns the other formats upright
		s.Up = geom.Z
	}
	for _, m := range source.Meshes(s) {
		assemble.Paint(m, nil) // it fills unused vertex colours with black
	}
}

func save(path string, r io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, r)
	return errors.Join(err, file.Close())
}
