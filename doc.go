// Package nmf approximates a non-negative m×n matrix V by the product WH of two
// non-negative factors, W (m×r) and H (r×n). Each column of V is a sample: W
// holds the parts, and H says how much of each part a sample contains.
//
// [Fit] takes any gonum matrix, and reads gonum's dense matrices and those of
// package [github.com/nmf/nmf/matrix] in place. By default it
// minimizes ½‖V − WH‖². It seeks a local minimum, so the answer depends on the
// start. Reaching the iteration limit is not an error; [Report] tells why a run
// ended.
//
// A [Model] codes new samples ([Model.Transform], or a [Coder] for one at a
// time), rebuilds V ([Model.Reconstruct], [Model.Predict]) and can be stored
// ([Model.Save], [Load]). [Options] selects other losses, penalties, weights and
// structured models. [Online] fits columns that arrive in batches,
// [FitSeparable] picks the parts among the columns of V, and [FitBilinear] and
// [FitProjective] fit a set of matrices.
//
// The same input, options and back end give the same bits on any number of
// threads. Back ends add in different orders, so they differ by rounding.
package nmf
