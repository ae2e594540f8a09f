package parts

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// treeOf makes a node of each word, "name:parent". Those whose names begin with a capital draw something.
func treeOf(words string) *Tree {
	s := &scene.Scene{}
	for word := range strings.FieldsSeq(words) {
		name, parent, _ := strings.Cut(word, ":")
		node := scene.Node{Name: name, Transform: geom.Identity()}
		node.Parent = slices.IndexFunc(s.Nodes, func(n scene.Node) bool { return n.Name == parent })
		if unicode.IsUpper(rune(name[0])) {
			node.Meshes = []*scene.Mesh{scene.Cube(1)}
		}
		s.Nodes = append(s.Nodes, node)
	}
	return NewTree(s)
}

// engine lists its nodes breadth first. The joint draws nothing.
func engine() *Tree {
	return treeOf("engine Stand Case:engine joint:engine rods:engine Bolt[1]:Case Rod/a:rods Rod/b:rods")
}

func shown(t *Tree, hidden Hidden) string {
	pose := scene.NewPose(t.Scene)
	hidden.Apply(pose)
	var names []string
	for _, in := range pose.Instances {
		if !in.Hidden {
			names = append(names, t.Label(in.Node))
		}
	}
	return strings.Join(names, " ")
}

func TestPartsComeDepthFirst(t *testing.T) {
	tree := engine()
	if !slices.Equal(tree.Order, []int{0, 2, 5, 4, 6, 7, 1}) || !slices.Equal(tree.Subtree(4), []int{4, 6, 7}) || tree.Depth(7) != 2 {
		t.Errorf("the order is %v", tree.Order)
	}
	if !tree.Several() || treeOf("a b:a C:b").Several() || !treeOf("A B:A").Several() {
		t.Error("Several is wrong")
	}
}

func TestPatterns(t *testing.T) {
	tree := engine()
	tree.Scene.Plates = []scene.Plate{{Nodes: []int{1}}, {Nodes: []int{0}}}
	for want, filter := range map[string]Filter{
		"Stand Case Bolt[1] Rod/a Rod/b": {},
		"Case Bolt[1]":                   {Only: []string{"case"}},
		"Bolt[1]":                        {Only: []string{"Bolt[1]"}},
		"Rod/a Rod/b":                    {Only: []string{"r*d?[ab]"}},
		"Stand Rod/b":                    {Only: []string{"#7", "Stand", "bolt*"}, Hide: []string{"Case"}},
		"Stand":                          {Plate: 1},
		"Case Bolt[1] Rod/b":             {Plate: 2, Hide: []string{"*/a"}},
	} {
		warnings, err := tree.Check(filter)
		if got := shown(tree, tree.Hidden(filter)); got != want || warnings != nil || err != nil {
			t.Errorf("%+v shows %q, not %q: %v, %v", filter, got, want, warnings, err)
		}
	}
}

func TestAFilterIsFoundForEveryChoiceOfParts(t *testing.T) {
	tree := engine()
	for choice := range 1 << len(tree.Scene.Nodes) {
		hidden := make(Hidden, len(tree.Scene.Nodes))
		for node := range hidden {
			hidden[node] = choice>>node&1 == 1
		}
		for _, filter := range []Filter{tree.FilterFor(hidden, 0, false), tree.FilterFor(hidden, 0, true)} {
			if got, want := shown(tree, tree.Hidden(filter)), shown(tree, hidden); got != want {
				t.Fatalf("%+v shows %q, not %q", filter, got, want)
			}
		}
	}
	// It is the shorter of the two kinds, and has numbers for names that a shell would need quotes for.
	for _, filter := range []Filter{{Hide: []string{"rods"}}, {Only: []string{"#5"}}, {}} {
		if got := tree.FilterFor(tree.Hidden(filter), 0, true); !reflect.DeepEqual(got, filter) {
			t.Errorf("%+v became %+v", filter, got)
		}
	}
}

func TestHiddenPartsAreCarriedByName(t *testing.T) {
	for _, name := range []string{"Lid", "Top\tlid", "Lid(1)", "Körper", "Bolt[1]", "A*", "A\x1b[2J", "A'$(b)"} {
		renamed := func(words string) *Tree {
			tree := treeOf(words)
			if i := slices.IndexFunc(tree.Scene.Nodes, func(n scene.Node) bool { return n.Name == "X" }); i >= 0 {
				tree.Scene.Nodes[i].Name = name
			}
			return tree
		}
		old := renamed("Base X Bolt1")
		filter := old.FilterFor(Hidden{false, true, false}, 0, false)
		for _, words := range []string{"New Base X Bolt1", "Base Bolt1", "X Bolt1 Base"} {
			tree := renamed(words)
			carried, ok := tree.Carry(old, filter)
			if got := shown(tree, tree.Hidden(carried)); !ok || got != strings.Replace(words, "X ", "", 1) {
				t.Errorf("with %q hidden, %s shows %q", name, words, got)
			}
			if name != "Lid" && strings.Trim(strings.Join(carried.Hide, ""), "#0123") != "" {
				t.Errorf("a shell would need quotes for %q", carried.Hide)
			}
			old, filter = tree, carried
		}
	}
}

func TestPartsOfOneNameAreCarriedByGroupAndPlace(t *testing.T) {
	old := treeOf("v1 left:v1 Bolt:left right:v1 Bolt:right Bolt:right Nut:v1 Nut:v1")
	tree := treeOf("v2 right:v2 Washer:right Bolt:right Bolt:right Nut:v2 Nut:v2")
	for part, want := range map[int]int{2: -1, 3: 1, 4: 3, 5: 4, 7: 6} {
		got, found := tree.Counterpart(old, part)
		carried, ok := tree.Carry(old, Filter{Only: []string{Number(part)}})
		if found != (want >= 0) || ok != found || found && (got != want || !slices.Equal(carried.Only, []string{Number(want)})) {
			t.Errorf("#%d became #%d and %+v, not #%d", part, got, carried, want)
		}
	}
}

func TestANewPartShowsUnlessAnotherIsIsolated(t *testing.T) {
	old, tree := treeOf("A B C"), treeOf("New A B C")
	for isolating, want := range map[bool]string{false: "New C", true: "C"} {
		carried, _ := tree.Carry(old, old.FilterFor(Hidden{true, true, false}, 0, isolating))
		if got := shown(tree, tree.Hidden(carried)); got != want {
			t.Errorf("%+v shows %q, not %q", carried, got, want)
		}
	}
}
