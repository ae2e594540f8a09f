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
	// Pose is what Draw shows. Set it to animate the model.
	Pose *scene.Pose

	shapes []*shape // for each of Pose.Instances
	looks  int
	// hasPoints and hasLit say whether anything needs eye-dome lighting or can take ambient occlusion.
	hasPoints, hasLit bool

	following sync.Mutex
	moving    refitJob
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
		byMesh   = map[*scene.Mesh]*shape{}
	)
	for i := range m.Pose.Instances {
		mesh := m.Pose.Instances[i].Mesh
		if byMesh[mesh] == nil {
			sh := &shape{mesh: mesh, look: wardrobe.lookOf(mesh), creases: sync.OnceValue(func() []uint8 { return mesh.Creases(creaseDegrees) })}
			byMesh[mesh], distinct = sh, append(distinct, sh)
			m.hasPoints = m.hasPoints || mesh.Kind == scene.Points
			m.hasLit = m.hasLit || mesh.Kind == scene.Triangles && !sh.look.unlit
		}
		m.shapes = append(m.shapes, byMesh[mesh])
	}
	parallel.Each(len(wardrobe.textures)+len(distinct), func(i int) {
		if i < len(wardrobe.textures) {
			wardrobe.textures[i].build()
		} else {
			distinct[i-len(wardrobe.textures)].build()
		}
	})
	m.looks = len(wardrobe.looks)
	for i := range m.Pose.Instances {
		if instance := &m.Pose.Instances[i]; instance.Deformed {
			m.shapes[i] = m.shapes[i].movingCopy()
			for g := range m.shapes[i].groups {
				m.moving = append(m.moving, movingGroup{instance, &m.shapes[i].groups[g]})
			}
		}
	}
	return m
}

// follow brings the bounds and the deformed shapes up to the Pose.
func (m *Model) follow(c *parallel.Crew) {
	m.following.Lock()
	defer m.following.Unlock()
	if m.fitted && m.version == m.Pose.Version {
		return
	}
	c.Run(len(m.moving), &m.moving)
	m.fitted, m.version, m.bounds = true, m.Pose.Version, geom.EmptyBox()
	for i, sh := range m.shapes {
		instance := &m.Pose.Instances[i]
		if instance.Deformed {
			sh.fit()
		}
		m.bounds = m.bounds.Union(sh.bounds.Transformed(sh.placed(instance.World)))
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
