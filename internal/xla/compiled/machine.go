package compiled

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// describeMachine returns what compiled code depends on besides the program: the plugin, the CPU and XLA's flags.
func describeMachine(plugin string) (string, error) {
	info, err := os.Stat(plugin)
	if err != nil {
		return "", err
	}
	cpuinfo, err := os.Open("/proc/cpuinfo")
	if err != nil {
		return "", err
	}
	defer func() { _ = cpuinfo.Close() }()
	cpu, err := describeCPU(cpuinfo)
	return fmt.Sprintln(plugin, info.Size(), info.ModTime().UnixNano(), cpu, os.Getenv("XLA_FLAGS")), err
}

// describeCPU keeps the model and the features of the first processor that Linux lists, on x86-64 or arm64.
func describeCPU(cpuinfo io.Reader) (string, error) {
	wanted := []string{"vendor_id", "cpu family", "model", "flags", "CPU implementer", "CPU part", "Features"}
	var kept []string
	for lines := bufio.NewScanner(cpuinfo); lines.Scan() && lines.Text() != ""; {
		if name, _, _ := strings.Cut(lines.Text(), ":"); slices.Contains(wanted, strings.TrimSpace(name)) {
			kept = append(kept, lines.Text())
		}
	}
	if kept == nil {
		return "", errors.New("the CPU's features are unknown")
	}
	return strings.Join(kept, "\n"), nil
}
