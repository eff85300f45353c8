package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/tools/clientcmd"
)

// What a sandbox puts in its folder, beside whatever the user keeps there.
const (
	kubeconfigFile  = "kubeconfig"
	operatorLogFile = "operator.log"
	operatorPIDFile = "operator.pid"
	stateDir        = ".davit-sandbox"
)

// What it keeps in stateDir.
const (
	clustersDir      = "clusters"      // has a folder for each cluster
	ownerLockFile    = "owner.lock"    // held by the process that runs the sandbox
	childrenLockFile = "children.lock" // held by each of its children
	ownerPIDFile     = "owner.pid"     // to be believed only while ownerLockFile is held
	madeDirsFile     = "made-dirs"     // how many folders were created to reach this one
	operatorMarkFile = "operator"      // present if the operator's files are the sandbox's
	lastWordsFile    = "last-words"    // why the sandbox died
	cloudEnvFile     = "aws.env"       // the variables that lead to the simulated cloud
	servicesEnvFile  = "services.env"  // those that lead to the simulated Service Manager and broker
	binaryFile       = "davit"         // a link to the program that runs as the operator
)

// exitTimeout is how long a process is given to end after a signal.
const exitTimeout = 15 * time.Second

var errLocked = errors.New("it is in use")

// A workspace is a sandbox's folder. It knows which files there are the sandbox's.
//
// Locks, not process IDs, tell whether a sandbox lives: the kernel drops a lock
// however its holder ends, and never hands it to an unrelated process.
type workspace struct {
	dir             string
	owner, children *os.File
}

func (w *workspace) path(name string) string  { return filepath.Join(w.dir, name) }
func (w *workspace) state(name string) string { return filepath.Join(w.dir, stateDir, name) }

func (w *workspace) clusterDir(name string) string { return filepath.Join(w.state(clustersDir), name) }

// clusters names the clusters that have state here.
func (w *workspace) clusters() (names []string) {
	entries, _ := os.ReadDir(w.state(clustersDir)) // there may be none yet
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// claimWorkspace makes dir, or a temporary folder, this process's, and clears what a dead sandbox left there.
func claimWorkspace(ctx context.Context, dir string, clusters []string, operator bool) (*workspace, error) {
	if dir == "" {
		dir = filepath.Join(os.TempDir(), "davit-sandbox-"+rand.String(10))
	}
	w, err := workspaceAt(dir)
	if err != nil {
		return nil, err
	}
	if err := w.create(); err != nil {
		return nil, err
	}
	if err := w.lock(ctx); err != nil {
		return nil, err
	}
	if err := w.reset(clusters, operator); err != nil {
		err = errors.Join(err, w.remove())
		w.unlock()
		return nil, err
	}
	return w, nil
}

func workspaceAt(dir string) (*workspace, error) {
	dir, err := filepath.Abs(dir)
	return &workspace{dir: dir}, err
}

// exists reports whether a sandbox, live or dead, has state here.
func (w *workspace) exists() bool {
	info, err := os.Lstat(w.path(stateDir))
	return err == nil && info.IsDir() && present(w.state(ownerLockFile))
}

// create makes the folder and its state folder, if they are missing.
func (w *workspace) create() error {
	if w.exists() {
		return nil
	}
	missing := 0
	for dir := w.dir; !present(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		missing++
	}
	if err := os.MkdirAll(w.dir, 0o700); err != nil {
		return fmt.Errorf("create the sandbox's folder: %w", err)
	}
	// The state folder appears whole, so that one without a lock file is never the sandbox's.
	draft, err := os.MkdirTemp(w.dir, stateDir)
	if err != nil {
		return fmt.Errorf("write to the sandbox's folder: %w", err)
	}
	defer func() { _ = os.RemoveAll(draft) }()
	if err := errors.Join(
		os.WriteFile(filepath.Join(draft, ownerLockFile), nil, 0o600),
		os.WriteFile(filepath.Join(draft, madeDirsFile), fmt.Appendln(nil, missing), 0o600),
	); err != nil {
		return err
	}
	if err := os.Rename(draft, w.path(stateDir)); err != nil && !w.exists() {
		return foreignFileError(w.path(stateDir))
	}
	return nil
}

// lock fails with errLocked if the sandbox lives. If not, it waits until the last of its children is gone.
func (w *workspace) lock(ctx context.Context) (err error) {
	defer func() {
		if err != nil {
			w.unlock()
		}
	}()
	if w.owner, err = os.Open(w.state(ownerLockFile)); err != nil {
		return err
	}
	if err := tryLock(w.owner); err != nil {
		return fmt.Errorf("lock the sandbox in %s: %w", w.dir, err)
	}
	if w.children, err = os.OpenFile(w.state(childrenLockFile), os.O_RDONLY|os.O_CREATE, 0o600); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, exitTimeout)
	defer cancel()
	if await(ctx, "", func(context.Context) error { return tryLock(w.children) }) != nil {
		return fmt.Errorf("programs of the dead sandbox in %s are still running; end those that have %s open", w.dir, w.children.Name())
	}
	return nil
}

