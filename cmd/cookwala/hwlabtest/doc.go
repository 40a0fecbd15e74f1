// Package hwlabtest cooks on a bench whose servers are separate processes of the
// built program, and breaks it in the middle.
package hwlabtest
