// Package kernel holds the inner loops of drawing and of preparing meshes, as Go and as assembly for AVX2, AVX-512 and NEON.
//
// A kernel is an unexported Go function, and is called through the exported one that "go generate"
// writes for it. That picks the widest code that the CPU has and that fits the arguments, or else the Go.
// So give each slice room for n rounded up to a multiple of [Widest], or the whole call is scalar.
// The tests run every kernel on random arguments, and hold each instruction set to the Go.
//
// # Lane kernels
//
// A function marked //kernel:lanes is compiled from its source. It has a parameter "n int" and one loop
// "for i := range n", whose iterations run at once, one in each lane of a vector. Statements before the
// loop compute what is the same for all. The compiler refuses, with the place and the reason, all but this:
//
//   - Types: float32, int32, uint32 and bool, and structs and arrays of them. An int is a constant, an
//     offset or an index. A uint8 or uint16 can be converted and compared, and serves as an index.
//   - Parameters: those basic types, pointers and slices. What they point to may hold further ones.
//   - Operators: all of Go's, but integer / and % only for a uint32 and a constant power of two.
//     float32 converts only to and from int32. Structs and arrays cannot be compared.
//   - Calls: this package's functions and methods, which are inlined; min and max of integers; len;
//     math.Float32bits and math.Float32frombits. lesser, greater, leastBytes, sqrt and floor are
//     instructions, and nextStage asks for a software pipeline.
//   - Statements: declarations, assignments, if and else, continue, and return from a called function.
//     Both sides of an if run, under masks. Inner loops with constant bounds are unrolled, and may break.
//     Others range over an int or a slice that is the same for all lanes, and may only continue.
//   - Reads: a[i] and a[i+offset]; whatever is the same for all lanes, such as a package's table; and
//     gathers, a[k] or a[k].Field, where k differs between lanes. An array of 16 words is the cheapest,
//     and next comes a[k&127].
//   - Writes: a[i] and a[i+offset] of 32-bit elements, and only at one index of each array.
//   - Compaction: "if keep { out[count] = x; count++ }", for an int that is declared before the loop.
//   - Reductions: "least = lesser(x, least)" for a variable that is declared before the loop and that
//     the loop does not otherwise read; likewise with greater, min, max, & and |.
//   - After the loop, a return of counts and reductions.
//
// Vector code differs from the Go in these ways:
//
//   - It works on whole vectors. Elements from n up to the next multiple of [Widest] get unspecified
//     values, as do those of a compacted array from its count on.
//   - An index that is read from memory or counts an inner loop, if it is out of range, gives
//     an unspecified value, where Go would panic.
//   - Two arguments may be the same array, but what is written must not overlap another at an offset.
//   - It fuses a product into a sum unless float32() rounds it first, as Go does on some CPUs.
//   - inverseSqrt11 and its like start from an estimate, unless the kernel is exact.
//   - A reduction over both 0 and −0 may give either.
//   - The variable vectorized is true in it.
//
// # Exact kernels
//
// Kernels that decide which triangle a sample shows give the same bits on every CPU. They are marked
// //kernel:lanes exact, and the compiler then refuses a product that could be fused. They must also
// convert to int32 only what fits, since CPUs differ on the rest. Colours may differ by a level or two.
//
// # Twins
//
// A function marked //kernel:twin has control flow or shuffles of its own. Its vector code is written
// by hand in gen/twins, once for all instruction sets, and twins_test.go makes valid arguments for it.
package kernel
