// Package hubtest has only tests and benchmarks. They build the program, run
// "cookwala hub" or "rescue serve" as a process of its own, and judge it by
// what it says over HTTP.
package hubtest
