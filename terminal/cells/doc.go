// Package cells turns pixels into terminal glyphs, and glyphs into bytes.
//
// A [Grid] is one screenful: draw a picture into it, write text over that, and
// hand it to an [Encoder], which sends only what changed since the last one, or
// to [AppendInline], which prints it like any other text.
package cells
