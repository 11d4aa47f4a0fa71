package secret

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"git-dst/isolate/secret/secrettest"
)

var seeds = flag.Uint64("seeds", 20, "sets of made-up credentials to try")

func values(text string) (found []string) {
	for _, m := range Find(text) {
		found = append(found, text[m.Start:m.End])
	}
	return found
}

func eachLine(layout string) func(string) string {
	return func(text string) string {
		var shown strings.Builder
		for n, line := range slices.Collect(strings.Lines(text)) {
			fmt.Fprintf(&shown, layout, n+1, strings.TrimSuffix(line, "\n"))
		}
		return shown.String()
	}
}

func inJSON(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return quoted.String()
}

// settings are the ways in which a file reaches a model.
var settings = map[string]func(string) string{
	"file":         func(text string) string { return text },
	"CRLF":         eachLine("%[2]s\r\n"),
	"cat -n":       eachLine("%6d\t%s\n"),
	"read":         eachLine("%d\t%s\n"),
	"arrows":       eachLine("%6d→%s\n"),
	"grep":         eachLine("src/main/resources/Deployment/Staging/notes.txt:%d:%s\n"),
	"grep context": eachLine("notes-%d-%s\n"),
	"coloured":     eachLine("\x1b[32m\x1b[K%d\x1b[m\x1b[K:\x1b[01;31m%s\x1b[m\n"),
	"added":        eachLine("+%[2]s\n"),
	"removed":      eachLine("-%[2]s\n"),
	"comment":      eachLine("# %[2]s\n"),
	"JSON":         inJSON,
	"JSON twice":   func(text string) string { return inJSON(inJSON(eachLine("%d\t%s\r\n")(text))) },
	"traceback": func(text string) string {
		repr := strings.NewReplacer(`\`, `\\`, "\n", `\n`, `'`, `\'`).Replace(text)
		return "Traceback (most recent call last):\n  File \"app.py\", line 3, in <module>\nValueError: cannot parse b'" + repr + "'\n"
	},
}

func TestEveryCredentialIsFoundInEverySetting(t *testing.T) {
	for seed := range *seeds {
		for _, c := range secrettest.All(seed) {
			for name, show := range settings {
				text := show(c.Text)
				if got := values(text); !slices.Equal(got, c.Secrets) {
					t.Errorf("seed %d, %s, %s: found %q in\n%s", seed, c.Kind, name, got, text)
				}
				checkPromises(t, text)
			}
		}
	}
}

func TestKeysAreFoundInCutOutput(t *testing.T) {
	for seed := range *seeds {
		for _, c := range secrettest.All(seed) {
			if !slices.Contains([]string{"rsa", "encrypted", "openssh", "pgp", "helm", "putty"}, c.Kind) {
				continue
			}
			for _, name := range []string{"file", "CRLF", "cat -n", "grep", "added"} {
				lines := slices.Collect(strings.Lines(settings[name](c.Text)))
				at := func(secret string) int {
					return slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, secret) })
				}
				second, fourth := at(c.Secrets[1]), at(c.Secrets[3])
				for cut, test := range map[string]struct{ shown, want []string }{
					"head":      {lines[:fourth], c.Secrets[:3]},
					"tail":      {lines[fourth:], c.Secrets[3:]},
					"last line": {lines[at(c.Secrets[len(c.Secrets)-1]):], c.Secrets[len(c.Secrets)-1:]},
					"middle":    {lines[second:fourth], c.Secrets[1:3]},
					"one line":  {lines[fourth : fourth+1], c.Secrets[3:4]},
				} {
					text := strings.Join(test.shown, "")
					if got := values(text); !slices.Equal(got, test.want) {
						t.Errorf("seed %d, %s, %s, %s: found %q in\n%s", seed, c.Kind, name, cut, got, text)
					}
				}
			}
		}
	}
}

