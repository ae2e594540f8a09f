// Package facts says what is in a model, for termrast info and for the viewer's panel.
package facts

import (
	"context"
	"slices"

	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/format"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// Summary is what is known of a model, as info --json prints it. Names in it are the file's own.
type Summary struct {
	File   string `json:"file"`
	Format string `json:"format"`
	Unit   string `json:"unit"`
	Up     string `json:"up"`
	Measures
	Meshes     int         `json:"meshes"`
	Instances  int         `json:"instances"`
	Parts      []Part      `json:"parts"`
	Plates     []plate     `json:"plates"`
	Fields     []field     `json:"fields"`
	Materials  []string    `json:"materials"`
	Textures   []texture   `json:"textures"`
	Animations []animation `json:"animations"`
	Cameras    []camera    `json:"cameras"`
	Warnings   []string    `json:"warnings"`

	// incomplete is what the inspection could not find out, if anything.
	incomplete error
}

// Measures is [scene.Measures] for JSON.
type Measures struct {
	Triangles int `json:"triangles"`
	Lines     int `json:"lines"`
	Points    int `json:"points"`
	Bounds    struct {
		Min [3]float64 `json:"min"`
		Max [3]float64 `json:"max"`
	} `json:"bounds"`
	Size             [3]float64 `json:"size"`
	Area             float64    `json:"area"`
	Volume           *float64   `json:"volume"`
	VolumeEstimated  bool       `json:"volume_estimated"`
	Watertight       bool       `json:"watertight"`
	Shells           int        `json:"shells"`
	InsideOutShells  int        `json:"inside_out_shells"`
	OpenEdges        int        `json:"open_edges"`
	NonManifoldEdges int        `json:"non_manifold_edges"`
	FlippedFaces     int        `json:"flipped_faces"`
	DegenerateFaces  int        `json:"degenerate_faces"`
}

// Part is the measures of one node's own meshes. Number is as --only and --hide take it after a #.
type Part struct {
	Name   string `json:"name"`
	Number int    `json:"number"`
	Measures
}

type plate struct {
	Name   string     `json:"name"`
	Number int        `json:"number"`
	Size   [3]float64 `json:"size"`
}

// field has the range of all its finite values, by magnitude for a vector. JSON has null where there is none.
type field struct {
	Name       string  `json:"name"`
	On         string  `json:"on"`
	Components int     `json:"components"`
	Classes    bool    `json:"classes"`
	Min        float64 `json:"min"`
	Max        float64 `json:"max"`
}

type texture struct {
	Name   string `json:"name"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

type animation struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

type camera struct {
	Name string `json:"name"`
}

// Summarize inspects the stored pose of the parts that a filter keeps, of the file that was read from path.
func Summarize(ctx context.Context, path string, file *format.File, filter parts.Filter) (*Summary, error) {
	tree, pose := parts.NewTree(file.Scene), scene.NewPose(file.Scene)
	warnings, err := tree.Check(filter)
	if err != nil {
		return nil, err
	}
	tree.Hidden(filter).Apply(pose)
	report, err := pose.Measure(ctx)
	if err != nil {
		return nil, err
	}
	s := Describe(file, pose, &report)
	s.File, s.Warnings = path, slices.Clone(file.Warnings)
	for _, warning := range append(warnings, s.Doubts()...) {
		s.Warnings = append(s.Warnings, input.Name(path)+": "+warning)
	}
	s.addPlates(tree, report.Parts, filter.Plate)
	for _, q := range fields.List(pose) {
		least, most := q.Extent()
		on := [...]string{scene.OnVertices: "point", scene.OnFaces: "cell"}[q.On]
		s.Fields = append(s.Fields, field{q.Name, on, q.Components, q.Classes, least, most})
	}
	return s, nil
}

// Describe returns the summary of what a pose of a file shows, given the report on it.
// It lacks the path, the plates, the fields and the warnings.
func Describe(file *format.File, pose *scene.Pose, report *scene.Report) *Summary {
	s := &Summary{
		Format: file.Format, Unit: file.Scene.Unit, Up: file.Scene.Up.String(),
		Measures: measures(&report.Measures), Parts: make([]Part, len(report.Parts)), incomplete: report.Incomplete,
	}
	for i := range report.Parts {
		part := &report.Parts[i]
		s.Parts[i] = Part{file.Scene.Nodes[part.Node].Name, part.Node, measures(&part.Measures)}
	}
	s.addMeshes(pose)
	for _, clip := range file.Scene.Animations {
		s.Animations = append(s.Animations, animation{clip.Name, clip.Duration()})
	}
	for _, stored := range file.Scene.Cameras {
		s.Cameras = append(s.Cameras, camera{stored.Name})
	}
	return s
}

func measures(from *scene.Measures) Measures {
	m := Measures{
		Triangles: from.Triangles, Lines: from.Lines, Points: from.Points,
		Area: from.Area, Volume: from.Volume, VolumeEstimated: from.Estimated, Watertight: from.Watertight,
		Shells: from.Shells, InsideOutShells: from.InsideOutShells, OpenEdges: from.OpenEdges,
		NonManifoldEdges: from.NonManifoldEdges, FlippedFaces: from.FlippedFaces, DegenerateFaces: from.DegenerateFaces,
	}
	if box := from.Bounds; !box.Empty() {
		m.Bounds.Min, m.Bounds.Max, m.Size = triple(box.Min), triple(box.Max), triple(box.Size())
	}
	return m
}

func triple(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

// addMeshes counts the visible meshes, and lists their materials and textures.
func (s *Summary) addMeshes(pose *scene.Pose) {
	meshes, materials, textures := seen[scene.Mesh]{}, seen[scene.Material]{}, seen[scene.Texture]{}
	for i := range pose.Instances {
		if pose.Instances[i].Hidden {
			continue
		}
		s.Instances++
		mesh := pose.Instances[i].Mesh
		if !meshes.add(mesh) || !materials.add(mesh.Material) {
			continue
		}
		s.Materials = append(s.Materials, mesh.Material.Name)
		for _, m := range mesh.Material.Maps() {
			if m != nil && textures.add(m.Texture) {
				s.Textures = append(s.Textures, texture{m.Texture.Name, m.Texture.Image.Rect.Dx(), m.Texture.Image.Rect.Dy()})
			}
		}
	}
	s.Meshes = len(meshes)
}

// addPlates lists the chosen plate, or all if none is, with the size of the measured parts on each.
func (s *Summary) addPlates(tree *parts.Tree, measured []scene.Part, chosen int) {
	boxes := map[int]geom.Box{}
	for i := 0; i < len(measured) && len(tree.Scene.Plates) > 0; i++ {
		boxes[measured[i].Node] = measured[i].Bounds
	}
	for i, stored := range tree.Scene.Plates {
		if chosen > 0 && chosen != i+1 {
			continue
		}
		box := geom.EmptyBox()
		for _, top := range stored.Nodes {
			for _, part := range tree.Subtree(top) {
				if own, found := boxes[part]; found {
					box = box.Union(own)
				}
			}
		}
		s.Plates = append(s.Plates, plate{stored.Name, i + 1, measures(&scene.Measures{Bounds: box}).Size})
	}
}

type seen[T any] map[*T]bool

// add reports whether p is new, and not nil.
func (s seen[T]) add(p *T) bool {
	if p == nil || s[p] {
		return false
	}
	s[p] = true
	return true
}
