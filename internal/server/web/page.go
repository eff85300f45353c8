package web

import (
	"bytes"
	"cmp"
	"errors"
	"html/template"
	"net/http"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/server"
	"github.com/davit-io/davit/internal/server/web/board"
)

// A view reads what a page shows.
type view func(*visitor) (*page, error)

type page struct {
	Template, Title string
	// Data is the template's own.
	Data any
	// Code is the HTTP status. Default: 200.
	Code int
	// Bare leaves the navigation out.
	Bare bool
	// concerns tells the changes after which the page is sent again. Without it, the page is not live.
	concerns func(*board.Entry) bool
	// poll is how often it is also read again, for what has no watch here.
	poll time.Duration
	// redirect, if set, is all there is to it.
	redirect string

	Section, Namespace string
	Warnings           []string
	SignedIn           bool
}

func (p *page) Live() bool { return p.concerns != nil }

var errNoPage = server.Refuse(http.StatusNotFound, "there is no such page")

// about tells the changes of one object.
func about(kind *board.Kind, key client.Key) func(*board.Entry) bool {
	return func(e *board.Entry) bool { return e.Kind == kind && e.Namespace == key.Namespace && e.Name == key.Name }
}

func anyChange(*board.Entry) bool { return true }

func (d *dashboard) page(show view) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v, err := d.admit(r)
		switch {
		case apierrors.IsUnauthorized(err):
			askToSignIn(w, signInForm{Next: r.URL.RequestURI()})
			return
		case err != nil:
			failure(err).write(w)
			return
		}
		v.visit = d.board.Visit()
		defer v.visit.Close()
		if r.Method == http.MethodGet && r.Header.Get("Accept") == eventStream {
			v.stream(w, show)
		} else if p := v.look(show); p.redirect != "" {
			http.Redirect(w, r, p.redirect, http.StatusSeeOther)
		} else {
			p.write(w)
		}
	}
}

func (v *visitor) look(show view) *page {
	p, err := show(v)
	if err != nil {
		p = failure(err)
		// What is missing may come, as when a link is opened before its object is made.
		if key := v.key(); key.Name != "" && v.PathValue("action") == "" {
			p.concerns = func(e *board.Entry) bool { return e.Name == key.Name }
		}
	}
	p.Section, _, _ = strings.Cut(v.URL.Path[1:], "/")
	p.Namespace, p.Warnings, p.SignedIn = v.namespace, v.warnings(), v.hasToken()
	return p
}

func failure(err error) *page {
	code, title := http.StatusUnprocessableEntity, "This cannot be done"
	_, unreachable := errors.AsType[*client.UnreachableError](err)
	own := server.StatusOf(err)
	switch {
	case own == http.StatusNotFound, errors.Is(err, client.ErrNotFound), apierrors.IsNotFound(err):
		code, title = http.StatusNotFound, "Not found"
	case apierrors.IsForbidden(err):
		code, title = http.StatusForbidden, "Not allowed"
	case unreachable, errors.Is(err, client.ErrNoOperator):
		code, title = http.StatusServiceUnavailable, "Not available"
	}
	return &page{Template: "failure", Title: title, Code: cmp.Or(own, code), Data: err}
}

// templates has the layout once for each page, with that page as "content".
var templates = sync.OnceValue(func() map[string]*template.Template {
	shared := template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/layout.html", "templates/parts.html"))
	all := map[string]*template.Template{}
	pages, _ := files.ReadDir("templates") // it is embedded
	for _, file := range pages {
		all[strings.TrimSuffix(file.Name(), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, "templates/"+file.Name()))
	}
	return all
})

// render gives the whole "document", or its "main" part.
func (p *page) render(part string) ([]byte, error) {
	var text bytes.Buffer
	err := templates()[p.Template].ExecuteTemplate(&text, part, p)
	return text.Bytes(), err
}

func (p *page) write(w http.ResponseWriter) {
	text, err := p.render("document")
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(cmp.Or(p.Code, http.StatusOK))
	_, _ = w.Write(text) // the reader has left
}
