/* Tests the C interface from C. .ci/steps/31-link builds and runs it. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "nmf.h"

#define CHECK(condition)                                          \
	if (!(condition)) {                                           \
		fprintf(stderr, "line %d: want %s\n", __LINE__, #condition); \
		exit(1);                                                  \
	}

/* One matrix of rank 2 in each layout. */
static double by_rows[] = {1, 0, 2, 2, 0, 4, 0, 3, 3, 1, 3, 5};
static double by_cols[] = {1, 2, 0, 1, 0, 0, 3, 3, 2, 4, 3, 5};
static double csr[] = {1, 2, 2, 4, 3, 3, 1, 3, 5}, csc[] = {1, 2, 1, 3, 3, 2, 4, 3, 5};
static int64_t row_offsets[] = {0, 2, 4, 6, 9}, col_offsets[] = {0, 3, 5, 9};
static int32_t cols[] = {0, 2, 0, 2, 1, 2, 0, 1, 2}, rows[] = {0, 1, 3, 2, 3, 0, 1, 2, 3};
static const nmf_matrix forms[] = {
	{4, 3, by_rows, NMF_ROW_MAJOR, NMF_FLOAT64, 0, NULL, NULL},
	{4, 3, by_cols, NMF_COL_MAJOR, NMF_FLOAT64, 0, NULL, NULL},
	{4, 3, csr, NMF_CSR, NMF_FLOAT64, 9, row_offsets, cols},
	{4, 3, csc, NMF_CSC, NMF_FLOAT64, 9, col_offsets, rows},
};

static nmf_matrix dense(int m, int n, int layout, int type) {
	return (nmf_matrix){.rows = m, .cols = n, .values = calloc(m * n, 8), .layout = layout, .type = type};
}

static double at(const nmf_matrix *a, int i, int j) {
	int64_t e = a->layout == NMF_ROW_MAJOR ? i * a->cols + j : j * a->rows + i;
	return a->type == NMF_FLOAT32 ? ((float *)a->values)[e] : ((double *)a->values)[e];
}

static int reproduces(const nmf_matrix *w, const nmf_matrix *h) {
	for (int i = 0; i < 4; i++)
		for (int j = 0; j < 3; j++)
			if (!(fabs(at(w, i, 0) * at(h, 0, j) + at(w, i, 1) * at(h, 1, j) - at(forms, i, j)) < 0.02))
				return 0;
	return 1;
}

/* The bits of the case choose the layout and precision of V and of the results. */
static void *solve_case(void *number) {
	int bits = (int)(intptr_t)number, layout = bits >> 3 & 1, type = bits >> 4 & 1;
	nmf_matrix v = forms[bits & 3], w = dense(4, 2, layout, type), h[3];
	float single[12];
	if (bits & 4) {
		for (int e = 0; e < (v.stored ? v.stored : 12); e++)
			single[e] = ((double *)v.values)[e];
		v.values = single, v.type = NMF_FLOAT32;
	}
	for (int i = 0; i < 3; i++)
		h[i] = dense(2, 3, layout, type);
	nmf_report report;
	CHECK(nmf_fit(&v, &w, &h[0], NULL, &report) == NMF_OK && report.converged && reproduces(&w, &h[0]));
	CHECK(nmf_transform(&v, &w, &h[1], NULL, NULL) == NMF_OK && reproduces(&w, &h[1]));
	CHECK(nmf_nnls(&w, &v, &h[2], NULL, &report) == NMF_OK && report.converged && reproduces(&w, &h[2]));
	return NULL;
}

static void test_all_forms_at_once(void) {
	pthread_t threads[32];
	for (intptr_t i = 0; i < 32; i++)
		CHECK(pthread_create(&threads[i], NULL, solve_case, (void *)i) == 0);
	for (int i = 0; i < 32; i++)
		pthread_join(threads[i], NULL);
}

