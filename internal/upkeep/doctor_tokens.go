package upkeep

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/store"
)

func (x *exam) tokens(ctx context.Context, view *store.View) error {
	const check = "tokens"
	tokens, err := view.Tokens(ctx)
	switch live := countLive(tokens, x.now); {
	case err != nil:
		return err
	case len(tokens) == 0:
		x.pass(check, "none has been made")
	case live == 0:
		x.find(check, Warning, "run 'cookwala token create --role operator' on this folder",
			"the folder has tokens but none is live, so a hub will not start on it without --token")
	default:
		x.pass(check, "live tokens: %d of %d", live, len(tokens))
	}
	return nil
}

func countLive(tokens []access.Token, now time.Time) (n int) {
	for _, t := range tokens {
		if t.Live(now) {
			n++
		}
	}
	return n
}
