package toolchain_test

import (
	"os"
	"testing"
)

func installWorkspace(h *host, tree string) {
	h.use("node")
	h.commit(files{
		"package.json":              "{}",
		"packages/lib/package.json": "{}",
		"packages/lib/index.js":     "module.exports = require('dep')",
	})
	h.write(tree, files{
		"packages/lib/index.js":                  "module.exports = 'uncommitted'",
		"packages/lib/node_modules/dep/index.js": "module.exports = 'nested'",
		"node_modules/dep/index.js":              "module.exports = 'hoisted'",
		"node_modules/lib":                       "-> ../packages/lib",
		"node_modules/linked":                    "-> $HOME/other",
		"node_modules/.cache/bundle.js":          secret,
		"../other/index.js":                      secret,
		"../.npmrc":                              secret,
	})
}

const requireBoth = `node -p "require('dep') + ' ' + require('lib')"`

func TestNodeWorkspace(t *testing.T) {
	eachWorkspace(t, func(h *host) {
		installWorkspace(h, h.root)
		h.expect(requireBoth+`
			for dir in node_modules/.cache/a node_modules/.vite-temp packages/lib/node_modules/.vite/deps; do
				mkdir -p $dir && touch $dir/file
			done
			(echo broken > node_modules/dep/index.js) 2>/dev/null`, "hoisted nested")
		if entries, _ := os.ReadDir(h.root + "/packages/lib/node_modules"); len(entries) != 1 {
			h.Errorf("the user's node_modules gained entries: %v", entries)
		}

		before := h.discover().Fingerprint
		h.write(h.root, files{"node_modules/later/index.js": "module.exports = 'later'"})
		if h.discover().Fingerprint == before {
			h.Error("the fingerprint missed a new package")
		}
		h.expect(requireBoth+`; node -p "require('later')"`, "hoisted nested\nlater")
	})
}

func TestNodeModulesOfTheMainWorkTree(t *testing.T) {
	eachWorkspace(t, func(h *host) {
		h.mainRoot = h.home + "/main"
		installWorkspace(h, h.mainRoot)
		h.expect(requireBoth, "hoisted nested")
	})
}

func TestLinksDoNotChooseDependencies(t *testing.T) {
	planted := files{"node_modules": "-> $HOME/other/node_modules", ".venv": "-> ../other/.venv"}
	for name, plant := range map[string]func(*host){
		"committed":         func(h *host) { h.commit(planted) },
		"on another branch": func(h *host) { h.write(h.root, planted) },
		"in a parent": func(h *host) {
			h.write(h.checkout, files{"app/package.json": "{}", "app/setup.py": ""})
			h.write(h.root, files{"app": "-> ../other"})
		},
		"written by a worker": func(h *host) {
			h.write(h.root, files{"node_modules/x": secret, ".venv/pyvenv.cfg": "home = /usr/bin\n" + secret})
			h.write(h.checkout, files{"node_modules": "-> /tmp", ".venv": "-> /tmp"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			h.commit(files{"package.json": "{}", "app.py": ""})
			h.write(h.home, files{"other/node_modules/x": secret, "other/.venv/pyvenv.cfg": "home = /usr/bin\n" + secret})
			plant(h)
			h.env["VIRTUAL_ENV"] = h.root + "/.venv"
			h.expect("true", "")
		})
	}
}
