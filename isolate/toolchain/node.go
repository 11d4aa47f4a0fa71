package toolchain

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"git-dst/isolate/sandbox"
)

// nodeCaches are where tools write under node_modules. They start empty in a
// sandbox: the host's hold code built from uncommitted files and .env values.
var nodeCaches = []string{".cache", ".vite", ".vite-temp", ".tmp"}

// mirrorLife is how long an outdated mirror is kept, for attempts that still have it mounted.
const mirrorLife = 24 * time.Hour

func (d *discovery) node() error {
	if len(d.baseline.node) == 0 {
		return nil
	}
	d.kit.Env = append(d.kit.Env, "npm_config_offline=true", "npm_config_update_notifier=false",
		"COREPACK_ENABLE_NETWORK=0", "COREPACK_ENABLE_AUTO_PIN=0", "pnpm_config_verify_deps_before_run=false")
	if corepack := d.locate("COREPACK_HOME", d.locate("XDG_CACHE_HOME", d.Home, ".cache"), "node/corepack"); isDir(corepack) {
		d.share(corepack)
		d.setenv("COREPACK_HOME", corepack)
	}
	if d.baseline.has("pnpm-lock.yaml") {
		d.setenv("npm_config_manage_package_manager_versions", "false") // pnpm would download another pnpm
	}
	for _, tree := range d.workTrees() {
		count := 0
		for _, dir := range d.baseline.node {
			dir = path.Join(dir, "node_modules")
			if source, ok := d.installed(tree, dir); ok {
				count++
				if err := d.nodeModules(source, filepath.Join(d.Root, dir)); err != nil {
					return err
				}
			}
		}
		if count > 0 { // two installations do not mix
			break
		}
	}
	return nil
}

func (d *discovery) nodeModules(source, target string) error {
	// Every package manager rewrites one of these when it installs.
	state := stamp(source, source+"/.package-lock.json", source+"/.modules.yaml", source+"/.yarn-integrity", source+"/.yarn-state.yml")
	d.stamps = append(d.stamps, state)
	before := len(d.kit.Hidden)
	d.conceal(area{source, target}, nodeCaches...)
	d.kit.Shared = append(d.kit.Shared, target)
	if !d.Overlay && !d.describing {
		var err error // a mirror must have the very files that are hidden: no fewer to mount on, and no more
		if source, err = d.mirror(source, fmt.Sprint(state, d.kit.Hidden[before:])); err != nil {
			return err
		}
	}
	d.mount(sandbox.Mount{Kind: sandbox.CopyOnWrite, Source: source, Target: target})
	for _, cache := range nodeCaches {
		if info, err := os.Lstat(filepath.Join(source, cache)); err == nil && info.IsDir() {
			d.mount(sandbox.Mount{Kind: sandbox.Scratch, Target: filepath.Join(target, cache)})
		}
	}
	return nil
}

// mirror returns a tree of hard links to source, with a mount point for each
// cache: a read-only mount cannot gain one, and the user's directory must not.
func (d *discovery) mirror(source, state string) (string, error) {
	dir := filepath.Join(d.StateDir, "node", shortHash(source))
	mirror := filepath.Join(dir, "mirror-"+shortHash(state))
	if exists(mirror) {
		now := time.Now()
		return mirror, os.Chtimes(mirror, now, now)
	}
	return mirror, locked(dir, func() error {
		if exists(mirror) {
			return nil
		}
		draft := filepath.Join(dir, "draft")
		err := os.RemoveAll(draft)
		for _, old := range children(dir, "mirror-*") {
			if info, statErr := os.Stat(old); statErr == nil && time.Since(info.ModTime()) > mirrorLife {
				err = errors.Join(err, os.RemoveAll(old))
			}
		}
		if err = errors.Join(err, linkTree(source, draft, nodeCaches)); err != nil {
			return err
		}
		for _, cache := range nodeCaches {
			cache = filepath.Join(draft, cache)
			if err := errors.Join(os.RemoveAll(cache), os.Mkdir(cache, 0o755)); err != nil {
				return err
			}
		}
		return os.Rename(draft, mirror)
	})
}

func shortHash(s string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(s))) }
