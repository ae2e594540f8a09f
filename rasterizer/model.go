package rasterizer

import (
	"slices"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/rasterizer/internal/kernel"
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
	boxes         []geom.Box
	passes        pass
	deformed      []*clusteredMesh
	refit         refitJob
	built, fitted bool
	version       uint64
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
	m := &Model{Pose: pose, rest: rest, meshes: slices.Clone(rest), boxes: make([]geom.Box, len(rest))}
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
		m.boxes[i] = mesh.boundsIn(source.World)
		if source.Hidden {
			continue
		}
		one := contents{bounds: m.boxes[i], hasLit: kind == scene.Triangles && !mesh.material.unlit}
		if !mesh.hasSplats() { // which take no eye-dome lighting
			one.primitives[kind] = mesh.source.Count()
		}
		m.add(&one)
	}
	m.fitBVH()
	m.fitted, m.version = true, m.Pose.Version
	return true
}

// fitBVH refits the hierarchy over the instances. It builds it the first time, and again
// if there are many and they have moved so far that its nodes are several times as large.
func (m *Model) fitBVH() {
	const many, worse = 1024, 4
	if m.bounds.Empty() {
		m.passes = 0
		return
	}
	// The boxes are kept near 1 in size, and near their origin, so that float32 holds them.
	origin, size := geom.Vec3{}, max(m.bounds.Size().Len(), 1e-300)
	if center := m.bounds.Center(); center.Len() > size {
		origin = center
	}
	m.toWorld = geom.Translation(origin).Mul(scaling(size))
	local := func(p geom.Vec3) geom.Vec3 { return p.Sub(origin).Scale(1 / size) }
	refit := func() {
		m.passes = m.bvh.refit(m.bvh.root, func(i int) volume {
			source, box := &m.Pose.Instances[i], m.boxes[i]
			if source.Hidden || box.Empty() || !box.Size().Finite() {
				return volume{box: geom.EmptyBox()}
			}
			return volume{box: geom.Box{Min: local(box.Min), Max: local(box.Max)}, passes: m.meshes[i].passesOf(source)}
		}).passes
	}
	if m.built {
		refit()
		if len(m.boxes) <= many || m.spread() <= worse*m.builtSpread {
			return
		}
	}
	centers := make([]geom.Vec3f, len(m.boxes))
	for i, box := range m.boxes {
		if center := local(box.Center()).Narrow(); center.Finite() {
			centers[i] = center
		}
	}
	m.bvh, m.built = newBVH(centers), true
	if m.bvh.root < 0 {
		// A lone instance needs a box too, to tell which tiles it is in.
		m.bvh = bvh{nodes: []bvhNode{{children: [kernel.MaxBoxes]int32{m.bvh.root}, count: 1}}}
	}
	refit()
	m.builtSpread = m.spread()
}

// spread returns how far apart the instances of the BVH's nodes lie, in the world. Hidden ones count too.
func (m *Model) spread() (sum float64) {
	for i := range m.bvh.nodes {
		if a, b := m.bvh.nodes[i].children[0], m.bvh.nodes[i].children[1]; a < 0 && b < 0 {
			sum += unionIfFinite(unionIfFinite(geom.EmptyBox(), m.boxes[^a]), m.boxes[^b]).Size().Len()
		}
	}
	return sum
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
		g.group.refit(g.source.Positions, geom.Vec3f{}, false)
		if g.group.splats != nil {
			g.group.encloseSplats(g.source.Mesh)
		}
	}
}
