package secret

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"text/template"

	corev1 "k8s.io/api/core/v1"
)

const (
	templateName = "secretTemplate"
	// maxTemplate bounds the parser, which no budget can interrupt.
	maxTemplate = 256 << 10
)

func fromTemplate(text string, instance Instance, raw json.RawMessage, credentials any) (Content, error) {
	if len(text) > maxTemplate {
		return Content{}, errors.New("it is longer than 256 KiB")
	}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	about := map[string]any{}
	for _, p := range instance.properties() {
		about[p.Name] = p.value
	}
	if len(instance.Tags) > 0 {
		about["tags"] = strings.Join(instance.uniqueTags(), ",")
	}
	if credentials == nil {
		credentials = map[string]any{}
	}
	public := newCensor(text, about, raw, credentials)
	output, err := execute(text, map[string]any{"credentials": templateValue(credentials), "instance": about})
	if err != nil {
		return Content{}, public.explain(err)
	}
	content, err := readManifest(output, public)
	if err != nil {
		return Content{}, err
	}
	return content, content.checkNames(public)
}

func parses(text string) bool {
	if len(text) > maxTemplate {
		return false
	}
	_, err := template.New(templateName).Funcs(newBudget().functions()).Parse(text)
	return err == nil
}

func execute(text string, input any) ([]byte, error) {
	b := newBudget()
	t, err := template.New(templateName).Option("missingkey=error").Funcs(b.functions()).Parse(text)
	if err != nil {
		return nil, syntaxError{err}
	}
	if err := b.instrument(t); err != nil {
		return nil, err
	}
	var out cappedWriter
	err = t.Execute(&out, input)
	return out.buffer.Bytes(), err
}

type cappedWriter struct{ buffer bytes.Buffer }

func (w *cappedWriter) Write(p []byte) (int, error) {
	if w.buffer.Len()+len(p) > corev1.MaxSecretSize {
		return 0, errOutput
	}
	return w.buffer.Write(p)
}