func TestOrdinaryTextIsLeft(t *testing.T) {
	for _, text := range []string{
		"postgres://user:password@localhost/app", "postgres://postgres:postgres@db", "https://app:${DB_PASSWORD}@db", "amqp://%s:%s@%s",
		"https://user:<password>@host", "redis://:$REDIS_PW@cache", "https://host:8443/@scope/name", "ssh://git@host:22/a.git",
		"AKIA" + "IOSFODNN7EXAMPLE", "aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCY" + "EXAMPLEKEY",
		"ghp_" + strings.Repeat("x", 36), "sk-your-own-key-goes-here-before-you-start", "class=\"sk-folding-cube-animation-delay-second\"",
		"DB_PASSWORD=${DB_PASSWORD}", "DB_PASSWORD=$(cat /run/db1)", "password: '{{ vault_db1 }}'", "password = \"changeme123\"",
		"password = form.password1", "password := readLine2(os.Stdin)", "token = oauth2AccessToken", "secret: base64Encoded,",
		"if password == other1Value {", "resume(session, 'password', 'r=ab,s=xy,i=5')",
		"https://discord.com/api/webhooks/" + strings.Repeat("q7Z", 30) + "/", "Password: \"Enter 8 characters\"", "TOKEN = \"access_token\"", "secret_key = \"/etc/app/v2/signing\"",
		"Authorization: Bearer $TOKEN", "Authorization: Basic " + "dXNlcjpwYXNzd29yZA==", "PublicKeyToken=b77a5c561934e089",
		"password = \"DST_MASKED_password_1a2b3c4d\"", "postgres://app:DST_MASKED_9fQ2xL7pZk@db", "DST_MASKED_ghp_" + strings.Repeat("q7Z", 12),
		"if line == \"-----BEGIN RSA PRIVATE" + " KEY-----\" {\n\treturn parsePrivateKeyFromTheFollowingLines(rest)\n}",
		"golang.org/x/text v0.3.0 h1:g61tztE5qeGQ89tm6NTjjM9VPIm088od1l6aSorWRWg=\n",
	} {
		for name, show := range settings {
			if got := values(show(text)); got != nil {
				t.Errorf("%s: found %q in %s", name, got, text)
			}
		}
	}
}

func TestCertificatesAndPublicKeysAreLeft(t *testing.T) {
	all := secrettest.All(1)
	key := all[slices.IndexFunc(all, func(c secrettest.Credential) bool { return c.Kind == "rsa" })]
	for _, label := range []string{"CERTIFICATE", "PUBLIC KEY", "PGP PUBLIC KEY BLOCK", "PGP SIGNATURE"} {
		public := strings.ReplaceAll(key.Text, "RSA PRIVATE KEY", label)
		for name, show := range settings {
			if got := values(show(public + key.Text + public)); !slices.Equal(got, key.Secrets) {
				t.Errorf("%s, %s: found %d lines, want the key's %d", label, name, len(got), len(key.Secrets))
			}
		}
	}
}

var anyPlaceholder = regexp.MustCompile(PlaceholderPrefix + `\w+`)

// checkPromises checks what holds of any text.
func checkPromises(t *testing.T, text string) {
	t.Helper()
	var rest strings.Builder
	placeholders, end := anyPlaceholder.FindAllStringIndex(text, -1), 0
	for _, m := range Find(text) {
		touches := func(p []int) bool { return m.Start < p[1] && p[0] < m.End }
		if m.Start < end || m.End <= m.Start || m.Kind == "" || strings.ContainsAny(text[m.Start:m.End], "\r\n") || slices.ContainsFunc(placeholders, touches) {
			t.Fatalf("bad match %v in %q", m, text)
		}
		rest.WriteString(text[end:m.Start] + PlaceholderPrefix + "3fa9c1")
		end = m.End
	}
	rest.WriteString(text[end:])
	if left := values(rest.String()); left != nil {
		t.Fatalf("masking %q leaves %q", text, left)
	}
}

func FuzzFind(f *testing.F) {
	for _, c := range secrettest.All(0) {
		if len(c.Text) < 600 {
			f.Add(c.Text)
			f.Add(inJSON(c.Text))
		}
	}
	f.Fuzz(checkPromises)
}

// BenchmarkFind has source code, and texts that would make a careless rule quadratic.
func BenchmarkFind(b *testing.B) {
	files, _ := filepath.Glob("../../flows/*/*.go")
	var source []byte
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			b.Fatal(err)
		}
		source = append(source, data...)
	}
	for _, unit := range []string{
		string(source), "sk-", "password=", "token='", "a://b:c@", "@", `\`, "\x1b[1", "-END ", "d:", "q7Z/", strings.Repeat("q7Z/", 16) + "\n", strings.Repeat("q7Z", 14) + "=\n",
	} {
		name := unit[:min(len(unit), 9)]
		if unit == string(source) {
			name = "source"
		}
		text := strings.Repeat(unit, 1+(1<<20)/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Find(text)
			}
		})
	}
}
