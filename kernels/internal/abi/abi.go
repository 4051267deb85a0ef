// Package abi is the contract between package kernels, which checks arguments
// and cuts work into pieces, and the back ends, which compute the pieces.
//
// Every kernel takes a pointer to one struct. Its layout is the same for both
// element types, because scalars travel as float64, so assembly can use one set
// of offsets from go_asm.h. Strides count elements. A kernel may assume that
// every size is at least 1 and that the slices are long enough. It must touch
// no element outside the shapes given, and keep no pointer.
package abi

// Float is an element type.
type Float interface{ float32 | float64 }

// Table holds one back end. The portable code fills it, and each CPU level
// replaces the kernels that it has, together with their tile sizes.
type Table[T Float] struct {
	Lanes int // elements per vector

	Mul     func(*Product[T]) // C ∘= A·B, with A[i,k] at i*AStride + k*AStep
	MulRows int               // the largest M that Mul takes
	MulCols int               // the width of its tile, which paces Prefetch; 0 if that is ignored

	MulBT      func(*Product[T]) // C ∘= A·B', with A[i,k] at i*AStride + k
	MulBTRows  int               // the height of its tile
	MulBTBytes int               // if not 0, M may be higher, with this many bytes of A

	Triangle func(*Triangle[T])

	DotColumns func(*Product[T]) // C[j] ∘= Σ A[k,j]·B[k,j], with A[k,j] at k*AStride + j

	Transpose    func(*Transpose[T])
	TransposeMin int // the smallest Rows and Cols that Transpose takes

	SparseMul     func(*Sparse[T])
	SparseMulAT   func(*Sparse[T])
	SparseMulCols int // the largest Width that those two take

	SampledMul     func(*Sparse[T])
	SampledDivides bool // whether it takes the mode Divide

	Sweep     func(*Sweep[T])
	SweepCols int // whole tiles of it that are also whole cache lines

	SweepOne func(*SweepOne[T])

	// Element-wise kernels. Each does what the method of package kernels with
	// its name does, on the fields given.
	MulRatio        func(*Vectors[T]) // X, Num, Den, Eps
	MulAtLeast      func(*Vectors[T]) // X, Y, Floor
	Extrapolate     func(*Vectors[T]) // X, Y = prev, Factor = b
	MomentumStep    func(*Vectors[T]) // X, Y = prev, Num, Den, Floors, Floor = floorScale, Eps, Factor = b
	Axpy            func(*Vectors[T]) // X += Factor*Y
	Scale           func(*Vectors[T]) // X *= Factor
	Divide          func(*Vectors[T]) // X = Y/max(X, Floor)
	Sqrt            func(*Vectors[T]) // X = √X
	Pow             func(*Vectors[T]) // X = X^Factor, for 0 < |Factor| <= MaxPower
	Dot             func(*Vectors[T]) // X, Y; sets Sum
	SquaredDistance func(*Vectors[T]) // X, Y; sets Sum
	Summarize       func(*Vectors[T]) // X, Min = +Inf, Max = -Inf; sets Min, Max, Sum, SumSquares

	Convert func(*Conversion[T])

	LogDot    func(*Terms[T]) // V, Den = q; sets Sum
	BetaTerms func(*Terms[T])
}

// What a product P does to C. The first three are the values of kernels.Mode.
const (
	Store    = iota // C = P, whatever C held
	Add             // C += P
	Subtract        // C -= P
	Divide          // C = V/max(P, Floor); for Table.Mul and Table.SampledMul only
)

// Product is a strip of M rows and N columns of C, with inner dimension K.
type Product[T Float] struct {
	C, A, B, V                         []T
	CStride, AStride, BStride, VStride int
	AStep                              int
	M, N, K                            int
	Mode                               int
	Floor                              float64
	Prefetch                           Prefetch
}

// PrefetchSteps is the most steps of a tile from one prefetch to the next. The
// loops of AVX2 are unrolled by as many.
const PrefetchSteps = 8

// Prefetch is a hint, which a back end may ignore: rows of memory for Mul and MulBT
// to bring into the cache. Every PrefetchSteps steps they ask for Lines cache
// lines from Next on, until Next reaches End. They advance Next and RowEnd.
type Prefetch struct {
	Next, RowEnd, End uintptr
	RowBytes, Stride  int // in bytes
	Lines             int
}

