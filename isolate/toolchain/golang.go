package toolchain

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/mod/module"

	"git-dst/isolate/sandbox"
)

func (d *discovery) golang() error {
	if len(d.baseline.golang) == 0 {
		return nil
	}
	cache := cmp.Or(d.goEnv("GOMODCACHE"), filepath.Join(d.goPath(), "pkg/mod"))
	d.goToolchain(cache)
	// Testing any package compiles the test machinery.
	d.kit.Cached, d.kit.Warmer = true, "go test -run '^$' errors; go build ./..."
	d.kit.Env = append(d.kit.Env, "GOCACHE="+CacheDir+"/go-build", "GOPROXY=off", "GOSUMDB=off", "GOTOOLCHAIN=local")
	// In a new home, the go command would start a second process to set up its counters.
	d.mount(sandbox.Mount{Kind: sandbox.File, Target: sandbox.Home + "/.config/go/telemetry/mode", Data: []byte("off")})

	var picks []pick
	for _, dir := range d.baseline.golang {
		if d.baseline.has(path.Join(dir, "vendor/modules.txt")) {
			continue
		}
		for _, sums := range append(d.lockFiles(path.Join(dir, "go.sum")), d.lockFiles(path.Join(dir, "go.work.sum"))...) {
			for line := range strings.Lines(sums) {
				if f := strings.Fields(line); len(f) == 3 {
					picks = append(picks, pick{strings.Join(f, " "), func() []string { return modulePaths(cache, f[0], f[1], f[2]) }})
				}
			}
		}
	}
	_, err := d.mountSelection("go", cache, sandbox.Home+"/go/pkg/mod", picks)
	return err
}

// modulePaths returns what one line of go.sum stands for in the module cache.
func modulePaths(cache, name, release, sum string) []string {
	release, manifestOnly := strings.CutSuffix(release, "/go.mod")
	name, nameErr := module.EscapePath(name)
	release, releaseErr := module.EscapeVersion(release)
	if nameErr != nil || releaseErr != nil {
		return nil
	}
	download := "cache/download/" + name + "/@v/" + release
	if manifestOnly {
		if data, err := os.ReadFile(filepath.Join(cache, download+".mod")); err != nil || manifestSum(data) != sum {
			return nil
		}
		return []string{download + ".mod", download + ".info"}
	}
	source := name + "@" + release
	if strings.TrimSpace(readText(filepath.Join(cache, download+".ziphash"))) != sum ||
		!exists(cache, source) || exists(cache, download+".partial") {
		return nil
	}
	return []string{source, download + ".info", download + ".zip", download + ".ziphash"}
}

// manifestSum is go.sum's checksum of a go.mod file.
func manifestSum(data []byte) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%x  go.mod\n", sha256.Sum256(data)))
	return "h1:" + base64.StdEncoding.EncodeToString(sum[:])
}

// goToolchain puts first on PATH the downloaded toolchain that the host's go would switch to.
func (d *discovery) goToolchain(cache string) {
	local, _, _ := strings.Cut(readText(filepath.Join(resolve(d.lookPath("go")), "../../VERSION")), "\n")
	d.stamps = append(d.stamps, local)
	least, mode, _ := strings.Cut(cmp.Or(d.goEnv("GOTOOLCHAIN"), "local+auto"), "+")
	var wanted []string
	if version.IsValid(least) {
		wanted = append(wanted, least)
	}
	if least == "auto" || mode == "auto" {
		for _, dir := range d.baseline.golang {
			for line := range strings.Lines(d.committed(path.Join(dir, "go.work")) + "\n" + d.committed(path.Join(dir, "go.mod"))) {
				if f := strings.Fields(line); len(f) > 1 && (f[0] == "go" || f[0] == "toolchain") {
					if name := "go" + strings.TrimPrefix(f[1], "go"); version.Compare(name, local) > 0 {
						wanted = append(wanted, name, name+".0")
					}
				}
			}
		}
	}
	var best, root string
	for _, name := range wanted {
		dir := fmt.Sprintf("%s/golang.org/toolchain@v0.0.1-%s.%s-%s", cache, name, runtime.GOOS, runtime.GOARCH)
		if isName(name) && version.Compare(name, best) > 0 && isDir(dir) {
			best, root = name, dir
		}
	}
	if root != "" {
		d.share(root)
		d.prefer(root + "/bin")
	}
}

// goEnv is a variable as the go command sees it, with 'go env -w' applied.
func (d *discovery) goEnv(name string) string {
	if value := d.Getenv(name); value != "" {
		return value
	}
	return setting(readText(d.locate("GOENV", d.configHome(), "go/env")), name)
}

func (d *discovery) goPath() string {
	first, _, _ := strings.Cut(d.goEnv("GOPATH"), ":")
	return cmp.Or(first, filepath.Join(d.Home, "go"))
}

func (d *discovery) goBin() string {
	return filepath.Clean(cmp.Or(d.goEnv("GOBIN"), d.goPath()+"/bin"))
}
