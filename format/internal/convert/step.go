package convert

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/internal/lazy"
	"example.com/termrast/scene"
)

// occtDraw is the Tcl shell of Open CASCADE Technology.
var occtDraw = &Program{
	Name: "occt-draw", alias: "DRAWEXE", Output: "glb",
	install: "occt-draw and libocct-draw-dev (Debian, Ubuntu) or opencascade (Homebrew)",
	time:    90 * time.Second, memory: 4 << 30, resources: []string{"share/opencascade/resources", "share/tcltk", "share/tcl8.6"},
	variables: []string{"CASROOT", "CSF_OCCTResourcePath", "DRAWHOME", "DRAWDEFAULT", "TCL_LIBRARY"},
	run:       runOCCT, mend: mendOCCT,
}

// stepScript takes its paths from the environment, so that no name is read as Tcl. The mesh strays by at most 0.2%
// of an edge's size and 20 degrees. Calling the system y up keeps the writer from turning the model.
const stepScript = `pload MODELING XDE OCAF
ReadStep D $env(TERMRAST_FROM)
XGetOneShape s D
incmesh s 0.002 -relative -a 20 -parallel
WriteGltf D $env(TERMRAST_TO) -systemCoordSys Yup -mergeFaces -nodeNameFormat prodOrInst
`

var (
	damage      = lazy.Regexp(`ERR Step\w+ *: (.*?) : Fails Count : (\d+)`)
	skippedPart = lazy.Regexp(`skipped node '(.*)' without triangulation`)
	partFile    = lazy.Regexp(`DOCUMENT_FILE\s*\(\s*'([^']+)'`)
)

func runOCCT(c *conversion) error {
	const script = "convert.tcl" // occt-draw reads this name as Tcl, so it must have no folder
	if err := os.WriteFile(filepath.Join(c.box.Dir, script), []byte(stepScript), 0o600); err != nil {
		return err
	}
	c.command.Env = []string{"TERMRAST_FROM=" + c.from, "TERMRAST_TO=" + c.to}
	lines, err := c.execute("-b", "-f", script)
	if err != nil {
		return explain(err, lines, "ERR StepFile :", "Error: ", "Failure: ")
	}
	output := strings.Join(lines, "\n")
	for _, match := range damage().FindAllStringSubmatch(output, -1) {
		c.src.Warnf("it is damaged, and faces may be missing: %s (%s)", strings.ToLower(match[1]), match[2])
	}
	for _, match := range skippedPart().FindAllStringSubmatch(output, -1) {
		c.src.Warnf("left out part %s: it has no surfaces, or its file is missing or outside the model's folder", source.Quote(match[1]))
	}
	c.whyEmpty = cmp.Or(findPartFiles(c), errors.New("it has no surfaces"))
	return nil
}

// findPartFiles lists an assembly's files among the model's. Its error names the first few that cannot be used.
func findPartFiles(c *conversion) error {
	const most = 8
	var missing []string
	for _, match := range partFile().FindAllSubmatch(c.data, -1) {
		if _, err := c.src.Find(".", string(match[1])); err != nil {
			missing = append(missing, source.Quote(match[1]))
		}
	}
	switch {
	case len(missing) == 0:
		return nil
	case len(missing) > most:
		missing = append(missing[:most], "and more")
	}
	return errors.New("the files of its parts are missing or outside the model's folder: " + strings.Join(missing, ", "))
}

// mendOCCT goes from metres to millimetres. The writer gives only colours, which leaves glTF's default of rough metal.
func mendOCCT(_ *conversion, s *scene.Scene) {
	s.Up, s.Unit = geom.Z, "mm"
	scale(s, 1000)
	plastic := scene.NewMaterial()
	for _, m := range source.Meshes(s) {
		if m.Material != nil {
			m.Material.Metallic, m.Material.Roughness = plastic.Metallic, plastic.Roughness
			m.Material.SingleSided = false
		}
	}
}
