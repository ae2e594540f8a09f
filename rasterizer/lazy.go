package rasterizer

import (
	"sync"
	"time"

	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// draftTriangles is the most triangles that a draft waits to have analysed. They take some tens of milliseconds.
const draftTriangles = 100_000

// analysis is something worked out from a mesh's edges, which only some frames need.
type analysis uint8

const (
	wireAnalysis analysis = iota
	creaseAnalysis
	analyses
)

// meshEdges holds what the analyses find. Deformed copies of a mesh share it, as they do its clusters.
type meshEdges struct {
	once    [analyses]sync.Once
	creases []uint8
	meshWires
}

// lazyJob runs an analysis on a model's meshes. It runs once, in the
// background, so that a frame can give up on it without losing the work done so far.
type lazyJob struct {
	started   sync.Once
	triangles int
	done      chan struct{}
	// failure is what the analysis panicked with. A frame raises it, as its caller may have a terminal to restore.
	failure any
}

// await starts an analysis of the frame's models where nothing has, and reports whether it is done.
// It waits for that, unless the frame is interrupted or is a draft of a large model.
func (f *frame) await(a analysis) bool {
	for _, m := range f.models {
		m.lazy[a].started.Do(func() { m.lazy[a].start(a, m.rest) })
	}
	for _, m := range f.models {
		job := &m.lazy[a]
		for !job.finished() {
			if f.interrupted() || f.opt.Draft && job.triangles > draftTriangles {
				return false
			}
			select {
			case <-job.done:
			case <-time.After(2 * time.Millisecond):
			}
		}
	}
	return true
}

func (j *lazyJob) start(a analysis, meshes []*clusteredMesh) {
	var distinct []*clusteredMesh
	seen := map[*clusteredMesh]bool{}
	for _, m := range meshes {
		if m.source.Kind == scene.Triangles && !seen[m] {
			seen[m] = true
			distinct = append(distinct, m)
			j.triangles += m.source.Count()
		}
	}
	j.done = make(chan struct{})
	go func() {
		defer close(j.done)
		defer func() { j.failure = recover() }()
		parallel.Each(len(distinct), func(i int) {
			m := distinct[i]
			m.edges.once[a].Do([...]func(){wireAnalysis: m.rankEdges, creaseAnalysis: m.findCreases}[a])
		})
	}()
}

func (j *lazyJob) finished() bool {
	select {
	case <-j.done:
		if j.failure != nil {
			panic(j.failure)
		}
		return true
	default:
		return false
	}
}
