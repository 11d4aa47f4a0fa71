package toolchain

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"

	"git-dst/isolate/sandbox"
)

// boxCargoHome is writable, as cargo needs; the packages are mounted inside it.
const boxCargoHome = sandbox.Home + "/.cargo"

func (d *discovery) cargoHome() string { return d.locate("CARGO_HOME", d.Home, ".cargo") }

// rustup shares the toolchains that the programs in cargo's bin directory start.
func (d *discovery) rustup() {
	home := d.locate("RUSTUP_HOME", d.Home, ".rustup")
	if !exists(home, "toolchains") || setting(strings.Join(d.kit.Env, "\n"), "RUSTUP_HOME") != "" {
		return
	}
	d.share(home)
	d.setenv("RUSTUP_HOME", home)
	d.setenv("RUSTUP_AUTO_INSTALL", "0")
	if name := d.Getenv("RUSTUP_TOOLCHAIN"); name != "" {
		d.setenv("RUSTUP_TOOLCHAIN", name)
	}
}

func (d *discovery) rust() error {
	if len(d.baseline.rust) == 0 {
		return nil
	}
	d.rustup() // a distribution's rustup is not in cargo's directory
	d.kit.Cached = true
	d.kit.Env = append(d.kit.Env, "CARGO_NET_OFFLINE=true", "CARGO_TARGET_DIR="+CacheDir+"/cargo")
	registry, git := d.cargoHome()+"/registry", d.cargoHome()+"/git"
	indexes := children(registry+"/index", "*")
	var crates, repositories []pick
	for _, dir := range d.baseline.rust {
		for _, lock := range d.lockFiles(path.Join(dir, "Cargo.lock")) {
			// Cargo writes this file, always in one form; a TOML parser would take milliseconds.
			for entry := range strings.SplitSeq(lock, "[[package]]") {
				field := func(key string) string { return strings.Trim(setting(entry, key), `"`) }
				c := crate{field("name"), field("version"), field("checksum")}
				if _, commit, ok := strings.Cut(field("source"), "#"); ok {
					repositories = append(repositories, pick{"git " + commit, func() []string { return checkoutPaths(git, commit) }})
				} else if isName(c.name) && isName(c.version) && len(c.checksum) == 2*sha256.Size {
					crates = append(crates, c.picks(registry, indexes)...)
				}
			}
		}
	}
	if _, err := d.mountSelection("cargo-git", git, boxCargoHome+"/git", repositories); err != nil {
		return err
	}
	n, err := d.mountSelection("cargo", registry, boxCargoHome+"/registry", crates)
	if n == 0 || err != nil {
		return err
	}
	config, err := cargoSources(cmp.Or(readText(d.cargoHome()+"/config.toml"), readText(d.cargoHome()+"/config")))
	d.mount(sandbox.Mount{Kind: sandbox.File, Target: boxCargoHome + "/config.toml", Data: config})
	return err
}

// crate is a registry's package in Cargo.lock.
type crate struct{ name, version, checksum string }

// picks asks each registry for the crate's index entry, which cargo needs even
// for another platform's crates, and for its source.
func (c crate) picks(registry string, indexes []string) (picks []pick) {
	for _, index := range indexes {
		from, release := filepath.Base(index), c.name+"-"+c.version
		entry := path.Join("index", from, ".cache", c.indexPath())
		listed := func() bool {
			_, rest, _ := strings.Cut(readText(filepath.Join(registry, entry)), "\x00"+c.version+"\x00")
			record, _, _ := strings.Cut(rest, "\x00")
			return strings.Contains(record, `"`+c.checksum+`"`)
		}
		id := from + " " + release + " " + c.checksum
		picks = append(picks, pick{"index " + id, func() []string {
			if !listed() {
				return nil
			}
			return []string{entry, path.Join("index", from, "config.json")}
		}}, pick{"source " + id, func() []string {
			if !exists(registry, "src", from, release, ".cargo-ok") || !listed() {
				return nil
			}
			return []string{path.Join("cache", from, release+".crate"), path.Join("src", from, release)}
		}})
	}
	return picks
}

func (c crate) indexPath() string {
	switch name := strings.ToLower(c.name); len(name) {
	case 1:
		return "1/" + name
	case 2:
		return "2/" + name
	case 3:
		return "3/" + name[:1] + "/" + name
	default:
		return name[:2] + "/" + name[2:4] + "/" + name
	}
}

// checkoutPaths returns cargo's files for a Git dependency, without those that record its address.
func checkoutPaths(git, commit string) []string {
	if len(commit) != 2*sha1.Size || !isName(commit) {
		return nil
	}
	for _, repository := range children(git+"/checkouts", "*") {
		for _, checkout := range children(repository, commit[:7]+"*") {
			head := strings.TrimSpace(readText(checkout + "/.git/HEAD"))
			if ref, ok := strings.CutPrefix(head, "ref: "); ok {
				head = strings.TrimSpace(readText(checkout + "/.git/" + ref))
			}
			if db := "db/" + filepath.Base(repository); head == commit {
				return []string{db + "/HEAD", db + "/objects", db + "/refs", strings.TrimPrefix(checkout, git)}
			}
		}
	}
	return nil
}

// cargoSources keeps of the user's cargo settings only the addresses of mirrors and
// registries, after which cargo names its cache's directories.
func cargoSources(settings string) ([]byte, error) {
	type source struct {
		ReplaceWith string `toml:"replace-with,omitempty"`
		Registry    string `toml:"registry,omitempty"`
		Index       string `toml:"index,omitempty"`
	}
	var kept struct {
		Source     map[string]source `toml:"source"`
		Registries map[string]source `toml:"registries"`
	}
	_, _ = toml.Decode(settings, &kept) // cargo cannot have used settings that are broken
	for _, sources := range []map[string]source{kept.Source, kept.Registries} {
		for name, s := range sources {
			if u, err := url.Parse(s.Registry + s.Index); err != nil || u.User != nil || u.RawQuery != "" || s == (source{}) {
				delete(sources, name)
			}
		}
	}
	return toml.Marshal(kept)
}
