// Package page draws a campaign's report as one self-contained HTML page.
package page

import (
	"errors"
	"io"

	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// Write writes the page.
func Write(io.Writer, *campaign.Report) error { return errors.ErrUnsupported }
