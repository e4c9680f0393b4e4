package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/pukit-go/pukit/internal/install/python"
	"github.com/pukit-go/pukit/pukit"
)

var (
	//go:embed peer.py
	peerScript string
	//go:embed requirements.txt
	requirements string
)

// peers runs peer.py in a virtual environment of its own, which it makes on first use.
type peers struct {
	venv      string
	installed bool
	process   *exec.Cmd
	requests  io.WriteCloser
	answers   *json.Decoder
}

func (p *peers) command(arguments ...string) (*exec.Cmd, error) {
	ctx, interpreter := context.Background(), python.InVenv(p.venv)
	if !p.installed {
		if _, err := os.Stat(filepath.Join(p.venv, "bin", "pip")); err != nil {
			if _, err := python.NewVenv(ctx, p.venv); err != nil {
				return nil, err
			}
		}
		if err := python.PipInstall(ctx, interpreter, strings.Fields(requirements)...); err != nil {
			return nil, err
		}
		p.installed = true
	}
	cmd := exec.CommandContext(ctx, interpreter, append([]string{"-I", "-c", peerScript}, arguments...)...)
	// Idle threads would spin, and be counted as the peers' CPU time.
	cmd.Env, cmd.Stderr = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"), os.Stderr
	return cmd, nil
}

// bundled returns a table that comes with a Python package.
func (p *peers) bundled(name string) (table pukit.Table, err error) {
	cmd, err := p.command(name)
	if err != nil {
		return table, err
	}
	output, err := cmd.Output()
	if err != nil {
		return table, fmt.Errorf("loading the table %s in Python: %w", name, err)
	}
	return table, json.Unmarshal(output, &table)
}

func (p *peers) start() error {
	cmd, err := p.command()
	if err != nil {
		return err
	}
	requests, errIn := cmd.StdinPipe()
	answers, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut); err != nil {
		return err
	}
	p.process, p.requests, p.answers = cmd, requests, json.NewDecoder(answers)
	return cmd.Start()
}

// solve sends the peers a problem without its true classes.
func (p *peers) solve(c problem) (answers []answer, err error) {
	if p.process == nil {
		if err := p.start(); err != nil {
			return nil, err
		}
	}
	request := map[string]any{
		"Rows": rowsOf(c.train), "Labels": c.train.Labels(), "Test": rowsOf(c.test),
		"Prior": c.prior, "OneSample": c.train.Sampling() == pukit.OneSample, "Seed": c.seed,
	}
	if err := json.NewEncoder(p.requests).Encode(request); err != nil {
		return nil, fmt.Errorf("writing to the peers: %w", err)
	}
	if err := p.answers.Decode(&answers); err != nil {
		return nil, fmt.Errorf("reading from the peers: %w", err)
	}
	return answers, nil
}

func (p *peers) close() error {
	if p.process == nil {
		return nil
	}
	return errors.Join(p.requests.Close(), p.process.Wait())
}
