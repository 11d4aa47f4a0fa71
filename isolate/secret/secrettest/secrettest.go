// Package secrettest makes up credentials for tests, each in a file such as
// people commit. They are drawn at run time, so no scanner finds one in the source.
package secrettest

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// A Credential is a file with a secret in it.
type Credential struct {
	Kind    string   // unique, and finer than the kind of a match
	File    string   // unique, and not a name that is withheld
	Text    string   // of the file
	Secrets []string // in order; one for each line of a private key
}

// All returns one credential of each kind. A seed always gives the same ones.
func All(seed uint64) []Credential {
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	return slices.Concat(d.tokens(), d.passwords(), d.keys())
}

const (
	digits    = "0123456789"
	hex       = digits + "abcdef"
	capitals  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letters   = capitals + "abcdefghijklmnopqrstuvwxyz"
	alnum     = letters + digits
	base64Std = alnum + "+/"
	base64URL = alnum + "-_"
)

type dice struct{ *rand.Rand }

func (d dice) text(alphabet string, n int) string {
	drawn := make([]byte, n)
	for i := range drawn {
		drawn[i] = alphabet[d.IntN(len(alphabet))]
	}
	return string(drawn)
}

func (d dice) bytes(n int) string {
	drawn := make([]byte, n)
	for i := range drawn {
		drawn[i] = byte(d.Uint32())
	}
	return string(drawn)
}

// in puts secrets in the places of a layout's verbs.
func in(kind, extension, layout string, secrets ...string) Credential {
	values := make([]any, len(secrets))
	for i, secret := range secrets {
		values[i] = secret
	}
	return Credential{kind, kind + extension, fmt.Sprintf(layout, values...), secrets}
}

// tokens have a shape, so nothing around them says what they are.
func (d dice) tokens() (all []Credential) {
	places := [][2]string{
		{".py", "client = connect(\"%s\", retries=3)\n"}, {".yaml", "service:\n  login: %s\n  retries: 3\n"},
		{".json", "{\"login\": \"%s\", \"retries\": 3}\n"}, {".sh", "#!/bin/sh\ndeploy --as %s --retries 3\n"},
		{".md", "# Notes\n\nLog in with `%s`.\n"}, {".txt", "%s\n"},
	}
	for i, token := range [][2]string{
		{"age", "AGE-SECRET-KEY-1" + d.text("QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", 58)},
		{"anthropic", "sk-ant-api03-" + d.text(base64URL, 93) + "AA"},
		{"atlassian", "ATATT3" + d.text(base64URL, 177) + "=" + d.text("0123456789ABCDEF", 8)},
		{"aws-id", "AKIA" + d.text(capitals+"234567", 16)},
		{"databricks", "dapi" + d.text(hex, 32)},
		{"deepseek", "sk-" + d.text(hex, 32)},
		{"digitalocean", "dop_v1_" + d.text(hex, 64)},
		{"docker-hub", "dckr_pat_" + d.text(base64URL, 27)},
		{"doppler", "dp.pt." + d.text(alnum, 43)},
		{"github-app", "ghs_" + d.text(alnum, 36)},
		{"github-classic", "ghp_" + d.text(alnum, 36)},
		{"github-fine", "github_pat_" + d.text(alnum, 22) + "_" + d.text(alnum, 59)},
		{"gitlab", "glpat-" + d.text(base64URL, 20)},
		{"google-api", "AIza" + d.text(base64URL, 35)},
		{"google-client", "GOCSPX-" + d.text(base64URL, 28)},
		{"google-oauth", "ya29." + d.text(base64URL, 160)},
		{"grafana", "glsa_" + d.text(alnum, 32) + "_" + d.text(hex, 8)},
		{"groq", "gsk_" + d.text(alnum, 52)},
		{"hugging-face", "hf_" + d.text(letters, 34)},
		{"jwt", "eyJ" + d.text(alnum, 33) + ".eyJ" + d.text(base64URL, 80) + "." + d.text(base64URL, 43)},
		{"linear", "lin_api_" + d.text(alnum, 40)},
		{"mailgun", "key-" + d.text(hex, 32)},
		{"npm", "npm_" + d.text(alnum, 36)},
		{"openai", "sk-proj-" + d.text(base64URL, 156)},
		{"openrouter", "sk-or-v1-" + d.text(hex, 64)},
		{"pypi", "pypi-Ag" + d.text(base64URL, 170)},
		{"rubygems", "rubygems_" + d.text(hex, 48)},
		{"sendgrid", "SG." + d.text(base64URL, 22) + "." + d.text(base64URL, 43)},
		{"shopify", "shpat_" + d.text(hex, 32)},
		{"slack", "xoxb-" + d.text(digits, 12) + "-" + d.text(digits, 13) + "-" + d.text(alnum, 24)},
		{"stripe", "sk_live_" + d.text(alnum, 99)},
		{"stripe-webhook", "whsec_" + d.text(alnum, 32)},
		{"twilio", "SK" + d.text(hex, 32)},
		{"vault", "hvs." + d.text(base64URL, 90)},
	} {
		place := places[i%len(places)]
		all = append(all, in(token[0], place[0], place[1], token[1]))
	}
	return all
}