static void refuse(const nmf_matrix *v, nmf_options options, int code, const char *words) {
	nmf_matrix w = dense(4, 2, 0, 0), h = dense(2, 3, 0, 0);
	nmf_report report;
	if (nmf_fit(v, &w, &h, &options, &report) != code || !strstr(report.message, words)) {
		fprintf(stderr, "got \"%s\", want code %d and \"%s\"\n", report.message, code, words);
		exit(1);
	}
}

static void test_errors(void) {
	nmf_options none = {0};
	nmf_matrix v = dense(4, 3, 0, 0);
	((double *)v.values)[5] = -1;
	refuse(&v, none, NMF_ERROR_ENTRY, "V[1,2] is -1");
	refuse(NULL, none, NMF_ERROR_SHAPE, "V is NULL");
	v.cols = 2, refuse(&v, none, NMF_ERROR_SHAPE, "H is 2 x 3, want 2 x 2");
	v.rows = INT64_MAX, refuse(&v, none, NMF_ERROR_RANGE, "too large");
	v.type = 64, refuse(&v, none, NMF_ERROR_SHAPE, "type 64");
	v = forms[2], v.stored = 8, refuse(&v, none, NMF_ERROR_SHAPE, "V: ");
	v = forms[2], v.indices = rows, refuse(&v, none, NMF_ERROR_SHAPE, "V: ");
	refuse(forms, (nmf_options){.solver = "fast"}, NMF_ERROR_OPTION, "fast");
	refuse(forms, (nmf_options){.w0 = forms}, NMF_ERROR_SHAPE, "starting W");
	nmf_matrix x = dense(3, 3, 0, 0);
	CHECK(nmf_nnls(forms, forms, &x, &(nmf_options){.l1_h = 1}, NULL) == NMF_ERROR_OPTION);
}

static void *cancel_soon(void *flag) {
	usleep(200000);
	__atomic_store_n((int32_t *)flag, 1, __ATOMIC_RELAXED);
	return NULL;
}

static void test_cancel(void) {
	int32_t flag = 0;
	nmf_matrix v = dense(60, 50, 0, 0), w = dense(60, 5, 0, 0), h = dense(5, 50, 0, 0);
	for (int e = 0; e < 60 * 50; e++)
		((double *)v.values)[e] = rand() % 100;
	nmf_options endless = {.tol = -1, .max_iter = INT64_MAX, .cancel = &flag};
	nmf_report report;
	pthread_t thread;
	CHECK(pthread_create(&thread, NULL, cancel_soon, &flag) == 0);
	CHECK(nmf_fit(&v, &w, &h, &endless, &report) == NMF_ERROR_CANCELLED && !report.converged);
	CHECK(report.iterations == 0 || at(&h, 0, 0) + at(&h, 1, 0) + at(&h, 2, 0) > 0);
	pthread_join(thread, NULL);
}

static void test_online(void) {
	nmf_matrix w = dense(4, 2, 0, 0), h = dense(2, 3, 0, 0);
	nmf_online online;
	CHECK(nmf_online_new(&online, 2, 0, NULL, NULL) == NMF_OK);
	for (int i = 0; i < 200; i++)
		CHECK(nmf_online_update(online, &forms[i % 4], &w, &h, NULL, NULL) == NMF_OK);
	CHECK(reproduces(&w, &h));
	CHECK(nmf_online_load(online, "{", 1, NULL) == NMF_ERROR_OPTION);
	CHECK(nmf_online_free(online) == NMF_OK);
	CHECK(nmf_online_update(online, forms, &w, &h, NULL, NULL) == NMF_ERROR_OPTION);
}

static void test_fork(void) {
	int status;
	if (fork() == 0) {
		refuse(forms, (nmf_options){0}, NMF_ERROR_FORKED, "forked");
		_exit(0);
	}
	CHECK(wait(&status) > 0 && status == 0);
}

int main(void) {
	CHECK(nmf_abi_version() == NMF_ABI_VERSION);
	test_all_forms_at_once();
	test_errors();
	test_cancel();
	test_online();
	test_fork();
	puts("ok");
	return 0;
}
