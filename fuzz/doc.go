// Package fuzz holds the fuzz targets of the file readers. The script run, in
// this folder, runs them and those that stand beside the kernels.
package fuzz
