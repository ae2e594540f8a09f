package fields

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/termrast/internal/lazy"
	"example.com/termrast/internal/mesh/printing"
	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
)

// What a model can be coloured by, besides its own fields.
const (
	None      = "none"
	Height    = "height"
	Part      = "part"
	Overhang  = printing.OverhangField
	Thickness = printing.ThicknessField
)

// magnitude is the component that stands for a whole value.
const magnitude = -1

// Source is what colours stand for.
type Source struct {
	// Name is as --color-by takes it.
	Name string
	// quantity is nil unless the source is one of the file's fields.
	quantity  *Quantity
	component int
}

// Is reports whether the source is one of those above, and no field of the file that has the same name.
func (s Source) Is(name string) bool { return s.Name == name && s.quantity == nil }

// Printing reports whether the values have to be measured, by package printing.
func (s Source) Printing() bool { return s.Is(Overhang) || s.Is(Thickness) }

// Component reports whether the source is one component of the vector that comes before it in [Sources].
func (s Source) Component() bool { return s.quantity != nil && s.component != magnitude }

// Depth is 0 for a main source. In [Sources], a component or a second field of the same name follows that, one level deeper.
func (s Source) Depth() (depth int) {
	if s.Component() {
		depth++
	}
	if s.quantity != nil && s.quantity.second {
		depth++
	}
	return depth
}

// Sources lists all that a pose can be coloured by, starting with None.
func Sources(pose *scene.Pose) []Source {
	const mostComponents = 16 // more make a descriptor, and no vector or tensor
	sources, named := []Source{{Name: None}}, map[string]bool{None: true}
	add := func(s Source) {
		if !named[s.Name] {
			sources, named[s.Name] = append(sources, s), true
		}
	}
	addQuantity := func(name string, q *Quantity) {
		add(Source{name, q, magnitude})
		for k := 0; k < q.Components && q.Components > 1 && q.Components <= mostComponents; k++ {
			suffix := strconv.Itoa(k)
			if q.Components <= 3 {
				suffix = "xyz"[k : k+1]
			}
			add(Source{name + "." + suffix, q, k})
		}
	}
	for _, q := range List(pose) {
		if !q.second {
			addQuantity(q.Name, q)
		}
		if twin := q.twin; twin != nil {
			addQuantity(q.Name+[...]string{scene.OnVertices: "@points", scene.OnFaces: "@cells"}[twin.On], twin)
		}
	}
	add(Source{Name: Height})
	add(Source{Name: Part})
	if Shows(pose, scene.Triangles) {
		add(Source{Name: Overhang})
		add(Source{Name: Thickness})
	}
	return sources
}

// Shows reports whether a pose shows a mesh of some kind.
func Shows(pose *scene.Pose, kind scene.Kind) bool {
	return slices.ContainsFunc(pose.Instances, func(in scene.Instance) bool { return !in.Hidden && in.Mesh.Kind == kind })
}

var shellSyntax = lazy.Regexp(`[^\pL\pN_%+,./:=@#-]`)

// Word returns a name with _ for each character that a shell might need quotes for.
func Word(name string) string { return shellSyntax().ReplaceAllString(name, "_") }

// Word returns a name for the source that needs no quotes, and by which [Find] finds it in a pose.
func (s Source) Word(pose *scene.Pose) string {
	word := Word(s.Name)
	if found, err := Find(pose, word); word != "" && err == nil && found.Name == s.Name {
		return word
	}
	return "#" + strconv.Itoa(slices.IndexFunc(Sources(pose), func(other Source) bool { return other.Name == s.Name }))
}

// Find returns the source with a name. Failing that, it tries either case of letters, each name's [Word], and a number such as #2.
func Find(pose *scene.Pose, name string) (Source, error) {
	const listed = 24
	sources := Sources(pose)
	asWord := func(a, b string) bool { return strings.EqualFold(Word(a), b) }
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold, asWord} {
		if i := slices.IndexFunc(sources, func(s Source) bool { return same(s.Name, name) }); i >= 0 {
			return sources[i], nil
		}
	}
	for i, s := range sources {
		if name == "#"+strconv.Itoa(i) {
			return s, nil
		}
	}
	sources = slices.DeleteFunc(sources[1:], Source.Component)
	names := printable.List(sources, listed, func(_ int, s Source) string { return fmt.Sprintf("%.40s", printable.Text(s.Name)) })
	return Source{}, fmt.Errorf("no field %q to colour by: it has %s", name, names)
}

var (
	// lidarName matches the names under which programs keep a LAS file's classes.
	lidarName = lazy.Regexp(`(?i)^(raw_|scalar_)?classification$`)
	// bookkeeping matches the names of fields that tell how data was gathered or stored, and not what was found.
	bookkeeping = lazy.Regexp(`[a-z]I[dD]s?$|^vtk|^t$|(?i:(^|[^a-z])(ids?|ring|channel|n[xyz])$|` +
		`index|time|stamp|flag|return|scan_?(angle|dir)|flight_?line|user_?data|azimuth|ghost|confidence|` +
		`^normals?($|_[xyz])|tangent(s|$)|t(ex(ture)?)?_?coord|^uv)`)
)

// Default returns the source that a pose opens with. A model that has colours keeps them. Otherwise it shows its
// most telling field: a lidar's classes if it has several, or the first measurement that varies, or else the first classes that do.
// Failing those, it shows its parts if they are several files, and a bare cloud its height.
func Default(pose *scene.Pose, severalFiles bool) Source {
	colored := func(in scene.Instance) bool {
		return !in.Hidden && (len(in.Mesh.Colors) > 0 || in.Mesh.Material != nil)
	}
	if slices.ContainsFunc(pose.Instances, colored) {
		return Source{Name: None}
	}
	best, bestRank := Source{Name: None}, 0
	isCloud := !Shows(pose, scene.Triangles) && !Shows(pose, scene.Lines)
	if severalFiles {
		best.Name = Part
	} else if isCloud {
		best.Name = Height
	}
	for _, s := range Sources(pose) {
		if s.quantity == nil || s.Component() || bookkeeping().MatchString(s.quantity.Name) ||
			isCloud && slices.ContainsFunc(s.quantity.all, countsUp) {
			continue
		}
		if rank := s.rank(); rank > bestRank {
			best, bestRank = s, rank
		}
	}
	return best
}

// countsUp reports whether a field numbers its points, whatever its name: most of its first values are 1 above the one before.
func countsUp(f *scene.Field) bool {
	const fewest, glance = 8, 256
	n, steps := min(f.Len(), glance), 0
	for i := 1; i < n; i++ {
		if f.At(i) == f.At(i-1)+1 {
			steps++
		}
	}
	return !f.Classes && n >= fewest && 2*steps > n
}

// rank says how telling a field is. It is 0 for one that is constant, to the precision of a float32.
func (s Source) rank() int {
	const glance = 4096
	values := s.sample(s.quantity.all, glance)
	if len(values) == 0 {
		if s.quantity.inVolume { // a run that has blown up must not pass for a bare mesh
			return 1
		}
		return 0
	}
	least, most := slices.Min(values), slices.Max(values)
	switch {
	case most-least <= 1e-5*max(math.Abs(least), math.Abs(most)):
		return 0
	case !s.quantity.Classes:
		return 2
	case lidarName().MatchString(s.Name) && most > 2: // more than the ground has been told apart
		return 3
	}
	return 1
}
