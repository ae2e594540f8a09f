package kernel

// Weights lists the samples of a batch that show a triangle, with the barycentric weights of its second and third corner.
type Weights struct {
	Sample, ID    Words
	Second, Third Row
}

// listWeights lists those of the first n samples, and returns how many they are. weights holds them over w, and q holds 1/w.
//
//kernel:lanes
func listWeights(out *Weights, b *Blocks, weights *[2]Row, q *Row, n int) int {
	count := 0
	for i := range n {
		if w := 1 / q[i]; b.ID[i] != 0 {
			out.Sample[count], out.ID[count], out.Second[count], out.Third[count] = uint32(i), b.ID[i], weights[0][i]*w, weights[1][i]*w
			count++
		}
	}
	return count
}

// dropNegative sets to 0 each red, green and blue of the first n samples that is negative or NaN.
//
//kernel:lanes
func dropNegative(c *Colors, n int) {
	for i := range n {
		for k := range 3 {
			c[k][i] = greater(c[k][i], 0)
		}
	}
}
