//go:build cgo

/* The entry points. They are C so that a forked child is turned away before it
 * enters the Go runtime, whose threads it lacks and would wait for without end. */
#include <string.h>
#include <unistd.h>

#include "_cgo_export.h"

static pid_t loader;

__attribute__((constructor)) static void note_loader(void) { loader = getpid(); }

static int refuse_child(nmf_report *report) {
	if (report) {
		memset(report, 0, sizeof *report);
		strcpy(report->message, "nmf: this process was forked after the library was loaded, and cannot use it");
	}
	return NMF_ERROR_FORKED;
}

#define ENTER(report, call) (getpid() == loader ? (call) : refuse_child(report))

/* cgo cannot declare const parameters, hence the casts. */
typedef nmf_matrix *matrix;

int nmf_abi_version(void) { return NMF_ABI_VERSION; }

int nmf_fit(const nmf_matrix *v, const nmf_matrix *w, const nmf_matrix *h, const nmf_options *options, nmf_report *report) {
	return ENTER(report, nmfGoFit((matrix)v, (matrix)w, (matrix)h, (nmf_options *)options, report));
}

int nmf_transform(const nmf_matrix *v, const nmf_matrix *w, const nmf_matrix *h, const nmf_options *options, nmf_report *report) {
	return ENTER(report, nmfGoTransform((matrix)v, (matrix)w, (matrix)h, (nmf_options *)options, report));
}

int nmf_nnls(const nmf_matrix *a, const nmf_matrix *b, const nmf_matrix *x, const nmf_options *options, nmf_report *report) {
	return ENTER(report, nmfGoNNLS((matrix)a, (matrix)b, (matrix)x, (nmf_options *)options, report));
}

int nmf_online_new(nmf_online *online, int64_t rank, double half_life, const nmf_options *options, nmf_report *report) {
	return ENTER(report, nmfGoOnlineNew(online, rank, half_life, (nmf_options *)options, report));
}

int nmf_online_update(nmf_online online, const nmf_matrix *batch, const nmf_matrix *w, const nmf_matrix *h,
                      const volatile int32_t *cancel, nmf_report *report) {
	return ENTER(report, nmfGoOnlineUpdate(online, (matrix)batch, (matrix)w, (matrix)h, (int32_t *)cancel, report));
}

int nmf_online_save(nmf_online online, char *state, int64_t *size, nmf_report *report) {
	return ENTER(report, nmfGoOnlineSave(online, state, size, report));
}

int nmf_online_load(nmf_online online, const char *state, int64_t size, nmf_report *report) {
	return ENTER(report, nmfGoOnlineLoad(online, (char *)state, size, report));
}

int nmf_online_free(nmf_online online) { return ENTER(NULL, nmfGoOnlineFree(online)); }
