// Package fields turns the values in a model into colours, and words the legend that explains them.
package fields

import (
	"cmp"
	"math"

	"example.com/termrast/scene"
)

// Quantity is the fields of one name and domain, in all the meshes that a pose shows.
type Quantity struct {
	Name       string
	On         scene.Domain
	Components int
	Classes    bool
	// all holds every value, with those inside volumes, and surface those that the meshes draw.
	all, surface []*scene.Field
	inVolume     bool
	// twin is the later quantity of the same name, on the other domain. It is marked as second.
	twin   *Quantity
	second bool
}

// in returns the quantity's field in a mesh, or nil. The first of two twins makes do with the other's.
func (q *Quantity) in(m *scene.Mesh) *scene.Field {
	for i := range m.Fields {
		if f := &m.Fields[i]; f.On == q.On && f.Name == q.Name {
			return f
		}
	}
	if q.second {
		return nil
	}
	return m.Field(q.Name)
}

// List returns the quantities that a pose shows, in the order of the file.
func List(pose *scene.Pose) []*Quantity {
	type key struct {
		name string
		on   scene.Domain
	}
	var (
		list    []*Quantity
		byKey   = map[key]*Quantity{}
		meshes  = map[*scene.Mesh]bool{}
		volumes = map[*scene.Volume]bool{}
	)
	quantityOf := func(f *scene.Field) *Quantity {
		q := byKey[key{f.Name, f.On}]
		if q == nil {
			q = &Quantity{Name: f.Name, On: f.On, Components: max(f.Components, 1), Classes: f.Classes}
			if first := cmp.Or(byKey[key{f.Name, scene.OnVertices}], byKey[key{f.Name, scene.OnFaces}]); first != nil {
				first.twin, q.second = q, true
			}
			byKey[key{f.Name, f.On}], list = q, append(list, q)
		}
		q.Components = min(q.Components, max(f.Components, 1))
		return q
	}
	for i := range pose.Instances {
		m := pose.Instances[i].Mesh
		if pose.Instances[i].Hidden || len(m.Fields) == 0 && m.Volume == nil || meshes[m] {
			continue
		}
		meshes[m] = true
		for k := range m.Fields {
			q := quantityOf(&m.Fields[k])
			q.surface = append(q.surface, &m.Fields[k])
			if m.Volume == nil {
				q.all = append(q.all, &m.Fields[k])
			}
		}
		if m.Volume == nil || volumes[m.Volume] {
			continue
		}
		volumes[m.Volume] = true
		for k := range m.Volume.Fields {
			q := quantityOf(&m.Volume.Fields[k])
			q.all, q.inVolume = append(q.all, &m.Volume.Fields[k]), true
		}
	}
	return list
}

// Extent returns the least and the greatest finite value, of a vector's magnitude. They are +Inf and −Inf if there is none.
func (q *Quantity) Extent() (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, f := range q.all {
		low, high := f.Range()
		least, most = min(least, low), max(most, high)
	}
	return least, most
}
