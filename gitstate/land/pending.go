package land

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"git-dst/gitstate/durable"
)

// autostash names edits that 'git commit' would apply to the work tree.
const autostash = "MERGE_AUTOSTASH"

// pendingFiles are what 'git merge --squash', 'git cherry-pick --no-commit' and
// the like leave for the user's next commit. Any commit uses them up.
var pendingFiles = []string{"SQUASH_MSG", "MERGE_MSG", "MERGE_MODE", "AUTO_MERGE", autostash}

func (s Site) readPending() (map[string][]byte, error) {
	pending := map[string][]byte{}
	for _, name := range pendingFiles {
		if data, err := os.ReadFile(filepath.Join(s.Project.GitDir, name)); err == nil {
			pending[name] = data
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return pending, nil
}

func (s Site) hideAutostash() error { return os.RemoveAll(filepath.Join(s.Project.GitDir, autostash)) }

// restorePending writes those of the pending files that are gone.
func (s Site) restorePending(pending map[string][]byte) error {
	for name, data := range pending {
		file := filepath.Join(s.Project.GitDir, name)
		if _, err := os.Lstat(file); err == nil {
			continue
		}
		if err := durable.WriteFile(file, data); err != nil {
			return err
		}
	}
	return nil
}
