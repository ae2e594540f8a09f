package assemble

import (
	"cmp"
	"slices"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// maxParts is the most parts that a text file is divided into. Some exporters give every face a group.
const maxParts = 1 << 18

// KeepsParts reports whether this many parts may each have a node, and warns if not.
func KeepsParts(src *source.Source, count int) bool {
	if count > maxParts {
		src.Warnf("it is %v of %d named parts, so it is shown as one", scene.ErrLimit, maxParts)
	}
	return count <= maxParts
}

// Runs says which group, such as a part or a material, each face of a mesh belongs to.
type Runs []run

type run struct{ group, from, to int }

// Extend gives the group all faces from the last call's end up to this end.
func (r *Runs) Extend(group, end int) {
	last := run{group: -1}
	if len(*r) > 0 {
		last = (*r)[len(*r)-1]
	}
	switch {
	case end == last.to:
	case group == last.group:
		(*r)[len(*r)-1].to = end
	default:
		*r = append(grow.By(*r, 1), run{group, last.to, end})
	}
}

// Regroup gives every group another number. Groups that get the same one merge.
func (r Runs) Regroup(number func(group int) int) {
	for i := range r {
		r[i].group = number(r[i].group)
	}
}

// Submesh is the faces of one group.
type Submesh struct {
	*scene.Mesh
	Group int
}

// Split returns a mesh for each group, in order of number, and uses up m and the runs.
// Call [Shade] first, or seams will show between the groups.
func (r Runs) Split(m *scene.Mesh) []Submesh {
	slices.SortStableFunc(r, func(a, b run) int { return cmp.Compare(a.group, b.group) })
	var groups []Runs
	for first, i := 0, 1; i <= len(r); i++ {
		if i == len(r) || r[i].group != r[first].group {
			groups = append(groups, r[first:i])
			first = i
		}
	}
	if len(groups) == 1 {
		return []Submesh{{m, r[0].group}}
	}
	parts := make([]Submesh, len(groups))
	parallel.Spans(len(groups), len(groups)/64+1, func(from, to int) {
		var faces []uint32
		for i := from; i < to; i++ {
			faces = groups[i].appendFaces(faces[:0])
			parts[i] = Submesh{m.SelectFaces(faces), groups[i][0].group}
		}
	})
	return parts
}

func (r Runs) appendFaces(faces []uint32) []uint32 {
	for _, run := range r {
		faces = grow.By(faces, run.to-run.from)
		for face := run.from; face < run.to; face++ {
			faces = append(faces, uint32(face))
		}
	}
	return faces
}
