package rasterizer

// Before a frame, a model follows its Pose if that has changed: deformed vertices are copied into their
// clusters, and both levels of the BVH are refitted. An interrupted update is done again by the next frame.

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

const instancesAtOnce = 2048

// updateJobs is the state of an update, for each of its parallel steps.
type updateJobs struct {
	model  *Model
	frame  *frame
	groups []deformedGroup
	// sums has an entry for each run of instancesAtOnce, and volumes one for each child of the BVH's root.
	sums    []contents
	volumes [kernel.MaxBoxes]volume
	// origin and scale take the world to the BVH's coordinates.
	origin geom.Vec3
	scale  float64
}

type deformedGroup struct {
	source *scene.Instance
	group  *group
}

type (
	deformJob updateJobs
	boundJob  updateJobs
	refitJob  updateJobs
)

// update brings the model up to its Pose. It returns false if the frame is interrupted first.
func (m *Model) update(pool *parallel.Pool, f *frame) bool {
	m.updating.Lock()
	defer m.updating.Unlock()
	if m.fitted && m.version == m.Pose.Version {
		return true
	}
	j := &m.jobs
	j.frame = f
	defer func() { j.frame = nil }()
	pool.Run(len(j.groups), (*deformJob)(j))
	for _, mesh := range m.deformed {
		mesh.refit()
	}
	pool.Run(len(j.sums), (*boundJob)(j))
	m.contents, m.passes = contents{bounds: geom.EmptyBox()}, 0
	for i := range j.sums {
		m.add(&j.sums[i])
	}
	if !f.stopped.Load() && !m.bounds.Empty() {
		m.fitBVH(pool)
	}
	m.fitted, m.version = !f.stopped.Load(), m.Pose.Version
	return m.fitted
}

// Do copies deformed vertices into a group.
func (j *deformJob) Do(_, part int) {
	g := j.groups[part]
	if g.source.Hidden || j.frame.interrupted() {
		return
	}
	g.group.refit(g.source.Positions, geom.Vec3f{}, false)
	if g.group.splats != nil {
		g.group.encloseSplats(g.source.Mesh)
	}
}

// Do bounds and sums up a run of instances.
func (j *boundJob) Do(_, part int) {
	if part > 0 && j.frame.interrupted() {
		return
	}
	m, sum := j.model, contents{bounds: geom.EmptyBox()}
	for i := part * instancesAtOnce; i < min((part+1)*instancesAtOnce, len(m.meshes)); i++ {
		source, mesh := &m.Pose.Instances[i], m.meshes[i]
		m.boxes[i] = mesh.boundsIn(source.World)
		if source.Hidden {
			continue
		}
		sum.bounds = unionIfFinite(sum.bounds, m.boxes[i])
		sum.hasLit = sum.hasLit || mesh.source.Kind == scene.Triangles && !mesh.material.unlit
		if !mesh.hasSplats() { // which take no eye-dome lighting
			sum.primitives[mesh.source.Kind] += mesh.source.Count()
		}
	}
	j.sums[part] = sum
}

// Do refits what lies below one child of the root.
func (j *refitJob) Do(_, part int) {
	m, stopped := j.model, false
	j.volumes[part] = m.bvh.refit(m.bvh.nodes[m.bvh.root].children[part], func(i int) volume {
		stopped = stopped || i%instancesAtOnce == instancesAtOnce-1 && j.frame.interrupted()
		source, box := &m.Pose.Instances[i], &m.boxes[i]
		if stopped || source.Hidden || !box.Size().Finite() {
			return volume{box: geom.EmptyBox()}
		}
		local := geom.Box{Min: box.Min.Sub(j.origin).Scale(j.scale), Max: box.Max.Sub(j.origin).Scale(j.scale)}
		return volume{box: local, passes: m.meshes[i].passesOf(source)}
	})
}

// fitBVH refits the hierarchy over the instances. It builds it the first time, and again
// if there are many and they have moved so far that its nodes are several times as large.
func (m *Model) fitBVH(pool *parallel.Pool) {
	const many, worse = 1024, 4
	// The boxes are kept near 1 in size, and near their origin, so that float32 holds them.
	j, size := &m.jobs, max(m.bounds.Size().Len(), 1e-300)
	j.origin, j.scale = geom.Vec3{}, 1/size
	if center := m.bounds.Center(); center.Len() > size {
		j.origin = center
	}
	m.toWorld = geom.Translation(j.origin).Mul(scaling(size))
	if m.bvh.nodes == nil || len(m.boxes) > many && m.spread() > worse*m.builtSpread {
		m.buildBVH()
	}
	root := &m.bvh.nodes[m.bvh.root]
	pool.Run(root.count, (*refitJob)(j))
	m.passes = root.fit(func(i int) volume { return j.volumes[i] }).passes
}

func (m *Model) buildBVH() {
	centers := make([]geom.Vec3f, len(m.boxes))
	for i, box := range m.boxes {
		if center := box.Center().Sub(m.jobs.origin).Scale(m.jobs.scale).Narrow(); center.Finite() {
			centers[i] = center
		}
	}
	m.bvh = newBVH(centers)
	if m.bvh.root < 0 {
		// A lone instance needs a box too, to tell which tiles it is in.
		m.bvh = bvh{nodes: []bvhNode{{children: [kernel.MaxBoxes]int32{m.bvh.root}, count: 1}}}
	}
	m.builtSpread = m.spread()
}

// spread returns how far apart the instances of the BVH's nodes lie, in the world. Hidden ones count too.
func (m *Model) spread() (sum float64) {
	for i := range m.bvh.nodes {
		node := &m.bvh.nodes[i]
		if a, b := node.children[0], node.children[node.count-1]; a < 0 && b < 0 {
			if size := m.boxes[^a].Union(m.boxes[^b]).Size().Len(); size < math.MaxFloat64 {
				sum += size
			}
		}
	}
	return sum
}
