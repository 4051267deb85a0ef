# Prints RcppML's version, and the seconds of one iteration with mask_zeros.
# Arguments: a Matrix Market file, the rank and the iterations.
suppressMessages(library(Matrix))
args <- commandArgs(trailingOnly = TRUE)
v <- as(readMM(gzfile(args[1])), "CsparseMatrix")
RcppML::setRcppMLthreads(1) # with more, mask_zeros in 0.3.7 corrupts memory
run <- function(iterations) {
  began <- Sys.time()
  model <- RcppML::nmf(v, as.integer(args[2]), tol = 0, maxit = iterations, verbose = FALSE, seed = 1, mask_zeros = TRUE)
  c(seconds = as.numeric(Sys.time() - began, units = "secs"), iterations = model$iter)
}
# The first call loads the library. Subtracting the second removes the set-up.
invisible(run(1))
extra <- run(1 + as.integer(args[3])) - run(1)
cat(as.character(packageVersion("RcppML")), extra[["seconds"]] / extra[["iterations"]], "\n")
