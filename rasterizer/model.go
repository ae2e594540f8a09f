package rasterizer

import (
	"slices"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// Model is a scene made ready to draw. Several renderers may draw it at once
// while its Pose stays as it is.
type Model struct {
	// Pose is what Draw shows. Its methods animate the model, and move, hide and recolour its nodes.
	// That costs no rebuild. To draw another Pose, call [Model.WithPose].
	Pose *scene.Pose

	// rest and meshes have an entry for each of Pose.Instances. They differ where it is deformed.
	rest, meshes []*clusteredMesh
	lazy         [analyses]lazyJob

	// The rest follows the Pose.
	updating sync.Mutex
	contents
	deformed []*clusteredMesh
	refit    refitJob
	fitted   bool
	version  uint64
}

// contents sums up the instances that are not hidden.
type contents struct {
	bounds geom.Box
	// primitives counts those of each scene.Kind.
	primitives [scene.Points + 1]int
	instances  int
	// mostlyPoints calls for eye-dome lighting, and hasLit says whether anything can take ambient occlusion.
	mostlyPoints, hasLit bool
}

func (c *contents) add(more *contents) {
	c.bounds = unionIfFinite(c.bounds, more.bounds)
	for kind, count := range more.primitives {
		c.primitives[kind] += count
	}
	c.instances += more.instances
	c.mostlyPoints = c.primitives[scene.Points] > c.primitives[scene.Triangles]
	c.hasLit = c.hasLit || more.hasLit
}

// NewModel prepares a valid scene, which must not change afterwards.
func NewModel(s *scene.Scene) *Model {
	var (
		pose     = scene.NewPose(s)
		rest     = make([]*clusteredMesh, len(pose.Instances))
		cache    materialCache
		distinct []*clusteredMesh
		byMesh   = map[*scene.Mesh]*clusteredMesh{}
	)
	for i := range pose.Instances {
		mesh := pose.Instances[i].Mesh
		if byMesh[mesh] == nil {
			byMesh[mesh] = &clusteredMesh{source: mesh, material: cache.materialOf(mesh), edges: new(meshEdges)}
			distinct = append(distinct, byMesh[mesh])
		}
		rest[i] = byMesh[mesh]
	}
	parallel.Each(len(cache.textures)+len(distinct), func(i int) {
		if i < len(cache.textures) {
			cache.textures[i].build()
		} else {
			distinct[i-len(cache.textures)].build()
		}
	})
	return newModel(pose, rest)
}

// WithPose returns a model that shows another pose of the same scene, such as m.Pose.Clone(), and
// shares the prepared meshes and textures of m. The two may be posed and drawn at the same time.
func (m *Model) WithPose(pose *scene.Pose) *Model {
	if pose.Scene != m.Pose.Scene {
		panic("rasterizer: the pose is of another scene than the model")
	}
	return newModel(pose, m.rest)
}

func newModel(pose *scene.Pose, rest []*clusteredMesh) *Model {
	m := &Model{Pose: pose, rest: rest, meshes: slices.Clone(rest)}
	m.addDeformedMeshes()
	return m
}

// addDeformedMeshes gives deformed instances meshes of their own. Copies of a node share their vertices, and so a mesh.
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
				m.refit.groups = append(m.refit.groups, deformedGroup{source, &made[k].groups[g]})
			}
		}
		m.meshes[i] = made[k]
	}
}

// update brings the bounds and the deformed meshes up to the Pose. It returns false if the frame is interrupted first.
func (m *Model) update(pool *parallel.Pool, f *frame) bool {
	m.updating.Lock()
	defer m.updating.Unlock()
	if m.fitted && m.version == m.Pose.Version {
		return true
	}
	m.refit.frame = f
	pool.Run(len(m.refit.groups), &m.refit)
	m.refit.frame = nil
	if f.stopped.Load() {
		return false
	}
	for _, mesh := range m.deformed {
		mesh.refit()
	}
	m.contents = contents{bounds: geom.EmptyBox()}
	for i, mesh := range m.meshes {
		source, kind := &m.Pose.Instances[i], mesh.source.Kind
		if source.Hidden {
			continue
		}
		one := contents{bounds: mesh.bounds.Transformed(mesh.toWorld(source.World)), instances: 1}
		one.primitives[kind], one.hasLit = mesh.source.Count(), kind == scene.Triangles && !mesh.material.unlit
		m.add(&one)
	}
	m.fitted, m.version = true, m.Pose.Version
	return true
}

type deformedGroup struct {
	source *scene.Instance
	group  *group
}

// refitJob copies deformed vertices into their groups.
type refitJob struct {
	groups []deformedGroup
	frame  *frame
}

func (j *refitJob) Do(_, part int) {
	g := j.groups[part]
	if !g.source.Hidden && !j.frame.interrupted() {
		g.group.refit(g.source.Positions, geom.Vec3f{})
	}
}
