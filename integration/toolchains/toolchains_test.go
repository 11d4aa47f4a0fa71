// Package toolchains_test runs real toolchains' checks through the built program.
package toolchains_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/sandbox/sandboxtest"
)

func TestMain(m *testing.M) { harness.Main(m) }

var workspaces = []string{"overlay", "copy"}

// managers tells a user with a scratch home where this machine's toolchains are.
func managers() []string {
	env := []string{"RUSTUP_TOOLCHAIN=" + os.Getenv("RUSTUP_TOOLCHAIN")}
	for name, usual := range map[string]string{"CARGO_HOME": ".cargo", "RUSTUP_HOME": ".rustup", "PYENV_ROOT": ".pyenv"} {
		env = append(env, name+"="+cmp.Or(os.Getenv(name), filepath.Join(os.Getenv("HOME"), usual)))
	}
	return env
}

func TestScripts(t *testing.T) {
	t.Parallel()
	servers, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	if len(servers) == 0 {
		harness.Missing(t, "PostgreSQL")
	}
	installed := filepath.Join(harness.Tools(), "toolchains")
	for _, tool := range []string{"cargo", "cc", "make", "npm", "python3", installed + "/pnpm/bin/pnpm", installed + "/django/bin/django-admin"} {
		harness.Need(t, tool)
	}
	for _, kind := range workspaces {
		t.Run(kind, func(t *testing.T) {
			sandboxtest.NeedWorkspace(t, kind)
			harness.Scripts(t, "testdata", append(managers(), "WORKSPACE="+kind, "POSTGRESQL="+servers[0])...)
		})
	}
}
