package kernel

const evenBytes = 0x00ff00ff

// startSums replaces the first n words of two rows with their sums, 16 bits to a channel.
//
//kernel:lanes
func startSums(redBlue, greenAlpha []uint32, n int) {
	for i := range n {
		a, b := redBlue[i], greenAlpha[i]
		redBlue[i], greenAlpha[i] = a&evenBytes+b&evenBytes, a>>8&evenBytes+b>>8&evenBytes
	}
}

// addToSums adds the first n words of another row to the sums.
//
//kernel:lanes
func addToSums(redBlue, greenAlpha, row []uint32, n int) {
	for i := range n {
		redBlue[i] += row[i] & evenBytes
		greenAlpha[i] += row[i] >> 8 & evenBytes
	}
}

// means sets each of the first n words to the mean of a square of samples, from the sums of the side columns that begin there.
// side is at most 8, and scale is 2²³ over the number of samples, rounded.
//
//kernel:lanes
func means(out, redBlue, greenAlpha []uint32, side int32, scale uint32, n int) {
	for i := range n {
		var rb, ga uint32
		for k := range 8 {
			if int32(k) < side {
				rb, ga = rb+redBlue[i+k], ga+greenAlpha[i+k]
			}
		}
		out[i] = mean(rb&0xffff, scale) | mean(ga&0xffff, scale)<<8 | mean(rb>>16, scale)<<16 | mean(ga>>16, scale)<<24
	}
}

func mean(sum, scale uint32) uint32 { return (sum*scale + 1<<22) >> 23 }

// copyRows copies a rectangle of at least Widest columns and one row, which must lie within both slices.
//
//kernel:twin exact
func copyRows(to, from []uint32, toStride, fromStride, width, height int) {
	for y := range height {
		copy(to[y*toStride:][:width], from[y*fromStride:])
	}
}
