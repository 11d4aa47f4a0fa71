package githooks

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// lefthookJobs is our configuration for lefthook, which rewrites its scripts at
// will. The user's local configuration extends it.
const lefthookJobs = "git-dst.lefthook.yml"

func (s site) lefthookJobsFile() string { return filepath.Join(s.dir, lefthookJobs) }

// lefthookLocal returns the local configuration, named like the main one if there is none yet.
func (s site) lefthookLocal() string {
	var named string
	for _, base := range []string{"lefthook", ".lefthook", ".config/lefthook"} {
		base = filepath.Join(s.project.Root, base)
		for _, ext := range []string{".yml", ".yaml", ".toml", ".json", ".jsonc"} {
			if exists(base + "-local" + ext) {
				return base + "-local" + ext
			} else if exists(base + ext) {
				named = cmp.Or(named, base)
			}
		}
	}
	return cmp.Or(named, filepath.Join(s.project.Root, "lefthook")) + "-local.yml"
}

func (s site) extendLefthook() error {
	var jobs strings.Builder
	for _, name := range Names() {
		args := `"{1}"` // {0} would join them into one
		if name == PrePush {
			args += ` "{2}"`
		}
		fmt.Fprintf(&jobs, "%s:\n  commands:\n    git-dst:\n      use_stdin: %t\n      run: |\n        %s\n", name, name.readsInput(), call(name, args))
	}
	if err := maybe.WriteFile(s.lefthookJobsFile(), []byte(jobs.String()), 0o644); err != nil {
		return err
	}
	rel, err := filepath.Rel(s.project.Root, s.lefthookJobsFile())
	if err != nil {
		return err
	}
	local := s.lefthookLocal()
	text, _ := withoutBlock(read(local))
	if strings.Contains(text, lefthookJobs) {
		return nil
	}
	isYAML := strings.HasSuffix(local, "ml") && !strings.HasSuffix(local, ".toml")
	if !isYAML || strings.Contains(text, "extends:") || strings.Contains(text, "---") || strings.HasPrefix(text, "\uFEFF") {
		return fault.Setup.Errorf("lefthook runs this repository's hooks, and %s cannot be extended safely by a program", local).
			Next(next.Do(fmt.Sprintf("add %q to its 'extends' list", rel)), installAgain())
	}
	return os.WriteFile(local, fmt.Appendf(nil, "%sextends: [%q]\n%s%s", begin, filepath.ToSlash(rel), end, text), 0o644)
}

func (s site) retractLefthook() error {
	if err := os.Remove(s.lefthookJobsFile()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	local := s.lefthookLocal()
	switch text, had := withoutBlock(read(local)); {
	case !had:
		return nil
	case text == "":
		return os.Remove(local)
	default:
		return os.WriteFile(local, []byte(text), 0)
	}
}
