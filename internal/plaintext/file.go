package plaintext

import (
	"fmt"
	"io"
	"os"
)

// ReadFile returns the text of a small file, such as a secret or a certificate,
// however an editor or a shell has saved it.
func ReadFile(path string, limitKiB int) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, int64(limitKiB)<<10+1))
	if err != nil {
		return "", err
	}
	if len(data) > limitKiB<<10 {
		return "", fmt.Errorf("%s is over the limit of %d KiB; check that it is the right file", path, limitKiB)
	}
	text, _ := Decode(data, "")
	return text, nil
}
