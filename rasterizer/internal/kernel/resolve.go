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

// copyRows copies a rectangle of at least Widest columns and one row, which must lie within both slices.
//
//kernel:twin exact
func copyRows(to, from []uint32, toStride, fromStride, width, height int) {
	for y := range height {
		copy(to[y*toStride:][:width], from[y*fromStride:])
	}
}
