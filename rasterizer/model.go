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
	// bvh is over the instances, in coordinates that toWorld places. builtSpread is its spread when it was built.
	bvh         bvh
	toWorld     geom.Matrix
	builtSpread float64
	// boxes holds each instance's in the world, and passes is what all of them may need.
	boxes    []geom.Box
	passes   pass
	deformed []*clusteredMesh
	jobs     updateJobs
	fitted   bool
	version  uint64
}

// contents sums up the instances that are not hidden.
type contents struct {
	bounds geom.Box
	// primitives counts those of each scene.Kind.
	primitives [scene.Points + 1]int
	// mostlyPoints calls for eye-dome lighting, and hasLit says whether anything can take ambient occlusion.
	mostlyPoints, hasLit bool
}

func (c *contents) add(more *contents) {
	c.bounds = unionIfFinite(c.bounds, more.bounds)
	for kind, count := range more.primitives {
		c.primitives[kind] += count
	}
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
	// Builders serve one model, so that its meshes share no slab with another's and keep none of those alive.
	builders := sync.Pool{New: func() any { return new(clusterBuilder) }}
	parallel.Each(len(cache.textures)+len(distinct), func(i int) {
		if i < len(cache.textures) {
			cache.textures[i].build()
		} else {
			distinct[i-len(cache.textures)].build(&builders)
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
	m := &Model{Pose: pose, rest: rest, meshes: slices.Clone(rest), boxes: make([]geom.Box, len(rest))}
	m.jobs.model, m.jobs.sums = m, make([]contents, ceilDiv(len(rest), instancesAtOnce))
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
				m.jobs.groups = append(m.jobs.groups, deformedGroup{source, &made[k].groups[g]})
			}
		}
		m.meshes[i] = made[k]
	}
}
