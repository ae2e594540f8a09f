package sixel

import (
	"runtime"
	"sync/atomic"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/palette"
	"example.com/termrast/internal/parallel"
)

// bands shares the bands of a view among the CPUs.
type bands struct {
	view     view
	painters []painter
	texts    [][]byte
	taken    atomic.Int32
}

// code returns the text of each band. It is valid until the next call.
func (b *bands) code(v view, colors *palette.Palette) [][]byte {
	const pixelsForAWorker, mostWorkers = 100_000, 8
	workers := min(1+v.part.Dx()*v.part.Dy()/pixelsForAWorker, runtime.GOMAXPROCS(0), mostWorkers)
	count := (v.part.Dy() + bandHeight - 1) / bandHeight
	b.view, b.painters, b.texts = v, grow.Reuse(b.painters, workers), grow.Reuse(b.texts, count)
	b.taken.Store(0)
	if workers == 1 {
		b.work(0, colors)
	} else {
		// A parallel.Pool would spin, which costs dearly while the terminal keeps another CPU busy.
		parallel.Each(workers, func(worker int) { b.work(worker, colors) })
	}
	return b.texts
}

func (b *bands) work(worker int, colors *palette.Palette) {
	p := &b.painters[worker]
	p.begin(&b.view, colors)
	for i := int(b.taken.Add(1)) - 1; i < len(b.texts); i = int(b.taken.Add(1)) - 1 {
		b.texts[i] = p.appendBand(b.texts[i][:0], b.view.part.Min.Y+i*bandHeight)
	}
}
