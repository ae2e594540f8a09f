package parts

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
)

// AllPlates is the [Filter.Plate] that leaves out no plate, nor what stands on none.
const AllPlates = -1

// Filter chooses parts. The zero value keeps all of them.
//
// A pattern is a name, a glob or a number such as #12, in either case of letters. It matches a part and all below it.
type Filter struct {
	// Only, unless it is empty, keeps only the parts that match. Hide then removes those that match.
	Only, Hide []string
	// Plate, if positive, keeps only the plate with that number, counting from 1.
	Plate int
	// absent holds the hidden parts that this version of a model lacks, in case the next has them again.
	absent []identity
}

// Hidden reports, for each node of a scene, whether its own meshes are left out.
type Hidden []bool

// Apply hides and shows the nodes of a pose.
func (h Hidden) Apply(pose *scene.Pose) {
	// Parents come first, so each node has the last word on itself.
	for node, hidden := range h {
		if pose.Hidden(node) != hidden {
			pose.SetHidden(node, hidden)
		}
	}
}

// Check fails if the scene lacks the plate or a pattern of Only matches nothing. Patterns of Hide that match nothing give warnings.
func (t *Tree) Check(f Filter) (warnings []string, err error) {
	if plates := len(t.Scene.Plates); f.Plate > max(plates, 1) {
		return nil, fmt.Errorf("no plate %d: it has %s", f.Plate, printable.Count(plates, "plate"))
	}
	_, unmatched := t.match(f.Only)
	if len(unmatched) > 0 {
		return nil, fmt.Errorf("no part matches %q: it has %s", unmatched[0], t.examples())
	}
	_, unmatched = t.match(f.Hide)
	for _, pattern := range unmatched {
		warnings = append(warnings, fmt.Sprintf("no part to hide matches %q", pattern))
	}
	return warnings, nil
}

// examples names the first few parts.
func (t *Tree) examples() string {
	const listed = 8
	return printable.List(t.Order, listed, func(_, part int) string { return fmt.Sprintf("%.40s", t.Label(part)) })
}

// Hidden returns the nodes that a filter leaves out.
func (t *Tree) Hidden(f Filter) Hidden {
	hidden := t.offPlate(f.Plate)
	kept, _ := t.match(f.Only)
	removed, _ := t.match(f.Hide)
	for _, part := range t.Order {
		hidden[part] = hidden[part] || removed[part] || len(f.Only) > 0 && !kept[part]
	}
	return hidden
}

// offPlate returns the parts that do not stand on a plate. A scene without plates is all on the first.
func (t *Tree) offPlate(plate int) Hidden {
	hidden := make(Hidden, len(t.Scene.Nodes))
	if plate < 1 || plate > len(t.Scene.Plates) {
		return hidden
	}
	for _, part := range t.Order {
		hidden[part] = true
	}
	for _, top := range t.Scene.Plates[plate-1].Nodes {
		for _, part := range t.Subtree(top) {
			hidden[part] = false
		}
	}
	return hidden
}

// fold makes names and patterns alike in case, and lets a wildcard match a slash.
func fold(text string) string { return strings.ReplaceAll(strings.ToLower(text), "/", "\x00") }

// match reports, for each node, whether a pattern matches it or an ancestor.
func (t *Tree) match(patterns []string) (matched []bool, unmatched []string) {
	matched = make([]bool, len(t.Scene.Nodes))
	if len(patterns) == 0 {
		return matched, nil
	}
	// Names and numbers are looked up, so that the time does not grow with their count.
	used := map[string]bool{}
	var globs []string
	for _, pattern := range patterns {
		used[fold(pattern)] = false
		if strings.ContainsAny(pattern, `*?[\`) {
			globs = append(globs, fold(pattern))
		}
	}
	for _, part := range t.Order {
		node := &t.Scene.Nodes[part]
		name := fold(node.Name)
		matched[part] = node.Parent != scene.Root && matched[node.Parent]
		for _, literal := range [...]string{name, Number(part)} {
			if _, given := used[literal]; given {
				matched[part], used[literal] = true, true
			}
		}
		for _, glob := range globs {
			if ok, _ := path.Match(glob, name); ok { // a malformed glob may still be a name
				matched[part], used[glob] = true, true
			}
		}
	}
	return matched, slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return used[fold(pattern)] })
}

// FilterFor returns a short filter that leaves out these nodes of a plate. No filter can hide
// a part's own meshes while it shows some both above and below it: such a part stays visible.
// Unless isolating, it uses Only as a last resort, so that a part which a later version adds will show.
func (t *Tree) FilterFor(hidden Hidden, plate int, isolating bool) Filter {
	// Count the visible and the hidden meshes' nodes in each subtree.
	offPlate := t.offPlate(plate)
	shown, unseen := make([]int, len(hidden)), make([]int, len(hidden))
	hidingSuffices := true
	for _, part := range slices.Backward(t.Order) {
		switch {
		case !t.Draws(part) || offPlate[part]:
		case hidden[part]:
			unseen[part]++
			hidingSuffices = hidingSuffices && shown[part] == 0
		default:
			shown[part]++
		}
		if parent := t.Scene.Nodes[part].Parent; parent != scene.Root {
			shown[parent] += shown[part]
			unseen[parent] += unseen[part]
		}
	}

	// cover walks down the tree. The parts before Order[keptUntil] are kept already.
	pattern := t.patterns()
	cover := func(keptUntil int) Filter {
		f := Filter{Plate: plate}
		for i := 0; i < len(t.Order); i++ {
			part := t.Order[i]
			switch {
			case shown[part] == 0:
				if unseen[part] > 0 && i < keptUntil {
					f.Hide = append(f.Hide, pattern(part))
				}
				i += t.size[part] - 1
			case i >= keptUntil && (unseen[part] == 0 || t.Draws(part) && !hidden[part]):
				f.Only, keptUntil = append(f.Only, pattern(part)), i+t.size[part]
			}
		}
		return f
	}
	hiding, keeping := cover(len(t.Order)), cover(0)
	if len(keeping.Only) == 0 || hidingSuffices && (!isolating || len(hiding.Hide) <= len(keeping.Only)+len(keeping.Hide)) {
		return hiding
	}
	return keeping
}

// patterns returns a function that gives the pattern for one part: its name, if no other has it and a shell needs no quotes for it.
func (t *Tree) patterns() func(part int) string {
	plain, counts := regexp.MustCompile(`^[\w%+,./:=@-]+$`), map[string]int{}
	for _, part := range t.Order {
		counts[fold(t.Scene.Nodes[part].Name)]++
	}
	return func(part int) string {
		if name := t.Scene.Nodes[part].Name; counts[fold(name)] == 1 && plain.MatchString(name) {
			return name
		}
		return Number(part)
	}
}
