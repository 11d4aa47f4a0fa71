package toolchain_test

import "testing"

func TestToolsUnderHome(t *testing.T) {
	pyenv := files{
		".pyenv/shims/python3":                      "",
		".pyenv/version":                            "3.11.7\n",
		".pyenv/versions/3.11.7/bin/python3":        says("3.11.7"),
		".pyenv/versions/3.12.9/bin/python3":        says("3.12.9"),
		".pyenv/versions/3.12.10/bin/python3":       says("3.12.10"),
		".pyenv/versions/other":                     "-> 3.11.7/envs/other",
		".pyenv/versions/3.11.7/envs/other/bin/app": says(secret),
	}
	pyenv[".pyenv/versions/3.11.7/envs/other/pyvenv.cfg"] = "home = $HOME/.pyenv/versions/3.11.7/bin"
	mise := files{
		".local/share/mise/shims/node":                     "",
		".local/share/mise/installs/node/20.1.0/bin/node":  says("20"),
		".local/share/mise/installs/node/22.2.0/bin/node":  says("22"),
		".local/share/mise/installs/node/lts":              "-> ./22.2.0",
		".local/share/mise/installs/ripgrep/14.0.0/rg":     says("rg"),
		".config/mise/config.toml":                         "[env]\nKEY = '" + secret + "'\n[tools]\nnode = 'lts'\nripgrep = ['14']",
		".local/share/mise/trusted-configs/another/secret": secret,
	}
	const pnpmLauncher = "#!/bin/sh\n" + `basedir=$(dirname "$(echo "$0" | sed -e 's,\\,/,g')")` + "\necho pnpm"
	for name, c := range map[string]struct {
		home, project      files
		path, script, want string
	}{
		"nvm": {
			home: files{
				".nvm/versions/node/v22.1.0/bin/node":                 says("22"),
				".nvm/versions/node/v22.1.0/bin/npm":                  "-> ../lib/node_modules/npm/cli",
				".nvm/versions/node/v22.1.0/lib/node_modules/npm/cli": says("npm"),
				".nvm/versions/node/v22.1.0/etc/npmrc":                secret,
			},
			path: "$HOME/.nvm/versions/node/v22.1.0/bin", script: "node; npm", want: "22\nnpm",
		},
		"pyenv's default": {home: pyenv, path: "$HOME/.pyenv/shims", script: "python3", want: "3.11.7"},
		"pyenv's local version": {
			home: pyenv, project: files{".python-version": "\ufeff3.12\r\n"},
			path: "$HOME/.pyenv/shims", script: "python3", want: "3.12.10",
		},
		"pyenv and another project's environment": {
			home: pyenv, project: files{".python-version": "other\n3.11.7/envs/other\n..", "app.py": ""},
			path: "$HOME/.pyenv/shims", script: "python3", want: "3.11.7",
		},
		"mise's default": {home: mise, path: "$HOME/.local/share/mise/shims", script: "node; rg", want: "22\nrg"},
		"mise's local version": {
			home: mise, project: files{"mise.toml": "[tools]\nnode = { version = '20' }\n'..' = 'trusted-configs'\nripgrep = '../..'"},
			path: "$HOME/.local/share/mise/shims", script: "node; rg", want: "20\nrg",
		},
		"mise, activated": {home: mise, path: "$HOME/.local/share/mise/installs/node/lts/bin", script: "node", want: "22"},
		"asdf": {
			home:    files{".asdf/shims/go": "", ".asdf/installs/golang/1.25.0/go/bin/go": says("1.25")},
			project: files{".tool-versions": "golang 1.25.0 # pinned\n"},
			path:    "$HOME/.asdf/shims", script: "go", want: "1.25",
		},
		"programs": {
			home: files{
				"go/bin/lint": "-> /bin/echo", "go/src/other/main.go": secret,
				".local/bin/black": "-> $HOME/.local/share/pipx/venvs/black/bin/black",
				".local/bin/mine":  "-> $HOME/other/bin/mine", "other/bin/mine": says(secret),
				".local/bin/node": "-> ../../node-22/bin/node", "node-22/bin/node": says("22"),
				".local/share/pipx/venvs/black/bin/black": says("black"),
				".local/share/keyrings/login":             secret,
			},
			path: "$HOME/go/bin:$HOME/.local/bin", script: "lint lint; black; node", want: "lint\nblack\n22",
		},
		"pnpm": {
			home: files{".local/share/pnpm/pnpm": pnpmLauncher, ".local/share/pnpm/store/v10/file": secret},
			path: "$HOME/.local/share/pnpm", script: "pnpm", want: "pnpm",
		},
		"personal directories": {
			home: files{"bin/deploy": says(secret), "bin/python3": "", "other/bin/mine": says(secret), "script": says(secret)},
			path: "$HOME/bin:$HOME/other/bin:$HOME:.:", script: "true",
		},
		"a committed link on PATH": {
			home:    files{"other/bin/node": says(secret)},
			project: files{"bin/node": "-> $HOME/other/bin/node", "tools": "-> $HOME/other"},
			path:    "$HOME/project/bin:$HOME/project/tools/bin", script: "true",
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			h.write(h.home, c.home)
			h.commit(c.project)
			h.env["PATH"], h.commands = c.path, []string{"mine && deploy"}
			h.expect(c.script, c.want)
		})
	}
}
