package rasterizer

import (
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// Model is a scene made ready to draw. Several renderers may draw it at once
// while its Pose stays as it is.
type Model struct {
	// Pose is what Draw shows. Call its Set method to animate the model.
	Pose *scene.Pose

	shapes []*shape // for each of Pose.Instances
	looks  int
	// mostlyPoints calls for eye-dome lighting, and hasLit says whether anything can take ambient occlusion.
	mostlyPoints, hasLit bool

	following sync.Mutex
	moving    []*shape
	refit     refitJob
	fitted    bool
	version   uint64 // of the Pose that bounds and the moving groups show
	bounds    geom.Box
}

// NewModel prepares a valid scene, which must not change afterwards.
func NewModel(s *scene.Scene) *Model {
	m := &Model{Pose: scene.NewPose(s)}
	var (
		wardrobe wardrobe
		distinct []*shape
		counts   [scene.Points + 1]int
		byMesh   = map[*scene.Mesh]*shape{}
	)
	for i := range m.Pose.Instances {
		mesh := m.Pose.Instances[i].Mesh
		if byMesh[mesh] == nil {
			sh := &shape{mesh: mesh, look: wardrobe.lookOf(mesh), creases: sync.OnceValue(func() []uint8 { return mesh.Creases(creaseDegrees) })}
			byMesh[mesh], distinct = sh, append(distinct, sh)
			m.hasLit = m.hasLit || mesh.Kind == scene.Triangles && !sh.look.unlit
		}
		m.shapes = append(m.shapes, byMesh[mesh])
		counts[mesh.Kind] += mesh.Count()
	}
	m.mostlyPoints = counts[scene.Points] > counts[scene.Triangles]
	parallel.Each(len(wardrobe.textures)+len(distinct), func(i int) {
		if i < len(wardrobe.textures) {
			wardrobe.textures[i].build()
		} else {
			distinct[i-len(wardrobe.textures)].build()
		}
	})
	m.looks = len(wardrobe.looks)
	m.addMovingShapes()
	return m
}

// addMovingShapes gives deformed instances shapes of their own. Copies of a node share their vertices, and so a shape.
func (m *Model) addMovingShapes() {
	type key struct {
		rest      *shape
		positions *geom.Vec3f
	}
	made := map[key]*shape{}
	for i := range m.Pose.Instances {
		instance := &m.Pose.Instances[i]
		if !instance.Deformed || len(instance.Positions) == 0 {
			continue
		}
		k := key{m.shapes[i], &instance.Positions[0]}
		if made[k] == nil {
			made[k] = k.rest.movingCopy()
			m.moving = append(m.moving, made[k])
			for g := range made[k].groups {
				m.refit = append(m.refit, movingGroup{instance, &made[k].groups[g]})
			}
		}
		m.shapes[i] = made[k]
	}
}

// follow brings the bounds and the deformed shapes up to the Pose.
func (m *Model) follow(c *parallel.Crew) {
	m.following.Lock()
	defer m.following.Unlock()
	if m.fitted && m.version == m.Pose.Version {
		return
	}
	c.Run(len(m.refit), &m.refit)
	for _, sh := range m.moving {
		sh.fit()
	}
	m.fitted, m.version, m.bounds = true, m.Pose.Version, geom.EmptyBox()
	for i, sh := range m.shapes {
		m.bounds = unionIfFinite(m.bounds, sh.bounds.Transformed(sh.placed(m.Pose.Instances[i].World)))
	}
}

type movingGroup struct {
	instance *scene.Instance
	group    *group
}

// refitJob copies deformed vertices into their groups.
type refitJob []movingGroup

func (j *refitJob) Do(_, part int) {
	(*j)[part].group.fit((*j)[part].instance.Positions, geom.Vec3f{})
}
