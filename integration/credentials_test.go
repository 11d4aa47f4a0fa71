package integration_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
	"git-dst/isolate/secret/secrettest"
)

// Each credential is in a tracked file and in a dependency, and a failing check prints some.
func TestNoCredentialReachesAProvider(t *testing.T) {
	t.Parallel()
	agents := filepath.Join(harness.Tools(), "agents", "node_modules", ".bin")
	for runtime, readFile := range map[string]string{"builtin": `@tool read {"path":%q}`, "codex": "$ cat -n %q", "claude": `@tool Read {"file_path":%q}`} {
		t.Run(runtime, func(t *testing.T) {
			t.Parallel()
			harness.Need(t, filepath.Join(agents, "codex"))
			u := harness.NewUser(t, scripted.FromBrief).With("PATH=" + agents + ":" + harness.BinDir + ":" + os.Getenv("PATH"))
			tracked, installed := secrettest.All(1), secrettest.All(2)
			u.Write("package.json", "{}")
			u.Write(".gitignore", "node_modules")
			brief := "Look around"
			for i := range tracked {
				file, dependency := "config/"+tracked[i].File, fmt.Sprintf("node_modules/dep/%d.txt", i)
				u.Write(file, tracked[i].Text)
				u.Write(dependency, installed[i].Text)
				if len(tracked[i].Secrets) > 1 {
					brief += "\n" + fmt.Sprintf(readFile, filepath.Join(u.Dir, file))
				}
			}
			u.CommitAll()
			for digit := range 10 { // few enough files for one answer
				brief += fmt.Sprintf("\n$ find config -type f | sort | awk 'NR %% 10 == %d' | xargs grep -Hn ''; tail -n +1 node_modules/dep/*%[1]d.txt", digit)
			}
			u.Dst(65, "checks failed", "run", "-w", "--runtime", runtime, "--check", "find config -type f | xargs tail -n +1; false", brief+"\n$ touch new\n@say Seen.")
			u.Contains(u.Run("dst", "show"), "github-token in config/", "a dependency")
			u.Dst(65, "checks failed", "rework", "Again\n@say No.")

			checkUnsent(u, tracked, func(i int) string { return tracked[i].File })
			checkUnsent(u, installed, func(i int) string { return fmt.Sprintf("/%d.txt", i) })
		})
	}
}

// checkUnsent checks that the provider has heard of each credential's file, and not of its value.
func checkUnsent(u harness.User, credentials []secrettest.Credential, file func(i int) string) {
	var sent strings.Builder
	for _, request := range u.Provider.Requests() {
		sent.Write(request.Body)
	}
	for i, c := range credentials {
		if !strings.Contains(sent.String(), file(i)) {
			u.T.Errorf("the worker never read the file with the %s", c.Kind)
		}
		for _, value := range c.Secrets {
			if strings.Contains(sent.String(), value) {
				u.T.Errorf("the provider got the %s: %s", c.Kind, value)
			}
		}
	}
}
