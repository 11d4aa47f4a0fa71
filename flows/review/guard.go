package review

import (
	"path"
	"slices"
	"strings"

	"git-dst/gitstate/object"
)

// Files and directories that run on the host by themselves, or tell an agent
// what to do there, in lower case. Each counts at any depth.
var selfRunning = []string{
	// Git and hook managers
	".gitmodules", ".lfsconfig", ".githooks", ".husky", ".lefthook", ".lefthook-local", ".pre-commit-config.yaml",
	"lefthook.yml", "lefthook.yaml", "lefthook.toml", "lefthook.json", ".lefthook.yml", ".lefthook.yaml", "lefthook-local.yml",
	// agents
	".dst.toml", ".claude", ".codex", ".agents", ".dsh", ".cursor", ".gemini", ".mcp.json",
	"agents.md", "agents.override.md", "claude.md", "claude.local.md",
	// CI
	".github/workflows", ".github/actions", ".gitea/workflows", ".forgejo/workflows", ".gitlab-ci.yml", ".circleci",
	".buildkite", ".travis.yml", "jenkinsfile", "azure-pipelines.yml", "bitbucket-pipelines.yml",
	// shells and editors
	".envrc", "mise.toml", ".mise.toml", ".vscode", ".idea", ".devcontainer",
}

// guard knows which changes must be named exactly before they are accepted.
type guard struct {
	store    object.Store
	hooksDir string // from the top of the work tree; empty if it is elsewhere
}

// reason says why a change in tree is guarded, or returns "".
func (g guard) reason(tree *object.Finder, change object.Change) (string, error) {
	file := "/" + strings.ToLower(change.Path) + "/"
	runs := func(name string) bool {
		// A link in the place of a parent directory could supply its files too.
		parent := path.Dir(name)
		return strings.Contains(file, "/"+name+"/") || parent != "." && strings.HasSuffix(file, "/"+parent+"/")
	}
	if slices.ContainsFunc(selfRunning, runs) || g.hooksDir != "" && runs(strings.ToLower(g.hooksDir)) {
		return "runs on the host by itself", nil
	}
	if change.New.Mode != object.Symlink {
		return "", nil
	}
	leaves, err := g.leaves(tree, change.Path)
	if leaves {
		return "is a link that leaves the tree", err
	}
	return "", err
}

// leaves reports whether following link, through any other links, leads out of tree or into .git.
func (g guard) leaves(tree *object.Finder, link string) (bool, error) {
	const mostLinks = 40 // as in Linux
	var at []string
	for rest, followed := strings.Split(link, "/"), 0; len(rest) > 0; {
		name := rest[0]
		switch rest = rest[1:]; {
		case name == "" || name == ".":
			continue
		case name == ".." && len(at) == 0, strings.EqualFold(name, ".git"):
			return true, nil
		case name == "..":
			at = at[:len(at)-1]
			continue
		}
		e, err := tree.Find(path.Join(append(at, name)...))
		if err != nil {
			return false, err
		}
		if e.Mode != object.Symlink {
			at = append(at, name)
			continue
		}
		target, err := g.store.Read(e.ID)
		if followed++; err != nil || followed > mostLinks || path.IsAbs(string(target)) {
			return err == nil, err
		}
		rest = append(strings.Split(string(target), "/"), rest...)
	}
	return false, nil
}
