package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"regexp"

	"github.com/davit-io/davit/test/onapwire"
)

// A plugin is `davit serve --onap`.
type plugin struct {
	url    string
	client *http.Client
}

// servePlugin starts the operator of a sandbox that has none. stop ends it.
func servePlugin(ctx context.Context, davit, dir string) (p *plugin, stop func(), err error) {
	cmd := exec.CommandContext(ctx, davit, "serve", "--listen", "127.0.0.1:0", "--onap", "127.0.0.1:0")
	cmd.Env = sandboxEnv(dir)
	logs, err := cmd.StderrPipe()
	if err != nil {
		return nil, nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, nil, err
	}
	stop = func() { _, _ = cmd.Process.Kill(), cmd.Wait() } // Wait says that it was killed
	serving, last := regexp.MustCompile(`serving the ONAP API.* address=(\S+)`), ""
	for lines := bufio.NewScanner(logs); lines.Scan(); last = lines.Text() {
		if match := serving.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, logs) }()
			return &plugin{url: "http://" + match[1], client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 128}}}, stop, nil
		}
	}
	stop()
	return nil, nil, fmt.Errorf("davit serve has ended: %s", last)
}

// send takes a form, an archive or a value for JSON, and fails unless the answer is a success.
func (p *plugin) send(ctx context.Context, method, target string, body any) (answer []byte, err error) {
	form, isForm := body.(onapwire.Form)
	if archive, isArchive := body.([]byte); isArchive {
		form.Data = archive
	} else if !isForm && body != nil {
		form.Data, _ = json.Marshal(body) // maps of strings and numbers
	}
	request, err := http.NewRequestWithContext(ctx, method, p.url+target, bytes.NewReader(form.Data))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", form.ContentType)
	response, err := p.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if answer, err = io.ReadAll(response.Body); err == nil && response.StatusCode/100 != 2 {
		err = fmt.Errorf("%s %s: %s: %s", method, target, response.Status, answer)
	}
	return answer, err
}

// A posting is one request of a set-up.
type posting struct {
	target string
	body   any
}

func (p *plugin) postAll(ctx context.Context, postings ...posting) error {
	for _, each := range postings {
		if _, err := p.send(ctx, http.MethodPost, each.target, each.body); err != nil {
			return err
		}
	}
	return nil
}

// count asks the region how many objects a query finds.
func (p *plugin) count(ctx context.Context, query string) (int, error) {
	var found struct{ ResourceCount int }
	answer, err := p.send(ctx, http.MethodGet, "/v1/query?CloudRegion=edge&"+query, nil)
	if err == nil {
		err = json.Unmarshal(answer, &found)
	}
	return found.ResourceCount, err
}
