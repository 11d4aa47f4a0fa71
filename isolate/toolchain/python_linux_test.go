package toolchain_test

import "testing"

// installEditable makes an environment that imports the project from tree, as 'pip install -e' does.
func installEditable(h *host, tree, venv string) {
	h.commit(files{"pyproject.toml": "", "src/app.py": "print('baseline')"})
	h.write(tree, files{"src/app.py": "print('uncommitted')"})
	h.use("python3")
	h.shell(`python3 -m venv --without-pip "` + venv + `"
		for packages in "` + venv + `"/lib/*/site-packages; do echo "` + tree + `/src" > "$packages/app.pth"; done`)
	h.write(venv, files{"bin/app": "#!/bin/sh\nexec '" + venv + "/bin/python' -c 'import app'"})
}

const editAndImport = `app; echo "print('the worker')" > src/app.py; python -c 'import app'; ls src`

func TestEditableInstallImportsTheWorkersCode(t *testing.T) {
	for name, c := range map[string]struct {
		root, main, venv string
		active           bool
	}{
		"in the project":          {"project", "project", "project/.venv", false},
		"under another name":      {"project", "project", "project/env", true},
		"outside":                 {"project", "project", "envs/app", true},
		"linked work tree":        {"project", "main", "main/venv", false},
		"nested linked work tree": {"main/.trees/fix", "main", "main/.venv", true},
		"linked and outside":      {"project", "main", "envs/app", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHost(t)
			h.root, h.mainRoot = h.home+"/"+c.root, h.home+"/"+c.main
			installEditable(h, h.mainRoot, h.home+"/"+c.venv)
			h.write(h.mainRoot, files{".env": secret})
			if c.active {
				h.env["VIRTUAL_ENV"] = h.home + "/" + c.venv
			}
			h.expect(editAndImport, "baseline\nthe worker\napp.py")
		})
	}
}

func TestEnvironmentLeftActiveFromAnotherProject(t *testing.T) {
	h := newHost(t)
	h.commit(files{"app.py": ""})
	h.write(h.home, files{"other/.git/HEAD": "", "other/.venv/pyvenv.cfg": "home = /usr/bin", "other/.venv/bin/python3": says(secret)})
	h.env["VIRTUAL_ENV"], h.env["PATH"] = "$HOME/other/.venv", "$HOME/other/.venv/bin"
	h.expect("echo $VIRTUAL_ENV", "")
}

func TestInterpreterBehindUvsVersionLink(t *testing.T) {
	h := newHost(t)
	const pythons = ".local/share/uv/python/"
	h.commit(files{"app.py": ""})
	h.write(h.home, files{
		pythons + "cpython-3.13.1/bin/python3.13": says("3.13.1"),
		pythons + "cpython-3.13.1/bin/python3":    "-> python3.13",
		pythons + "cpython-3.13":                  "-> $HOME/" + pythons + "cpython-3.13.1",
		".local/share/uv/credentials/tokens":      secret,
		"project/.venv/pyvenv.cfg":                "home = $HOME/" + pythons + "cpython-3.13/bin",
		"project/.venv/bin/python":                "-> $HOME/" + pythons + "cpython-3.13/bin/python3.13",
	})
	h.compiled(".local/bin/uv")
	h.expect("python", "3.13.1")
	h.env["PATH"] = "$HOME/.local/bin"
	h.expect("python; uv uv", "3.13.1\nuv")
}
