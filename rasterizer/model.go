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

	meshes    []*clusteredMesh // for each of Pose.Instances
	materials int
	// mostlyPoints calls for eye-dome lighting, and hasLit says whether anything can take ambient occlusion.
	mostlyPoints, hasLit bool

	following sync.Mutex
	deformed  []*clusteredMesh
	refit     refitJob
	fitted    bool
	version   uint64 // of the Pose that bounds and the moving groups show
	bounds    geom.Box
}

// NewModel prepares a valid scene, which must not change afterwards.
func NewModel(s *scene.Scene) *Model {
	m := &Model{Pose: scene.NewPose(s)}
	var (
		cache    materialCache
		distinct []*clusteredMesh
		counts   [scene.Points + 1]int
		byMesh   = map[*scene.Mesh]*clusteredMesh{}
	)
	for i := range m.Pose.Instances {
		mesh := m.Pose.Instances[i].Mesh
		if byMesh[mesh] == nil {
			cm := &clusteredMesh{source: mesh, material: cache.materialOf(mesh), creases: sync.OnceValue(func() []uint8 { return mesh.Creases(creaseDegrees) })}
			byMesh[mesh], distinct = cm, append(distinct, cm)
			m.hasLit = m.hasLit || mesh.Kind == scene.Triangles && !cm.material.unlit
		}
		m.meshes = append(m.meshes, byMesh[mesh])
		counts[mesh.Kind] += mesh.Count()
	}
	m.mostlyPoints = counts[scene.Points] > counts[scene.Triangles]
	parallel.Each(len(cache.textures)+len(distinct), func(i int) {
		if i < len(cache.textures) {
			cache.textures[i].build()
		} else {
			distinct[i-len(cache.textures)].build()
		}
	})
	m.materials = len(cache.materials)
	m.addDeformedMeshes()
	return m
}

// addDeformedMeshes gives deformed instances shapes of their own. Copies of a node share their vertices, and so a shape.
func (m *Model) addDeformedMeshes() {
	type key struct {
		rest      *clusteredMesh
		positions *geom.Vec3f
	}
	made := map[key]*clusteredMesh{}
	for i := range m.Pose.Instances {
		source := &m.Pose.Instances[i]
		if !source.Deformed || len(source.Positions) == 0 {
			continue
		}
		k := key{m.meshes[i], &source.Positions[0]}
		if made[k] == nil {
			made[k] = k.rest.deformableCopy()
			m.deformed = append(m.deformed, made[k])
			for g := range made[k].groups {
				m.refit = append(m.refit, deformedGroup{source, &made[k].groups[g]})
			}
		}
		m.meshes[i] = made[k]
	}
}

// update brings the bounds and the deformed shapes up to the Pose.
func (m *Model) update(c *parallel.Pool) {
	m.following.Lock()
	defer m.following.Unlock()
	if m.fitted && m.version == m.Pose.Version {
		return
	}
	c.Run(len(m.refit), &m.refit)
	for _, cm := range m.deformed {
		cm.refit()
	}
	m.fitted, m.version, m.bounds = true, m.Pose.Version, geom.EmptyBox()
	for i, cm := range m.meshes {
		m.bounds = unionIfFinite(m.bounds, cm.bounds.Transformed(cm.toWorld(m.Pose.Instances[i].World)))
	}
}

type deformedGroup struct {
	source *scene.Instance
	group  *group
}

// refitJob copies deformed vertices into their groups.
type refitJob []deformedGroup

func (j *refitJob) Do(_, part int) {
	(*j)[part].group.refit((*j)[part].source.Positions, geom.Vec3f{})
}
