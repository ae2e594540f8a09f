package viewport

import (
	"context"
	"image/color"
	"sync/atomic"

	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh/printing"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// Measurement is the slow work of finding overhangs or thicknesses. Any goroutine may use it.
type Measurement struct {
	source fields.Source
	up     geom.Axis
	pose   *scene.Pose
	done   atomic.Pointer[measured]
}

// measured is a finer copy of the model, which has the values as a field.
type measured struct {
	model  *rasterizer.Model
	values *fields.Values
}

// Measurement returns the work that the colours wait for, or nil if there is none. Until it has run, the model has its own colours.
func (vp *Viewport) Measurement() *Measurement {
	vp.Source()
	if vp.coloring.measurement.result() != nil {
		return nil
	}
	return vp.coloring.measurement
}

func (m *Measurement) result() *measured {
	if m == nil {
		return nil
	}
	return m.done.Load()
}

// Run does the work, unless ctx ends first. A nil measurement has none.
func (m *Measurement) Run(ctx context.Context) error {
	if m == nil {
		return nil
	}
	measure := printing.Thickness
	if m.source.Is(fields.Overhang) {
		measure = func(ctx context.Context, pose *scene.Pose) (*scene.Scene, error) {
			return printing.Overhang(ctx, pose, m.up)
		}
	}
	s, err := measure(ctx, m.pose)
	if err != nil {
		return err
	}
	model := rasterizer.NewModel(s)
	follow(model.Pose, m.pose, func(int) color.NRGBA { return color.NRGBA{} })
	m.done.Store(&measured{model, m.source.Measure(model.Pose, m.up)})
	return nil
}
