package yorc

import (
	"net/http"
	"testing"

	"github.com/davit-io/davit/internal/server"
	"github.com/davit-io/davit/internal/server/servertest"
)

func TestUploadsTakeTurns(t *testing.T) {
	servertest.TakesTurns(t, func(uploads server.Uploads) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			_, err := (&call{api: &api{uploads: uploads}, request: r, writer: w}).deploy(r.Context())
			writeError(w, r, err)
		}
	})
}
