package home

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestDirIsPrivate(t *testing.T) {
	for _, dir := range []string{t.TempDir(), filepath.Join(t.TempDir(), "new", "with space")} {
		t.Setenv(Variable, dir)
		got, err := Dir()
		if err != nil || got != dir {
			t.Fatalf("Dir() = %q, %v; want %q", got, err, dir)
		}
		if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("%s: %v, %v; want mode 700", dir, info, err)
		}
	}
}

func TestDirRefusesASharedFolder(t *testing.T) {
	dir := t.TempDir()
	if err := os.Chmod(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv(Variable, dir)
	if _, err := Dir(); err == nil || !strings.Contains(err.Error(), Variable) {
		t.Errorf("error = %v, want advice to set %s", err, Variable)
	}
}

func TestInstallFillsOnce(t *testing.T) {
	t.Setenv(Variable, t.TempDir())
	var fills atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			dir, err := Install(t.Context(), "tool/1", func(staging string) error {
				fills.Add(1)
				time.Sleep(50 * time.Millisecond)
				return os.WriteFile(filepath.Join(staging, "file"), nil, 0o600)
			})
			if err == nil {
				_, err = os.Stat(filepath.Join(dir, "file"))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if fills.Load() != 1 {
		t.Errorf("filled %d times", fills.Load())
	}
}

func TestInstallAfterAKilledInstaller(t *testing.T) {
	if os.Getenv("HANGING_INSTALLER") != "" {
		_, _ = Install(t.Context(), "tool", func(staging string) error {
			fmt.Println(staging)
			time.Sleep(time.Minute)
			return nil
		})
		return
	}
	t.Setenv(Variable, t.TempDir())
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "HANGING_INSTALLER=1")
	stdout, err := child.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	abandoned, _, err := bufio.NewReader(stdout).ReadLine()
	if err != nil {
		t.Fatal(err)
	}

	succeed := func(string) error { return nil }
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := Install(ctx, "tool", succeed); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("while another process installs: %v, want to wait", err)
	}
	_ = child.Process.Kill()
	_ = child.Wait()

	failure := errors.New("no room")
	if _, err := Install(t.Context(), "tool", func(string) error { return failure }); !errors.Is(err, failure) {
		t.Errorf("error = %v, want fill's", err)
	}
	if _, ok := Installed("tool"); ok {
		t.Error("a killed and a failed installation count as done")
	}
	if _, err := Install(t.Context(), "tool", succeed); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(string(abandoned)); err == nil {
		t.Errorf("%s was left behind", abandoned)
	}
}