// passwords are known by their place.
func (d dice) passwords() []Credential {
	password := func() string { return d.text(capitals, 1) + d.text(digits, 1) + d.text(alnum, 13) + "q" }
	return []Credential{
		in("postgres-url", ".py", "DATABASE = \"postgres://app:%s@db.internal:5432/app\"\n", password()),
		in("mongodb-url", ".js", "connect('mongodb+srv://app:%s@cluster0.internal/app?w=majority')\n", password()+"%40"),
		in("redis-url", ".yaml", "cache: redis://:%s@cache.internal:6379/0\n", password()+"@"+d.text(alnum, 4)),
		in("git-url", ".txt", "git+https://%s@git.internal/team/lib.git\n", d.text(hex, 40)),
		in("mysql-dsn", ".go", "package db\n\nconst dsn = \"app:%s@tcp(db.internal:3306)/app\"\n", password()),
		in("oracle-url", ".conf", "url=jdbc:oracle:thin:app/%s@db.internal:1521:orcl\n", password()),
		in("jdbc-url", ".conf", "url=jdbc:postgresql://db.internal/app?user=app&password=%s&ssl=true\n", password()),
		in("sql-server", ".json", "{\"Main\": \"Server=db.internal;User Id=sa;Password=%s;Encrypt=True\"}\n", password()+"!"),
		in("azure-storage", ".conf", "AccountName=app;AccountKey=%s;EndpointSuffix=storage.internal\n", d.text(base64Std, 86)+"=="),
		in("azure-signature", ".txt", "https://storage.internal/a?sv=2024-11-04&sig=%s&sp=r\n", d.text(alnum, 43)+"%3D"),
		in("aws-variable", ".sh", "AWS_SECRET_ACCESS_KEY=%s\n", d.text(base64Std, 40)),
		in("aws-profile", ".ini", "[default]\naws_secret_access_key = %s\n", d.text(base64Std, 40)),
		in("shell-export", ".sh", "export DB_PASSWORD='%s'\n", "Wint3r&"+d.text(alnum, 5)),
		in("compose", ".yaml", "environment:\n  POSTGRES_PASSWORD: %s\n", password()),
		in("pod", ".yaml", "env:\n  - name: DB_PASSWORD\n    value: \"%s\"\n", password()),
		in("django", ".py", "SECRET_KEY = '%s'\n", "k7"+d.text(hex+"ghijklmnopqrstuvwxyz!@#$%^&*(-_=+)", 48)),
		in("wordpress", ".php", "<?php\ndefine( 'DB_PASSWORD', '%s' );\n", password()),
		in("maven", ".xml", "<server>\n  <password>%s</password>\n</server>\n", password()),
		in("typed-constant", ".rs", "const API_KEY: &str = \"%s\";\n", d.text(hex, 32)),
		in("netrc", ".txt", "machine git.internal login app password %s\n", d.text(hex, 32)),
		in("bearer", ".sh", "curl -H \"Authorization: Bearer %s\" https://api.internal\n", d.text(alnum, 40)),
		in("basic", ".http", "GET /\nAuthorization: Basic %s\n", encode("app:"+password())),
		in("api-header", ".js", "fetch(url, {headers: {'X-Api-Key': '%s'}})\n", d.text(alnum, 32)),
		in("curl-user", ".sh", "curl -u app:%s https://api.internal\n", password()),
		in("docker-login", ".json", "{\"auths\": {\"images.internal\": {\"auth\": \"%s\"}}}\n", encode("app:"+password())),
		in("slack-webhook", ".txt", "https://hooks.slack.com/services/T"+d.text(capitals, 10)+"/B"+d.text(capitals, 10)+"/%s\n", d.text(alnum, 24)),
		in("discord-webhook", ".txt", "https://discord.com/api/webhooks/"+d.text(digits, 19)+"/%s\n", d.text(base64URL, 68)),
		in("telegram", ".py", "bot = Bot(\""+d.text(digits, 10)+":%s\")\n", "AA"+d.text(base64URL, 33)),
	}
}
