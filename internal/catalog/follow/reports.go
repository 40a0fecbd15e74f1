package follow

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/peer"
)

// SendReports empties a catalog's queue, as far as the catalog lets it. They go
// to the catalog itself, never to a mirror.
func (s *Service) SendReports(ctx context.Context, url string) (err error) {
	to, err := s.dial(url)
	if err != nil || s.Leaving == nil {
		return err
	}
	var turnedDown error
	for {
		// One at a time, so that none leaves after the consent is withdrawn.
		report, err := s.Store.NextReport(ctx, url)
		if err != nil || report == nil {
			return errors.Join(turnedDown, err)
		}
		if err := s.Leaving(ctx, url, report.JSON); err != nil {
			return err
		}
		_, err = fetch(ctx, to, peer.Request{Path: layout.IncidentsPath, Body: report.JSON, Key: report.Key, Limit: 64 << 10})
		// Any other refusal is about the catalog, which may yet mend its ways.
		if hasStatus(err, http.StatusBadRequest) || hasStatus(err, http.StatusRequestEntityTooLarge) || hasStatus(err, http.StatusUnprocessableEntity) {
			turnedDown = fmt.Errorf("a report was turned down, and is not sent again: %w", err)
		} else if err != nil {
			return err
		}
		if err := s.Store.DropReport(ctx, url, report.Hash); err != nil {
			return err
		}
	}
}
