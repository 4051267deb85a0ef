// Package agreement holds only tests, which compare our results with
// scikit-learn's and with held-out ratings. The former need NMF_PEERS (see
// bench/peers) and the latter NMF_DATA.
package agreement
