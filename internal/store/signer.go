package store

import "context"

// Signer returns the id of the key that every replica signs with, which is kid if there was none.
func (s *shared) Signer(ctx context.Context, kid string) (string, error) {
	for {
		if first, err := one(ctx, s.in(ctx), itself[string], `SELECT kid FROM signer`); first != nil || err != nil {
			return orZero(first, err)
		}
		if err := s.exec(ctx, `INSERT INTO signer (one, kid) VALUES (1, ?) ON CONFLICT DO NOTHING`, kid); err != nil {
			return "", err
		}
	}
}

// ReplaceSigner has every replica that starts from now on use another key.
func (s *shared) ReplaceSigner(ctx context.Context, kid string) error {
	return s.exec(ctx, `INSERT INTO signer (one, kid) VALUES (1, ?) ON CONFLICT (one) DO UPDATE SET kid = excluded.kid`, kid)
}

// Ping reports whether the data can be read.
func (s *shared) Ping(ctx context.Context) error {
	_, err := one(ctx, s.in(ctx), itself[string], `SELECT kid FROM signer`)
	return err
}
