package rasterizer

import "example.com/termrast/internal/kernel"

// Depth steps are the part of the post-process that outlines a step between parallel faces. kernel.DepthSteps says how one is found.

// softSteps reports whether steps go through the 3×3 blur. That antialiases them, but would smear a picture of few pixels.
func (pp *postProcess) softSteps() bool { return pp.sets > 1 && pp.frame.grid.size.Y > 300 }

// addSteps shades the steps that a row's pixels from left to right make with those before and above them.
func (pp *postProcess) addSteps(shade []float32, left, right, y int) {
	f, at := pp.frame, pp.index(left, y)
	samples := float64(f.grid.samples)
	scale, perPixel := f.depthScale(samples), samples*kernel.Subpixels*float64(f.terms.Perspective)
	axes := [...]kernel.StepAxis{
		{DepthScale: scale, Lean: float32(float64(left-f.grid.size.X/2) * perPixel / f.focalX), LeanStep: float32(perPixel / f.focalX)},
		{DepthScale: scale, Lean: float32(float64(y-f.grid.size.Y/2) * perPixel / f.focalY)},
	}
	kernel.DepthSteps(shade, pp.depths, at, 1, pp.stride, &axes[0], right-left)
	kernel.DepthSteps(shade, pp.depths, at, pp.stride, 1, &axes[1], right-left)
}
