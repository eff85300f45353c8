package yorctest

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Pack zips pairs of a name and a text.
func Pack(t testing.TB, files ...string) string {
	t.Helper()
	var data strings.Builder
	archive := zip.NewWriter(&data)
	for file := range slices.Chunk(files, 2) {
		entry, err := archive.Create(file[0])
		if err == nil {
			_, err = io.WriteString(entry, file[1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

// PackFolder zips a folder's content.
func PackFolder(t testing.TB, folder string) string {
	t.Helper()
	var data strings.Builder
	archive := zip.NewWriter(&data)
	if err := errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close()); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

// Deploy is `deploy` without an id. It returns the paths of the deployment and of its task.
func (a *API) Deploy(archive string) (deployment, task string) {
	a.t.Helper()
	task = a.Send("POST /deployments", archive, Zip).Task(http.StatusCreated)
	return path.Join(task, "../.."), task
}

// Deployed deploys one file to the end, and returns the deployment's path.
func (a *API) Deployed(file string) string {
	a.t.Helper()
	deployment, task := a.Deploy(Pack(a.t, "topology.yml", file))
	a.Ends(task, "DONE")
	return deployment
}

// Ends waits until a task has, which must be with that status.
func (a *API) Ends(task, status string) (last Answer) {
	a.t.Helper()
	a.Hub.Eventually("the end of "+task, func() bool { last = a.Get(task); return last.At("status") != "RUNNING" })
	if last.At("status") != status {
		a.t.Fatalf("the task should be %s: %s", status, last.Text)
	}
	return last
}

// Info is `info -d`: it follows each link, and returns the answers by their paths within the deployment.
func (a *API) Info(deployment string) map[string]Answer {
	a.t.Helper()
	answers := map[string]Answer{}
	for queue := []string{deployment}; len(queue) > 0; queue = queue[1:] {
		key := strings.TrimPrefix(queue[0], deployment)
		if _, seen := answers[key]; seen {
			continue
		}
		var entity struct {
			ID, Name, Status, Value string
			Links                   []struct{ Rel, Href, Type string }
		}
		answers[key] = a.Get(queue[0])
		answers[key].Decode(&entity)
		for _, link := range entity.Links {
			if link.Type != "application/json" || link.Rel == "self" && link.Href != queue[0] {
				a.t.Errorf("%s has the link %+v", queue[0], link)
			}
			queue = append(queue, link.Href)
		}
	}
	return answers
}

// An Entry is an event or a line of the log.
type Entry map[string]string

// A Stream is `events` or `logs`, with what it has shown.
type Stream struct {
	Path    string
	Index   uint64
	Entries []Entry
}

// Head starts a stream at its present end.
func (a *API) Head(target string) *Stream {
	a.t.Helper()
	index, err := strconv.ParseUint(a.Send("HEAD "+target, "").Need(http.StatusOK).Header.Get("X-Yorc-Index"), 10, 64)
	if err != nil || index == 0 {
		a.t.Fatalf("HEAD %s has the index %d: %v", target, index, err)
	}
	return &Stream{Path: target, Index: index}
}

// All is a stream's first answer from the beginning.
func (a *API) All(target string) *Stream {
	a.t.Helper()
	s := &Stream{Path: target}
	if !a.Poll(s) {
		a.t.Fatalf("%s is not found", target)
	}
	return s
}

// Poll takes one answer. It is false at a 404, which ends the CLI.
func (a *API) Poll(s *Stream) bool {
	a.t.Helper()
	answer := a.Send(fmt.Sprintf("GET %s?index=%d", s.Path, s.Index), "", Accept)
	if answer.Code == http.StatusNotFound {
		return false
	}
	var body struct {
		Events, Logs []Entry
		Last         uint64 `json:"last_index"`
	}
	answer.Need(http.StatusOK).Decode(&body)
	entries := map[string][]Entry{"events": body.Events, "logs": body.Logs}[path.Base(s.Path)]
	if entries == nil || body.Last < max(s.Index, 1) || len(entries) > 0 && body.Last == s.Index || answer.Header.Get("X-Yorc-Index") != strconv.FormatUint(body.Last, 10) {
		a.t.Fatalf("%s has the header %q: %.2000s", answer.what, answer.Header.Get("X-Yorc-Index"), answer.Text)
	}
	s.Index, s.Entries = body.Last, append(s.Entries, entries...)
	return true
}

// Follow polls until an entry has come that has all of some fields, each written as key=value.
func (a *API) Follow(s *Stream, fields ...string) {
	a.t.Helper()
	for len(s.Having(fields...)) == 0 {
		if !a.Poll(s) {
			a.t.Fatalf("%s has ended without %q", s.Path, fields)
		}
	}
}

// Having gives the entries that have all of some fields, each written as key=value.
func (s *Stream) Having(fields ...string) []Entry {
	return slices.DeleteFunc(slices.Clone(s.Entries), func(entry Entry) bool {
		return slices.ContainsFunc(fields, func(field string) bool {
			key, value, _ := strings.Cut(field, "=")
			return entry[key] != value
		})
	})
}

// Values gives one key of each entry that has some fields, separated by spaces.
func (s *Stream) Values(key string, fields ...string) string {
	var values []string
	for _, entry := range s.Having(fields...) {
		values = append(values, entry[key])
	}
	return strings.Join(values, " ")
}
