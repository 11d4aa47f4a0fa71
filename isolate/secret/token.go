package secret

import (
	"strings"
	"sync"
)

// A shape is a token that its prefix gives away.
type shape struct {
	kind, prefix string
	body         charset
	least, most  int // bytes of the body; most is 0 for no limit
}

// Of two prefixes that both fit, the first counts.
var shapes = []shape{
	{"1password-token", "ops_eyJ", anyBase64, 100, 0},
	{"age-key", "AGE-SECRET-KEY-1", upper | digit, 58, 0},
	{"age-key", "AGE-SECRET-KEY-PQ-1", upper | digit, 58, 0},
	{"alibaba-access-key", "LTAI", alnum, 12, 20},
	{"anthropic-key", "sk-ant-", base64URL, 32, 0},
	{"artifactory-token", "AKCp", alnum, 60, 80},
	{"artifactory-token", "cmVmdGtu", alnum, 56, 56},
	{"atlassian-token", "ATATT3", base64URL | equals, 100, 0},
	{"aws-access-key", "AKIA", upper | digit, 16, 16},
	{"aws-access-key", "ASIA", upper | digit, 16, 16},
	{"aws-bedrock-key", "ABSKQmVkcm9ja", anyBase64, 80, 0},
	{"aws-session-token", "IQoJb3JpZ2lu", anyBase64, 100, 0},
	{"brevo-key", "xkeysib-", base64URL, 64, 0},
	{"buildkite-token", "bkua_", alnum, 40, 0},
	{"circleci-token", "CCIPAT_", word, 40, 0},
	{"crates-token", "cio", alnum, 32, 32},
	{"databricks-token", "dapi", lower | digit, 32, 32},
	{"digitalocean-token", "dop_v1_", alnum, 64, 0},
	{"digitalocean-token", "doo_v1_", alnum, 64, 0},
	{"digitalocean-token", "dor_v1_", alnum, 64, 0},
	{"docker-token", "dckr_pat_", base64URL, 24, 0},
	{"docker-token", "dckr_oat_", base64URL, 24, 0},
	{"doppler-token", "dp.pt.", alnum, 40, 0},
	{"doppler-token", "dp.st.", base64URL | dot, 40, 0},
	{"dropbox-token", "sl.", base64URL | dot, 130, 0},
	{"figma-token", "figd_", base64URL, 38, 0},
	{"fly-token", "fm2_", anyBase64, 100, 0},
	{"github-token", "ghp_", alnum, 30, 0},
	{"github-token", "gho_", alnum, 30, 0},
	{"github-token", "ghu_", alnum, 30, 0},
	{"github-token", "ghs_", alnum, 30, 0},
	{"github-token", "ghr_", alnum, 30, 0},
	{"github-token", "github_pat_", word, 60, 0},
	{"gitlab-token", "glpat-", base64URL | dot, 20, 0},
	{"gitlab-token", "gldt-", base64URL | dot, 20, 0},
	{"gitlab-token", "glrt-", base64URL | dot, 20, 0},
	{"gitlab-token", "glptt-", base64URL | dot, 20, 0},
	{"google-api-key", "AIza", base64URL, 35, 35},
	{"google-client-secret", "GOCSPX-", base64URL, 24, 0},
	{"google-token", "ya29.", base64URL | dot, 40, 0},
	{"google-token", "1//0", base64URL, 40, 0},
	{"grafana-token", "glsa_", word, 40, 0},
	{"grafana-token", "glc_", anyBase64, 32, 0},
	{"groq-key", "gsk_", alnum, 48, 0},
	{"heroku-key", "HRKU-", base64URL, 36, 0},
	{"hugging-face-token", "hf_", alnum, 34, 40},
	{"jwt", "eyJ", base64URL | dot, 40, 0},
	{"langsmith-key", "lsv2_", word, 40, 0},
	{"linear-key", "lin_api_", alnum, 40, 0},
	{"mailgun-key", "key-", lower | digit, 32, 32},
	{"mapbox-token", "sk.eyJ", base64URL | dot, 60, 0},
	{"netlify-token", "nfp_", alnum, 36, 0},
	{"new-relic-key", "NRAK-", upper | digit, 27, 0},
	{"notion-token", "ntn_", alnum, 40, 0},
	{"notion-token", "secret_", alnum, 43, 43},
	{"npm-token", "npm_", alnum, 36, 0},
	{"nuget-key", "oy2", lower | digit, 43, 43},
	{"openai-key", "sk-proj-", base64URL, 32, 0},
	{"openai-key", "sk-svcacct-", base64URL, 32, 0},
	{"openai-key", "sk-admin-", base64URL, 32, 0},
	{"openrouter-key", "sk-or-", base64URL, 32, 0},
	{"api-key", "sk-", base64URL, 32, 0}, // OpenAI's old form, which DeepSeek and many others copy
	{"perplexity-key", "pplx-", alnum, 40, 0},
	{"planetscale-token", "pscale_", base64URL | dot, 36, 0},
	{"postman-key", "PMAK-", base64URL, 50, 0},
	{"pulumi-token", "pul-", lower | digit, 40, 40},
	{"pypi-token", "pypi-Ag", base64URL, 50, 0},
	{"replicate-token", "r8_", alnum, 37, 40},
	{"rubygems-key", "rubygems_", lower | digit, 48, 0},
	{"sendgrid-key", "SG.", base64URL | dot, 60, 70},
	{"sentry-token", "sntrys_", anyBase64, 60, 0},
	{"sentry-token", "sntryu_", alnum, 60, 0},
	{"shopify-token", "shpat_", alnum, 32, 0},
	{"shopify-token", "shpca_", alnum, 32, 0},
	{"shopify-token", "shppa_", alnum, 32, 0},
	{"shopify-token", "shpss_", alnum, 32, 0},
	{"slack-token", "xoxb-", base64URL, 24, 0},
	{"slack-token", "xoxp-", base64URL, 24, 0},
	{"slack-token", "xoxa-", base64URL, 24, 0},
	{"slack-token", "xoxc-", base64URL, 24, 0},
	{"slack-token", "xoxe-", base64URL, 24, 0},
	{"slack-token", "xoxr-", base64URL, 24, 0},
	{"slack-token", "xoxs-", base64URL, 24, 0},
	{"slack-token", "xapp-", base64URL, 24, 0},
	{"sonar-token", "squ_", alnum, 40, 40},
	{"sonar-token", "sqp_", alnum, 40, 40},
	{"sonar-token", "sqa_", alnum, 40, 40},
	{"square-token", "sq0atp-", base64URL, 22, 0},
	{"square-token", "sq0csp-", base64URL, 40, 0},
	{"stripe-key", "sk_live_", alnum, 20, 0},
	{"stripe-key", "sk_test_", alnum, 20, 0},
	{"stripe-key", "rk_live_", alnum, 20, 0},
	{"stripe-key", "rk_test_", alnum, 20, 0},
	{"supabase-key", "sbp_", alnum, 40, 0},
	{"supabase-key", "sb_secret_", base64URL, 28, 0},
	{"tailscale-key", "tskey-", base64URL, 30, 0},
	{"terraform-token", "atlasv1.", base64URL, 60, 0},
	{"twilio-key", "SK", lower | digit, 32, 32},
	{"vault-token", "hvs.", base64URL, 24, 0},
	{"vault-token", "hvb.", base64URL, 60, 0},
	{"webhook-secret", "whsec_", base64Std | equals, 24, 0},
	{"xai-key", "xai-", alnum, 60, 0},

	// Of these only the last part is secret.
	{"discord-webhook", "discord.com/api/webhooks/", base64URL | plusSlash, 70, 0},
	{"discord-webhook", "discordapp.com/api/webhooks/", base64URL | plusSlash, 70, 0},
	{"slack-webhook", "hooks.slack.com/", base64Std, 44, 0},
	{"telegram-token", "AA", base64URL, 32, 33},
}

