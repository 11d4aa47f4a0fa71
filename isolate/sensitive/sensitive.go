// Package sensitive knows the names of files that hold credentials. It looks at
// names alone, and takes no source file, such as credentials.go, for one.
package sensitive

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// All these are in lower case.
var (
	names = []string{
		".env", ".envrc", ".dev.vars", ".secret", ".secrets", "api-key", "credentials", "kubeconfig",
		".npmrc", ".pypirc", "pip.conf", "pip.ini", ".netrc", "_netrc", ".authinfo", ".git-credentials",
		".pgpass", ".my.cnf", ".mylogin.cnf", ".htpasswd", ".dockercfg", ".dockerconfigjson", ".s3cfg", ".boto", "rclone.conf",
		".vault-token", ".vault_pass", ".vault_pass.txt", ".vault-password", ".terraformrc", ".databrickscfg", ".sentryclirc",
		".ftpconfig", "sftp-config.json", "auth.json", "local.settings.json", "wp-config.php", "key.properties", "keystore.properties",
		".bash_history", ".zsh_history", ".python_history", ".psql_history", ".mysql_history",
	}
	extensions = []string{
		".pem", ".key", ".ppk", ".p8", ".pk8", ".p12", ".pfx", ".pkcs12", ".jks", ".jceks", ".keystore", ".keytab", ".kdbx",
		".env", ".tfstate", ".tfvars", ".kubeconfig", ".ovpn", ".publishsettings", ".secret",
	}
	// stems has patterns for the rest of a name, by its extension; a hyphen stands for an
	// underscore too. A Kubernetes service-account.yaml or a chart's secret.yaml is ordinary source.
	stems = map[string][]string{
		"": {"id-rsa*", "id-dsa*", "id-ecdsa*", "id-ed25519*", "*-id-rsa", "deploy-rsa", "*-ed25519", "ssh-host-*-key", "kubeconfig-*", "*-kubeconfig"},
		".json": {
			"credentials", "credentials.*", "*-credentials", ".credentials", "secrets", "secrets.*", "*.secrets", "kubeconfig", "*.tfvars", "*.tfstate",
			"*service-account", "*service-account-key*", "service-account-*", "service-account.*", "serviceaccount", "serviceaccountkey*",
			"*-sa-key", "sa-key", "gcp-key", "client-secret*", "*firebase-adminsdk*",
		},
		".yaml":       {"credentials", "secrets", "secrets.*", "kubeconfig", "kubeconfig-*", "kubeconfig.*", "*-kubeconfig", "*.kubeconfig"},
		".toml":       {"credentials", "secrets", "secrets.*", ".secrets"},
		".ini":        {"credentials", "secrets"},
		".properties": {"credentials", "secrets"},
		".txt":        {"credentials", "secrets"},
		".csv":        {"credentials", "*-credentials", "*accesskeys", "rootkey"},
	}
	// paths are secret only in their directory.
	paths       = []string{".docker/config.json", ".config/gh/hosts.yml", ".m2/settings.xml", ".gradle/gradle.properties", ".vscode/sftp.json"}
	directories = []string{".ssh", ".aws", ".azure", ".kube", ".gnupg", ".gcloud", ".oci", ".secrets", ".password-store"}
	// toolSettings may hold a registry's token. A project's own are needed to build it.
	toolSettings = []string{"npmrc", ".yarnrc", ".yarnrc.yml", "pip.conf", "pip.ini", "uv.toml", ".condarc", "condarc", ".mambarc"}

	samples = []string{"example", "sample", "template", "dist"}
	backups = []string{"~", ".bak", ".backup", ".old", ".orig", ".save"}
)

// Version differs whenever the names do.
func Version() string {
	return fmt.Sprint(names, extensions, stems, paths, directories, toolSettings, samples, backups)
}

// Reason says why the file at a slash-separated path is taken for a secret, or returns "".
func Reason(file string) string {
	file = strings.ToLower(file)
	dir, name := path.Split(file)
	switch name = original(name); {
	case isSample(name):
	case isSecretName(name), slices.ContainsFunc(paths, func(end string) bool { return endsIn(file, end) }):
		return "its name suggests a secret"
	case slices.Contains(extensions, path.Ext(name)):
		return path.Ext(name) + " files often hold secrets"
	}
	for part := range strings.SplitSeq(dir, "/") {
		if IsDirectory(part) {
			return part + " directories hold secrets"
		}
	}
	return ""
}

// IsDirectory reports whether all in a directory of this name is secret.
func IsDirectory(name string) bool { return slices.Contains(directories, strings.ToLower(name)) }

// IsSettings reports whether name is that of a file in which people keep credentials for
// their tools. Unlike a certificate or a key for tests, no library needs one of its own.
func IsSettings(name string) bool {
	name = original(strings.ToLower(name))
	return slices.Contains(toolSettings, name) || strings.HasPrefix(name, ".") && !isSample(name) && isSecretName(name)
}

// original returns the name of the file that name is a backup of, or else name.
func original(name string) string {
	for _, suffix := range backups {
		if rest, ok := strings.CutSuffix(name, suffix); ok {
			return original(rest)
		}
	}
	return name
}

// isSample reports whether name is like .env.example, example.env or secrets.example.json.
func isSample(name string) bool {
	ext := path.Ext(name)
	if ext == ".env" {
		return slices.Contains(samples, strings.TrimSuffix(name, ext))
	}
	if stems[format(ext)] != nil {
		name = strings.TrimSuffix(name, ext)
	}
	return slices.Contains(samples, name[strings.LastIndexAny(name, ".-_")+1:])
}

func isSecretName(name string) bool {
	for _, start := range []string{".env.", ".env-", ".env_", ".envrc.", "terraform.tfstate."} {
		if strings.HasPrefix(name, start) {
			return true
		}
	}
	ext := path.Ext(name)
	stem := strings.ReplaceAll(strings.TrimSuffix(name, ext), "_", "-")
	return slices.Contains(names, name) || slices.ContainsFunc(stems[format(ext)], func(pattern string) bool {
		matched, _ := path.Match(pattern, stem) // the patterns are ours
		return matched
	})
}

func format(ext string) string {
	if ext == ".yml" {
		return ".yaml"
	}
	return ext
}

func endsIn(file, end string) bool {
	dir, ok := strings.CutSuffix(file, end)
	return ok && (dir == "" || strings.HasSuffix(dir, "/"))
}
