package scene

import (
	"context"
	"errors"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh/solid"
	"example.com/termrast/internal/parallel"
)

// Inspect measures the pose. The meshes of one node make one object, in which vertices at one
// position count as one, unless Mesh.VertexIDs says otherwise. Objects that touch stay apart,
// unless they are open and close each other, as when a CAD program gives each face a node.
func (p *Pose) Inspect() Report {
	r, _ := p.InspectContext(context.Background()) // its only error is the context's
	return r
}

// InspectContext is [Pose.Inspect], but returns the context's error as soon as it ends.
func (p *Pose) InspectContext(ctx context.Context) (Report, error) {
	return detached(ctx, p, func(p *Pose) (Report, error) { return p.inspect(ctx, true) })
}

// Measure is [Pose.InspectContext] without Report.Faults, which can outweigh the model.
func (p *Pose) Measure(ctx context.Context) (Report, error) {
	return detached(ctx, p, func(p *Pose) (Report, error) { return p.inspect(ctx, false) })
}

// Faults returns Report.Faults alone, which spares the time that volumes take where shells overlap.
func (p *Pose) Faults(ctx context.Context) ([]Fault, error) {
	return detached(ctx, p, func(p *Pose) ([]Fault, error) {
		model, err := solid.Inspect(ctx, p.objects())
		if err != nil {
			return nil, err
		}
		return faultsOf(model), ctx.Err()
	})
}

// Interior tells where lines pass through a pose's material: the space that Measures.Volume measures.
type Interior = solid.Interior

// Interior returns the pose's material as it stands now, or nil if the triangles enclose none.
// It serves until ctx ends.
func (p *Pose) Interior(ctx context.Context) (*Interior, error) {
	return detached(ctx, p, func(p *Pose) (*Interior, error) {
		model, err := solid.Inspect(ctx, p.objects())
		if err != nil {
			return nil, err
		}
		return model.Interior()
	})
}

// detached returns what work gives for the pose, or the context's error as soon as it ends.
// Work sees that only between its stages, so it gets a clone and may finish its stage unwatched.
func detached[T any](ctx context.Context, p *Pose, work func(*Pose) (T, error)) (result T, err error) {
	if ctx.Done() == nil {
		return work(p)
	}
	var got T
	var failure error
	clone := p.Clone()
	if err := parallel.Until(ctx, func() { got, failure = work(clone) }); err != nil {
		return result, err
	}
	return got, failure
}

func (p *Pose) inspect(ctx context.Context, listFaults bool) (Report, error) {
	model, err := solid.Inspect(ctx, p.objects())
	if err != nil {
		return Report{}, err
	}
	whole, tallies, err := model.Measure(len(p.nodes))
	if err != nil && !errors.Is(err, solid.ErrTooComplex) {
		return Report{}, err
	}
	r := Report{Measures: Measures{Bounds: geom.EmptyBox()}, Parts: make([]Part, len(p.nodes)), Incomplete: err}
	parallel.Spans(len(r.Parts), len(r.Parts)/64+1, func(from, to int) {
		for n := from; n < to && ctx.Err() == nil; n++ {
			r.Parts[n] = p.part(n, &tallies[n])
		}
	})
	r.Parts = slices.DeleteFunc(r.Parts, func(part Part) bool { return part.Triangles+part.Lines+part.Points == 0 && !part.Faulty() })
	for i := range r.Parts {
		part := &r.Parts[i]
		r.Triangles, r.Lines, r.Points = r.Triangles+part.Triangles, r.Lines+part.Lines, r.Points+part.Points
		r.Bounds = r.Bounds.Union(part.Bounds)
	}
	r.set(&whole, whole.Counts[solid.Shell] > 0)
	if slices.ContainsFunc(r.Parts, func(part Part) bool { return !allInRange(p.nodes[part.Node].instances) }) {
		r.Volume, r.Watertight, r.Incomplete = nil, false, errors.New("the pose moves some parts past the range of numbers")
	}
	if listFaults {
		r.Faults = faultsOf(model)
	}
	return r, ctx.Err()
}

func faultsOf(model *solid.Model) (faults []Fault) {
	faults = slices.Grow(faults, model.Faults())
	model.EachFault(func(kind solid.Kind, node int, from, to geom.Vec3) {
		faults = append(faults, Fault{FaultKind(kind), node, from, to})
	})
	return faults
}

func (p *Pose) part(n int, tally *solid.Tally) Part {
	part := Part{n, Measures{Bounds: p.bounds(p.nodes[n].instances, func(in *Instance) bool { return in.Hidden })}}
	for i := range p.nodes[n].instances {
		if in := &p.nodes[n].instances[i]; !in.Hidden {
			*[...]*int{Triangles: &part.Triangles, Lines: &part.Lines, Points: &part.Points}[in.Mesh.Kind] += in.Mesh.Count()
		}
	}
	part.set(tally, p.Scene.Nodes[n].Role == Solid && part.Triangles > tally.Counts[solid.DegenerateFace])
	return part
}

func (m *Measures) set(t *solid.Tally, hasFaces bool) {
	m.Area, m.Shells, m.InsideOutShells = t.Area, t.Counts[solid.Shell], t.Counts[solid.InsideOutShell]
	m.OpenEdges, m.NonManifoldEdges = t.Counts[solid.OpenEdge], t.Counts[solid.NonManifoldEdge]
	m.FlippedFaces, m.DegenerateFaces = t.Counts[solid.FlippedFace], t.Counts[solid.DegenerateFace]
	m.Watertight = hasFaces && m.OpenEdges+m.NonManifoldEdges+m.FlippedFaces == 0
	if t.Volume != nil {
		m.Volume, m.Estimated = new(t.Volume.Value), t.Volume.Estimated
	}
}
