package kernel

// groundOcclusion is one pass of the ground's shadow, for the first n texels. It blurs
// the shade so far with a 3×3 tent, and then adds what stands lower than reach.
//
//kernel:lanes
func groundOcclusion(out, heights []float32, in *Neighbours, reach, weight float32, n int) {
	for i := range n {
		sides := in.Sides[0][i] + in.Sides[1][i] + in.Sides[2][i] + in.Sides[3][i]
		corners := in.Corners[0][i] + in.Corners[1][i] + in.Corners[2][i] + in.Corners[3][i]
		shade := 0.25*in.Middle[i] + 0.125*sides + 0.0625*corners
		out[i] = mix(shade, 1, weight*saturate(1.5-heights[i]/reach))
	}
}

// packQuads puts each of the first n shades in a word with those to its right and below, so that one read serves a bilinear filter.
//
//kernel:lanes
func packQuads(quads []uint32, shades, right, below, belowRight []float32, n int) {
	for i := range n {
		quads[i] = level(shades[i]) | level(right[i])<<8 | level(below[i])<<16 | level(belowRight[i])<<24
	}
}

// GroundRow is a row of pixels that shows the ground.
type GroundRow struct {
	// Pixel i sees the point (X/Z, Y/Z) of First + i×Step, if Z is positive. The ground's map spans from −1 to 1.
	First, Step Vec
	// Half is half of the map's columns and rows, and Stride its width.
	HalfX, HalfY float32
	Stride       int32
	// Edge + i×EdgeStep runs from −1 to 1 across the picture. The ground fades out at Rate towards
	// the sides. Vignette is below 1 where it fades towards the top or the bottom.
	Edge, EdgeStep, Rate, Vignette float32
	// Floor is the sRGB colour of the lit ground, from 0 to 1. FloorAlpha is its opacity and Strength that of the shadow.
	Floor                Vec
	FloorAlpha, Strength float32
	Background           uint32
	Cutout               bool
}

// groundUnder puts the ground, and then the background, under the first n pixels.
//
//kernel:lanes
func groundUnder(pixels, quads []uint32, row *GroundRow, n int) {
	for i := range n {
		at := row.First.add(row.Step.scale(float32(i)))
		q := 1 / greater(at.Z, 1e-20)
		u, v := lesser(greater(at.X*q, -1), 1), lesser(greater(at.Y*q, -1), 1)
		x, y := (u+1)*(row.HalfX-0.5), (v+1)*(row.HalfY-0.5)
		quad, right, down := quads[int32(y)*row.Stride+int32(x)], x-floor(x), y-floor(y)
		shade := mix(mix(fraction(quad), fraction(quad>>8), right), mix(fraction(quad>>16), fraction(quad>>24), right), down)

		fade := smoothstep(row.Rate*(1-abs(row.Edge+float32(i)*row.EdgeStep))) * smoothstep(row.Vignette)
		if !(at.Z > 0) {
			fade = 0
		}
		// A wall hides more of the sky than its footprint does, so the fringe is deepened.
		shade *= (2 - shade) * row.Strength * fade * smoothstep(8-8*greater(abs(u), abs(v)))
		pool := fade * smoothstep(1.6-1.6*(u*u+v*v))
		if row.Cutout {
			pool = floor(pool + 0.5)
			shade *= pool
		}
		lit := row.FloorAlpha * pool * (1 - shade)
		ground := level(row.Floor.X*lit) | level(row.Floor.Y*lit)<<8 | level(row.Floor.Z*lit)<<16 | level(lit+shade)<<24
		pixels[i] = over(pixels[i], over(ground, row.Background))
	}
}

// over puts one premultiplied word over another.
func over(front, back uint32) uint32 {
	rest := 255 - front>>24
	redBlue, greenAlpha := back&evenBytes*rest+0x00800080, back>>8&evenBytes*rest+0x00800080
	return front + ((redBlue+redBlue>>8&evenBytes)>>8&evenBytes | (greenAlpha+greenAlpha>>8&evenBytes)&^evenBytes)
}

// smoothstep goes smoothly from 0 to 1 as x does.
func smoothstep(x float32) float32 {
	x = saturate(x)
	return x * x * (3 - 2*x)
}
