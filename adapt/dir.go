package adapt

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// CheckWritable tests that the folder of the adaptation state can be written,
// or else created. It leaves nothing behind.
func CheckWritable(dir string) error {
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir {
		return CheckWritable(filepath.Dir(dir))
	}
	probe, err := os.MkdirTemp(dir, ".probe-")
	if err != nil {
		return err
	}
	return os.Remove(probe)
}
