//go:build linux || darwin || freebsd

package upkeep

import "syscall"

// freeSpace returns how many bytes an ordinary user can still write in dir.
func freeSpace(dir string) (int64, error) {
	var disk syscall.Statfs_t
	err := syscall.Statfs(dir, &disk)
	return int64(disk.Bavail) * int64(disk.Bsize), err //nolint:unconvert // the types differ by platform
}
