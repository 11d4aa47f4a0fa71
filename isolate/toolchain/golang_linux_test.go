package toolchain_test

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"git-dst/isolate/toolchain"
)

// newGoHost has three modules in its cache, of which one is another project's.
func newGoHost(t *testing.T) *host {
	h := newHost(t)
	h.use("go")
	proxy := t.TempDir()
	for name, comment := range map[string]string{"Used": "", "later": "", "private": secret} {
		module, dir := "example.com/"+name, proxy+"/example.com/"+strings.Replace(name, "U", "!u", 1)+"/@v"
		manifest := "module " + module + " // " + comment + "\n"
		var archive strings.Builder
		w := zip.NewWriter(&archive)
		for file, content := range (files{"go.mod": manifest, "lib.go": "package lib // " + comment}) {
			f, err := w.Create(module + "@v1.0.0/" + file)
			h.must(err)
			fmt.Fprint(f, content)
		}
		h.must(w.Close())
		h.write(dir, files{"v1.0.0.mod": manifest, "v1.0.0.info": `{"Version":"v1.0.0"}`, "v1.0.0.zip": archive.String()})
	}
	h.env["GOPROXY"], h.env["GOSUMDB"], h.env["GOFLAGS"] = "file://"+proxy, "off", "-modcacherw"
	h.write(h.home, files{".netrc": secret, ".config/go/env": "GOMODCACHE=$HOME/modules\n", ".config/go/telemetry/mode": "off"})
	h.shell("go mod download example.com/private@v1.0.0")
	return h
}

// adopt commits files that a tool wrote in the work tree.
func (h *host) adopt(names ...string) {
	h.Helper()
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(h.root, name))
		h.must(err)
		h.commit(files{name: string(data)})
	}
}

func TestGoSeesOnlyItsOwnModules(t *testing.T) {
	h := newGoHost(t)
	h.commit(files{
		"go.work":    "go 1.21\nuse ./app\n",
		"app/go.mod": "module app\ngo 1.21\n",
		"app/app.go": "package app\nimport _ \"example.com/Used\"\n",
	})
	h.shell("cd app; go get example.com/Used@v1.0.0")
	h.adopt("app/go.mod", "app/go.sum")
	h.expect("go list -deps ./app/... && go mod verify", "example.com/Used\napp\nall modules verified")
	h.expect("chmod u+w ~/go/pkg/mod/example.com/*/lib.go 2>&1 | grep -c Read-only", "1")

	before := h.discover().Fingerprint
	h.shell("cd app; go get example.com/later@v1.0.0")
	if h.discover().Fingerprint == before {
		t.Error("the fingerprint missed a new module")
	}
	h.expect("cd app && go get example.com/later@v1.0.0 2>/dev/null && go list example.com/later", "example.com/later")
}

func TestGoManifestCannotChooseAnotherProjectsModule(t *testing.T) {
	h := newGoHost(t)
	h.write(h.home, files{"other/go.mod": "module other // " + secret})
	h.shell("cd ../other; go get example.com/private@v1.0.0")
	h.commit(files{
		"go.mod": "module app\nrequire example.com/private v1.0.0\nreplace other => ../other\n",
		"go.sum": "example.com/private v1.0.0 h1:guess=\nexample.com/private v1.0.0/go.mod h1:guess=\n" +
			"../other v1.0.0 h1:guess=\n",
		"sub/go.mod": "module sub\n",
		"sub/go.sum": "-> $HOME/other/go.sum",
	})
	h.expect("ls ~/go/pkg/mod 2>/dev/null", "")
}

func TestGoToolchainFromTheModuleCache(t *testing.T) {
	h := newHost(t)
	downloaded := "go/pkg/mod/golang.org/toolchain@v0.0.1-%s.linux-" + runtime.GOARCH + "/bin/go"
	h.write(h.home, files{
		"sdk/go/bin/go": says("1.24.1"), "sdk/go/VERSION": "go1.24.1\n", "sdk/go/pkg/include/textflag.h": "",
		fmt.Sprintf(downloaded, "go1.23.0"): says("1.23.0"),
		fmt.Sprintf(downloaded, "go1.25.0"): says("1.25.0"),
		fmt.Sprintf(downloaded, "go1.25.3"): says("1.25.3"),
	})
	h.env["PATH"] = "$HOME/sdk/go/bin"
	for _, c := range []struct{ manifest, setting, want string }{
		{"go 1.23.0", "", "1.24.1"},
		{"go 1.25", "", "1.25.0"},
		{"go 1.25.0\r\ntoolchain go1.25.3\r\n", "auto", "1.25.3"},
		{"go 1.25.0", "local", "1.24.1"},
		{"go 1.21", "go1.23.0", "1.23.0"},
	} {
		h.commit(files{"go.mod": c.manifest})
		h.env["GOTOOLCHAIN"] = c.setting
		h.expect("go", c.want)
	}
}

// BenchmarkDiscover uses this machine's tools, on Go's own source tree.
func BenchmarkDiscover(b *testing.B) {
	h := newHost(b)
	h.use("go")
	h.shell(`ln -s "$(go env GOROOT)/src" ../src`)
	var err error
	h.checkout, err = filepath.EvalSymlinks(h.home + "/src")
	h.must(err)
	p := h.project()
	p.Home, p.Getenv = os.Getenv("HOME"), os.Getenv
	for b.Loop() {
		kit, err := toolchain.Discover(p)
		h.must(err)
		b.ReportMetric(float64(len(kit.Mounts)), "mounts")
	}
}
