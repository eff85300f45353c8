package archive

import (
	"io"
	"maps"
	"slices"
	"strings"
)

// Packed is a .tgz that may hold anything, read by the rules and within the limits of a chart.
type Packed struct {
	contents *contents
	left     *budget
}

// Unpack reads a .tgz into memory.
func Unpack(r io.Reader) (*Packed, error) {
	left := newBudget()
	found, err := readContents(&boundedReader{r: r, left: new(int64(MaxArchiveSize)), err: errArchiveTooLarge}, left)
	return &Packed{found, left}, err
}

// Empty reports whether there is no file.
func (p *Packed) Empty() bool { return len(p.contents.files) == 0 }

// File finds a file by its clean path.
func (p *Packed) File(name string) (data []byte, found bool) {
	data, found = p.contents.files[name]
	return data, found
}

// ChartFolders lists the top folders that have a Chart.yaml, in order.
func (p *Packed) ChartFolders() []string {
	var folders []string
	for name := range p.contents.files {
		if folder, rest, _ := strings.Cut(name, "/"); rest == chartFile {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return folders
}

// Chart reads the chart in a top folder, whatever lies beside that.
func (p *Packed) Chart(folder string) (*Chart, error) {
	outside := func(name string) bool { return !strings.HasPrefix(name, folder+"/") }
	own := contents{files: maps.Clone(p.contents.files), replaced: slices.DeleteFunc(slices.Clone(p.contents.replaced), outside)}
	maps.DeleteFunc(own.files, func(name string, _ []byte) bool { return outside(name) })
	files, err := own.chart()
	if err != nil {
		return nil, err
	}
	return assemble(files, p.left)
}