// shapesByStart has a list of shapes for each pair of first bytes, by a hash that may collide.
var shapesByStart = sync.OnceValue(func() *[1 << 12][]shape {
	var table [1 << 12][]shape
	for _, s := range shapes {
		table[startHash(s.prefix)] = append(table[startHash(s.prefix)], s)
	}
	return &table
})

func startHash(text string) int { return (int(text[0])<<6 ^ int(text[1])) & (1<<12 - 1) }

// A shapeFinder finds the tokens of one text, from its start to its end.
type shapeFinder struct {
	text   string
	shapes *[1 << 12][]shape
	next   int // where the next token may start
}

func newShapeFinder(text string) shapeFinder { return shapeFinder{text: text, shapes: shapesByStart()} }

// at returns the token that starts at a word's start.
func (f *shapeFinder) at(start int) (Match, bool) {
	if start < f.next || start+2 > len(f.text) {
		return Match{}, false
	}
	for _, s := range f.shapes[startHash(f.text[start:])] {
		if !strings.HasPrefix(f.text[start:], s.prefix) {
			continue
		}
		end := s.body.skip(f.text, start+len(s.prefix))
		if end-start > longValue {
			f.next = end
		}
		if m, ok := s.match(f.text, start, dot.skipBack(f.text, end)); ok { // a full stop ends the sentence
			return m, true
		}
	}
	return Match{}, false
}

func (s shape) match(text string, start, end int) (Match, bool) {
	body := text[min(start+len(s.prefix), end):end]
	if len(body) < s.least || s.most > 0 && (len(body) > s.most || insideBase64(text, start, end)) {
		return Match{}, false
	}
	switch s.kind {
	case "jwt": // with fewer parts it is any JSON, or unsigned
		if strings.Count(body, ".") < 2 {
			return Match{}, false
		}
	case "telegram-token": // it follows the bot's number
		if colon := start - 1; colon < 0 || text[colon] != ':' || colon-digit.skipBack(text, colon) < 8 {
			return Match{}, false
		}
	case "discord-webhook", "slack-webhook":
		body = body[strings.LastIndexByte(body, '/')+1:]
		if start = end - len(body); len(body) < 20 {
			return Match{}, false
		}
	}
	// A short body of one case can be pronounceable by chance, and is no name anyway.
	isName := wordShare(body) > 0.8 && (len(body) > 27 || !(upper | digit).all(body))
	return Match{start, end, s.kind}, !isName && !containsAny(body, sampleMarks)
}

// insideBase64 reports whether a word is only a piece of something longer, such as an image.
func insideBase64(text string, start, end int) bool {
	const enough = 40
	before, after := text[max(start-enough, 0):start], text[end:min(end+enough, len(text))]
	isData := func(s string) bool { return len(s) == enough && base64Std.all(s) && isRandom(s) }
	return word.at(text, end) || isData(before) || isData(after)
}