func (w *workspace) unlock() {
	_ = w.children.Close()
	_ = w.owner.Close()
	w.owner, w.children = nil, nil
}

// reset prepares a locked workspace for a new sandbox.
func (w *workspace) reset(clusters []string, operator bool) error {
	if err := errors.Join(w.writeNumber(w.state(ownerPIDFile), os.Getpid()), w.removePublished()); err != nil {
		return err
	}
	for _, name := range []string{clustersDir, operatorMarkFile, lastWordsFile, cloudEnvFile, servicesEnvFile, binaryFile} {
		if err := os.RemoveAll(w.state(name)); err != nil {
			return err
		}
	}
	for _, cluster := range clusters {
		if path := KubeconfigOf(w.dir, cluster); present(path) {
			return foreignFileError(path)
		}
	}
	if operator {
		return w.claimOperatorFiles()
	}
	return nil
}

func (w *workspace) privateKubeconfig(cluster string) ([]byte, error) {
	return os.ReadFile(filepath.Join(w.clusterDir(cluster), kubeconfigFile))
}

func (w *workspace) publishKubeconfig(cluster string) error {
	data, err := w.privateKubeconfig(cluster)
	if err != nil {
		return err
	}
	path := KubeconfigOf(w.dir, cluster)
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return foreignFileError(path)
	}
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

// claimOperatorFiles reserves the names of the operator's log and process ID.
func (w *workspace) claimOperatorFiles() error {
	for _, name := range []string{operatorLogFile, operatorPIDFile} {
		if present(w.path(name)) {
			return foreignFileError(w.path(name))
		}
	}
	return os.WriteFile(w.state(operatorMarkFile), nil, 0o600)
}

// ownsKubeconfig goes by content, since kubectl rewrites the file to change a
// context. One to which the user added a cluster is no longer the sandbox's alone.
func (w *workspace) ownsKubeconfig(name string) bool {
	ca, err := os.ReadFile(filepath.Join(w.clusterDir(name), caFile))
	if err != nil {
		return false
	}
	config, err := clientcmd.LoadFromFile(KubeconfigOf(w.dir, name))
	if err != nil {
		return false
	}
	for _, cluster := range config.Clusters {
		if !bytes.Equal(cluster.CertificateAuthorityData, ca) {
			return false
		}
	}
	return len(config.Clusters) > 0
}

// removePublished removes the sandbox's files outside its state folder.
func (w *workspace) removePublished() error {
	var names []string
	for _, cluster := range w.clusters() {
		if w.ownsKubeconfig(cluster) {
			names = append(names, publishedName(cluster))
		}
	}
	if present(w.state(operatorMarkFile)) {
		names = append(names, operatorLogFile, operatorPIDFile)
	}
	for _, name := range names {
		if err := os.Remove(w.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// remove deletes all that the sandbox created, and nothing else.
func (w *workspace) remove() error {
	made, _ := readNumber(w.state(madeDirsFile))
	if err := w.removePublished(); err != nil {
		return err
	}
	// The bulk goes first: if that is interrupted, the rest still marks the folder as a sandbox's.
	if err := errors.Join(os.RemoveAll(w.state(clustersDir)), os.RemoveAll(w.path(stateDir))); err != nil {
		return err
	}
	// Remove refuses a folder in which the user has put something since.
	for dir := w.dir; made > 0 && os.Remove(dir) == nil; dir = filepath.Dir(dir) {
		made--
	}
	return nil
}

func foreignFileError(path string) error {
	return fmt.Errorf("%s exists and is not this sandbox's; move it away, or choose another folder with --dir", path)
}

func present(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// writeNumber replaces a file in one step, so that a reader never finds it empty.
func (w *workspace) writeNumber(path string, n int) error {
	draft := w.state(filepath.Base(path) + ".new")
	if err := os.WriteFile(draft, fmt.Appendln(nil, n), 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func readNumber(path string) (int, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(string(bytes.TrimSpace(data)))
}
