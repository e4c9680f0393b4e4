package pukit

import (
	"cmp"
	"context"

	"github.com/pukit-go/pukit/internal/fit"
)

// An Option changes how a call runs, whatever the learner.
type Option func(*options)

type options struct{ fit.Options }

// Seed fixes every random draw. Without it the seed is 0, so a call always gives the same result.
func Seed(seed int) Option { return func(o *options) { o.Seed = seed } }

// Context makes the call stop, with the context's error, when the context is done.
func Context(ctx context.Context) Option { return func(o *options) { o.Context = ctx } }

// Quiet shows no progress bar and no live curve.
func Quiet() Option { return func(o *options) { o.Quiet = true } }

// NoCache computes the result afresh and does not store it. PUKIT_CACHE=off in the environment does so for every call.
func NoCache() Option { return func(o *options) { o.NoCache = true } }

func collect(all []Option) fit.Options {
	var o options
	for _, option := range all {
		if option != nil {
			option(&o)
		}
	}
	o.Context = cmp.Or(o.Context, context.Background())
	return o.Options
}
