package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A stamp says which release this is.
type stamp struct {
	version, commit string
	// time is that of every packed file.
	time time.Time
}

var versionForm = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[0-9A-Za-z.]+)?(\+[0-9A-Za-z.]+)?$`)

// readStamp does without git, or a repository, if it is given the version.
func readStamp(version string) (stamp, error) {
	s := stamp{version: version, commit: git("rev-parse", "HEAD"), time: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)} // the earliest that zip has
	if seconds, err := strconv.ParseInt(git("log", "-1", "--format=%ct"), 10, 64); err == nil {
		s.time = time.Unix(seconds, 0).UTC()
	}
	if version == "" && s.commit == "" {
		return s, fmt.Errorf("git cannot tell the version here; give it with -version")
	} else if version == "" {
		s.version = describe(git("describe", "--tags", "--abbrev=0", "--match", "v[0-9]*"), git("tag", "--points-at", "HEAD"), git("status", "--porcelain") != "", s)
	}
	if !versionForm.MatchString(s.version) {
		return s, fmt.Errorf("%q is not a version such as v1.0.0 or v1.1.0-rc.1; give one with -version", s.version)
	}
	return s, nil
}

// describe gives the latest tag's name only to exactly what was tagged.
func describe(latest, tagsHere string, dirty bool, s stamp) string {
	if latest == "" {
		latest = "v0.0.0"
	} else if !dirty && strings.Contains("\n"+tagsHere+"\n", "\n"+latest+"\n") {
		return latest
	}
	version := fmt.Sprintf("%s+%s.%.12s", latest, s.time.Format("20060102150405"), s.commit)
	if dirty {
		version += ".dirty"
	}
	return version
}

// git returns "" if it fails.
func git(args ...string) string {
	if _, err := os.Stat(".git"); err != nil { // or it would speak of a repository above us
		return ""
	}
	out, err := exec.Command("git", args...).Output() //nolint:gosec,noctx // our own arguments; Ctrl-C reaches it
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

func (s stamp) number() string { return strings.TrimPrefix(s.version, "v") }
