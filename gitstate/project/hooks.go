package project

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"git-dst/gitstate/git"
)

// HooksSetEverywhere reports whether the user's or the system's settings give
// every repository this one's hooks directory.
func (p *Project) HooksSetEverywhere(ctx context.Context) (bool, error) {
	out, err := p.Git().Run(ctx, "config", "-z", "--show-scope", "--type=path", "--get", "core.hooksPath")
	if git.Exited(err, 1) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	records := git.Split(out) // scope, value
	return (records[0] == "global" || records[0] == "system") && filepath.IsAbs(records[1]), nil
}

// RunHook has Git run a hook, as it would for a commit.
func (p *Project) RunHook(ctx context.Context, name string, args ...string) error {
	_, err := p.Git().Run(ctx, append([]string{"hook", "run", name, "--"}, args...)...)
	return err
}

// HooksDir returns the directory that Git runs hooks from.
func (p *Project) HooksDir(ctx context.Context) (string, error) {
	return p.Git().Line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
}

// HasHook reports whether Git may have a hook to run for an event.
func (p *Project) HasHook(ctx context.Context, event string) (bool, error) {
	dir, err := p.HooksDir(ctx)
	if err != nil {
		return false, err
	}
	if _, err := os.Stat(filepath.Join(dir, event)); err == nil {
		return true, nil
	}
	configured, err := p.settingsLike(ctx, `^hook\..*\.command$`)
	return len(configured) > 0, err
}

// Setting is one entry of Git's settings.
type Setting struct{ Key, Value string }

// Commands returns the settings whose values Git runs by itself: filters, merge and diff drivers, and the like.
func (p *Project) Commands(ctx context.Context) ([]Setting, error) {
	return p.settingsLike(ctx, `^(filter\..*\.(clean|smudge|process)|merge\..*\.driver|diff\..*\.(textconv|command)|diff\.external|`+
		`hook\..*\.command|core\.fsmonitor|gpg\.(.*\.)?program|trailer\..*\.(cmd|command))$`)
}

func (p *Project) settingsLike(ctx context.Context, keys string) (settings []Setting, err error) {
	out, err := p.Git().Run(ctx, "config", "-z", "--get-regexp", keys)
	if git.Exited(err, 1) {
		return nil, nil
	}
	for _, record := range git.Split(out) {
		key, value, _ := strings.Cut(record, "\n")
		settings = append(settings, Setting{key, value})
	}
	return settings, err
}
