package wire

import (
	"errors"
	"fmt"
	"net/http"

	"git-dst/isolate/provider"
)

var (
	// errIncomplete marks a reply that was empty, cut off or interrupted.
	errIncomplete = errors.New("the provider did not complete its reply")
	errEndedEarly = fmt.Errorf("%w: the stream ended early", errIncomplete)
	errFiltered   = errors.New("the provider's content filter withheld the reply")
)

// lateError reads an error that came after the status 200. Asking again is
// worth its price, unless the request is too long or the account is empty.
func lateError(body []byte) error {
	e := provider.ParseError(http.StatusBadRequest, body, "")
	if e.Overflow() || e.Status == http.StatusPaymentRequired {
		return e
	}
	return fmt.Errorf("%w: %s", errIncomplete, e.Reason)
}
