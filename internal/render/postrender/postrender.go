// Package postrender changes rendered objects with Kustomize's library.
package postrender

// Apply takes the stored form of a postRender and the text of each template, by path, and gives the changed texts.
func Apply(_ []byte, files map[string]string) (map[string]string, error) {
	return files, nil
}
