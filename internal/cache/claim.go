package cache

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Claim tells other processes that this one is computing the key's result, until release is called or the process ends.
// If another has it, Claim reports false or, if asked, waits. Where the file system has no locks, every claim succeeds.
func (k Key) Claim(ctx context.Context, wait bool) (release func(), ok bool) {
	name := k.name()
	if name == "" || os.MkdirAll(Dir(), 0o777) != nil {
		return func() {}, true
	}
	lock := flock.New(filepath.Join(Dir(), name+".lock"), flock.SetPermissions(0o666))
	ok, err := lock.TryLock()
	if !ok && err == nil && wait {
		ok, err = lock.TryLockContext(ctx, 200*time.Millisecond)
	}
	return func() {
		_ = os.Remove(lock.Path()) // whoever locks it next looks for the result first
		_ = lock.Close()
	}, ok || err != nil && ctx.Err() == nil
}
