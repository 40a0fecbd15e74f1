// Package rules holds no code. Its tests enforce the repository's own rules:
// which package may import which, and what the safety kernel and the simulator
// may not touch. CONTRIBUTING.md lists them.
package rules