// TriangleRows is the most rows of a [Triangle], and TriangleSums the length of its Sums.
const TriangleRows, TriangleSums = 5, 16

// Triangle asks for Sums[i(i+1)/2+j] = X[i,:]·X[j,:] for j <= i, where X is Rows x Cols.
// The rest of Sums may be overwritten.
type Triangle[T Float] struct {
	Sums, X            []T
	Stride, Rows, Cols int
}

// Transpose asks for Dst[j,i] = Src[i,j], where Src is Rows x Cols.
type Transpose[T Float] struct {
	Dst, Src             []T
	DstStride, SrcStride int
	Rows, Cols           int
}

// Sparse is len(Ptr)-1 sparse rows, of which row i holds the entries e from
// Ptr[i]-Ptr[0] up to Ptr[i+1]-Ptr[0]. Rows may be empty. X and Y are dense, of
// Width columns.
//
//	SparseMul:   X[i,:] ∘= Σ Values[e]·Y[Index[e],:], where Mode is Store, Add or Subtract
//	SparseMulAT: Y[Index[e],:] ∘= Values[e]·X[i,:], where Mode is Add or Subtract
//	SampledMul:  Values[e] = X[i,:]·Y[Index[e],:], or if Mode is Divide, V[e]/max(that, Floor)
//
// Values is as long as Index, and the last row ends there. The other offsets
// and the indices are unchecked: the kernel sets Failed and returns if an offset
// falls or passes len(Index), or if an index is not in [0, Cols).
type Sparse[T Float] struct {
	Ptr              []int
	Index            []int32
	Values, X, Y     []T
	V                []T // as long as Values, in every mode of SampledMul
	XStride, YStride int
	Cols, Width      int
	Mode             int
	Floor            float64
	Failed           bool
}

// GroupSize is the number of components that a sweep updates in one pass over X.
const GroupSize = 4

// The coefficients of a group lie at these offsets, in elements. Slot s of the
// group is component k = First+s, and unused slots hold zeros.
const (
	GroupL1      = 0                                 // [s]: l1[k]
	GroupInverse = GroupL1 + GroupSize               // [s]: 1/q[k,k]
	GroupWithin  = GroupInverse + GroupSize          // [t*GroupSize+s]: -q[k,First+t], for t < s
	GroupAcross  = GroupWithin + GroupSize*GroupSize // [l*GroupSize+s]: -q[k,l], but 0 if l is in slots 0 to s
)

// Group is the adjacent rows of X that one pass updates.
type Group struct{ First, Size int }

// Sweep asks for Sweeps rounds over Groups on the Rank x N matrix X. For each
// group, with its GroupAcross + Rank*GroupSize coefficients:
//
//	sum[s] = B[First+s,:] - L1[s] + Σ_l Across[l,s]·X[l,:]    for all slots s
//	then, for t in order:
//	X[First+t,:] = max(0, sum[t]·Inverse[t])
//	sum[s] += Within[t,s]·X[First+t,:]                        for s > t
type Sweep[T Float] struct {
	X, B, Coefficients []T
	Groups             []Group
	XStride, BStride   int
	Rank, N, Sweeps    int
}

// SweepOne asks for the steps First to End-1 of one sweep on one sample, of rank
// len(X). The kernel sets Moved.
type SweepOne[T Float] struct {
	X, G, Q    []T
	QStride    int
	First, End int
	Moved      float64
}

// Vectors holds the operands of an element-wise kernel, which takes len(X)
// elements of each slice that it uses.
type Vectors[T Float] struct {
	X, Y, Num, Den, Floors    []T
	Factor, Eps, Floor        float64
	Min, Max, Sum, SumSquares float64
}

// Conversion asks for Dst = Src·Scale, rounded to T.
type Conversion[T Float] struct {
	Dst   []T
	Src   []float64
	Scale float64
}

// MaxPower bounds the exponent of Pow and the Beta of BetaTerms in magnitude.
const MaxPower = 64

// Terms holds the Rows x Cols operands of a divergence. Weight may be nil. The
// kernel sets Sum.
type Terms[T Float] struct {
	Num, Den, V, Weight                         []T
	NumStride, DenStride, VStride, WeightStride int
	Rows, Cols                                  int
	Beta, Floor                                 float64
	Sum                                         float64
	Measure                                     bool
}
