/* Factorizes a small matrix, then codes a new sample. From the repository's root:
 *
 *   go build -buildmode=c-shared -o out/libnmf.so ./capi
 *   cc -Icapi capi/example/main.c -Lout -lnmf -o out/example
 *   LD_LIBRARY_PATH=out out/example
 */
#include <stdio.h>

#include "nmf.h"

int main(void) {
	double values[3][4] = {{1, 0, 2, 1}, {2, 0, 4, 2}, {0, 3, 3, 6}};
	double parts[3][2], amounts[2][4];
	nmf_matrix v = {.rows = 3, .cols = 4, .values = values};
	nmf_matrix w = {.rows = 3, .cols = 2, .values = parts};
	nmf_matrix h = {.rows = 2, .cols = 4, .values = amounts};
	nmf_options options = {.loss = "frobenius", .max_iter = 500};
	nmf_report report;

	if (nmf_fit(&v, &w, &h, &options, &report) != NMF_OK) {
		fprintf(stderr, "%s\n", report.message);
		return 1;
	}
	printf("relative error %.3f\n", report.relative_error);

	double sample[3] = {3, 6, 1}, code[2];
	nmf_matrix new_v = {.rows = 3, .cols = 1, .values = sample};
	nmf_matrix new_h = {.rows = 2, .cols = 1, .values = code};
	if (nmf_transform(&new_v, &w, &new_h, &options, &report) != NMF_OK) {
		fprintf(stderr, "%s\n", report.message);
		return 1;
	}
	printf("the new sample holds %.2f and %.2f of the parts\n", code[0], code[1]);
	return 0;
}
