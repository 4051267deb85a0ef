/* Non-negative matrix factorization, V ~ WH. V is m x n with a sample in each
 * column, W is m x r and H is r x n.
 *
 * The caller owns all memory. Input is read in place and never written, and no
 * pointer is kept after a call. Any number of threads may call at once.
 *
 * Build: go build -buildmode=c-shared -o libnmf.so ./capi
 */
#ifndef NMF_H
#define NMF_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes whenever a declaration here does. Compare it with nmf_abi_version(). */
#define NMF_ABI_VERSION 1

/* What a call returns. */
enum {
	NMF_OK = 0,
	NMF_ERROR_ENTRY = 1,     /* an entry is negative, infinite or NaN */
	NMF_ERROR_SHAPE = 2,     /* a matrix is malformed or has the wrong size */
	NMF_ERROR_OPTION = 3,    /* an option, or a combination, is not supported */
	NMF_ERROR_RANGE = 4,     /* too large for memory, or for the precision */
	NMF_ERROR_CANCELLED = 5, /* nmf_options.cancel was set */
	NMF_ERROR_FORKED = 6,    /* called in a child of fork(), where the library cannot run */
	NMF_ERROR_INTERNAL = 7   /* a fault in the library */
};

enum { NMF_ROW_MAJOR = 0, NMF_COL_MAJOR = 1, NMF_CSR = 2, NMF_CSC = 3 };
enum { NMF_FLOAT64 = 0, NMF_FLOAT32 = 1 };

/* A view of the caller's matrix. Results must be dense, in either order and precision. */
typedef struct nmf_matrix {
	int64_t rows, cols;
	void *values;   /* rows * cols of them if dense, else `stored` */
	int32_t layout; /* NMF_ROW_MAJOR, ... */
	int32_t type;   /* NMF_FLOAT64 or NMF_FLOAT32 */

	/* Sparse only. Row (CSR) or column (CSC) i has the entries from offsets[i] to
	 * offsets[i+1] - 1. Indices start at 0. If they do not rise along each row or
	 * column, the matrix is copied and repeats are summed. */
	int64_t stored;
	const int64_t *offsets;
	const int32_t *indices;
} nmf_matrix;

/* Zero or NULL in any field gives its default, and so does NULL for the whole. */
typedef struct nmf_options {
	const char *loss;    /* "frobenius", "kl", "is", or beta as a number */
	const char *solver;  /* "auto", "mu", "hals", "pg", "cg", "qn", "as", "bpp" */
	const char *init;    /* "auto", "random", "nndsvd", "nndsvda", "nndsvdar", "svd-abs", "spa" */
	const char *missing; /* "none", "nan", or "absent" for what a sparse V does not store */

	const nmf_matrix *w0, *h0;             /* starting factors; they may also be the results */
	const nmf_matrix *frozen_w, *frozen_h; /* the first components' known values; NaN is free */
	const nmf_matrix *weights;             /* of each entry's loss, m x n */

	/* With a complete, unweighted V these add to the loss
	 * n (l1_w sum(W) + l2_w sum(W^2)/2) + m (l1_h sum(H) + l2_h sum(H^2)/2). */
	double l1_w, l2_w, l1_h, l2_h;

	double tol; /* the least relative gain over five iterations; -1 never stops early */
	int64_t max_iter;
	uint64_t seed;
	int32_t restarts;
	int32_t threads;   /* 0 is all cores */
	int32_t precision; /* 32 or 64 to compute with; 0 follows V */

	/* The call ends soon after any thread stores a non-zero value here. */
	const volatile int32_t *cancel;
} nmf_options;

/* How a call went. Pass NULL if only the code matters. */
typedef struct nmf_report {
	double loss;      /* of the returned factors */
	double objective; /* the loss and the penalties */
	double relative_error;
	int64_t iterations;
	int32_t converged; /* 0 if max_iter or a cancellation ended the call */
	char message[512]; /* UTF-8: the error, or after NMF_OK any warnings */
} nmf_report;

int nmf_abi_version(void);

/* Fits v into w and h. The rank is w->cols. A cancelled fit leaves its best factors
 * there if report->iterations > 0; other errors write neither. */
int nmf_fit(const nmf_matrix *v, const nmf_matrix *w, const nmf_matrix *h, const nmf_options *options, nmf_report *report);

/* Fits new samples v to the given w, into h. Pass the loss and penalties of the fit. */
int nmf_transform(const nmf_matrix *v, const nmf_matrix *w, const nmf_matrix *h, const nmf_options *options, nmf_report *report);

/* Finds the x >= 0 that minimizes |ax - b|. Both a and b may have negative entries.
 * It takes only solver ("bpp", "as", "pg", "cg", "qn"), tol, max_iter, threads,
 * precision and cancel, and reports only converged and message. */
int nmf_nnls(const nmf_matrix *a, const nmf_matrix *b, const nmf_matrix *x, const nmf_options *options, nmf_report *report);

/* A fit of samples that arrive in batches: the one thing that the library holds
 * memory for. Calls on the same one take turns. */
typedef uintptr_t nmf_online;

/* half_life, if positive, is the number of samples after which an earlier one counts
 * half. max_iter is the iterations on each batch. Of the matrices only w0 is taken. */
int nmf_online_new(nmf_online *online, int64_t rank, double half_life, const nmf_options *options, nmf_report *report);

/* Learns from a batch, and writes the present w and the batch's h. cancel may be NULL.
 * After an error the batch has not been learned. */
int nmf_online_update(nmf_online online, const nmf_matrix *batch, const nmf_matrix *w, const nmf_matrix *h,
                      const volatile int32_t *cancel, nmf_report *report);

/* Sets *size to the bytes of what has been learned, and copies them to state if the
 * *size that was passed in is at least that. */
int nmf_online_save(nmf_online online, char *state, int64_t *size, nmf_report *report);

/* Goes on from a saved state, in a fit that was made with the same arguments. */
int nmf_online_load(nmf_online online, const char *state, int64_t size, nmf_report *report);

int nmf_online_free(nmf_online online);

#ifdef __cplusplus
}
#endif

#endif
