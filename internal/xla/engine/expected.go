package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gomlx/gomlx/backends"

	"github.com/pukit-go/pukit/internal/xla/plugin"
)

// ownFlags is read before pukit sets its own.
var ownFlags = os.Getenv("XLA_FLAGS")

// Expected describes what decides the backend, without loading one. Results are cached under it.
func Expected() string {
	flags := strings.TrimSpace(strings.TrimPrefix(ownFlags, Tuning)) // another pukit may have put its own in front
	if asked := os.Getenv(backends.ConfigEnvVar); asked != "" && asked != "xla" {
		return asked + " " + flags
	}
	_, pinned := plugin.Installed()
	return fmt.Sprint("pinned:", pinned, " cuda:", hasCUDAPlugin(), " ", flags)
}

// hasCUDAPlugin looks where GoMLX's installer puts it. Asking GoMLX would load every plugin.
func hasCUDAPlugin() bool {
	dirs := append(filepath.SplitList(os.Getenv("PJRT_PLUGIN_LIBRARY_PATH")), "/usr/local/lib/go-xla")
	if home, err := os.UserHomeDir(); err == nil {
		dirs = append(dirs, filepath.Join(home, ".local", "lib", "go-xla"))
	}
	for _, dir := range dirs {
		for _, pattern := range []string{"*cuda*plugin*", "*/*cuda*plugin*"} {
			if found, _ := filepath.Glob(filepath.Join(dir, pattern)); len(found) > 0 {
				return true
			}
		}
	}
	return false
}
