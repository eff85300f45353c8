package view

import (
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube/health"
)

// tree gives one line for each object, below its owner. It names a namespace only if that is not the given one.
func tree(objects []client.Object, namespace string) []string {
	var rows [][]string
	for _, object := range objects {
		rows = append(rows, branch(object, namespace, "", "")...)
	}
	return columns("  ", rows)
}

// branch puts first before the object's own name, and below before each line under it.
func branch(object client.Object, namespace, first, below string) [][]string {
	ref, message := object.ObjectRef, object.Message
	if ref.Namespace == namespace {
		ref.Namespace = ""
	}
	if message == "ready" {
		message = ""
	}
	rows := [][]string{{faint.Render(first) + oneLine(ref.String()), healthCell(object.State), oneLine(message)}}
	for i, owned := range object.Owns {
		fork, stem := "├─ ", "│  "
		if i == len(object.Owns)-1 {
			fork, stem = "└─ ", "   "
		}
		rows = append(rows, branch(owned, object.Namespace, below+fork, below+stem)...)
	}
	return rows
}

func healthCell(state health.State) string {
	switch state {
	case health.Ready:
		return good.Render(string(state))
	case health.Progressing:
		return unsure.Render("Not ready")
	case client.ObjectUnknown:
		return unsure.Render(string(state))
	default:
		return bad.Render(string(state))
	}
}
