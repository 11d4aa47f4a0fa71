package receipt

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"git-dst/isolate/secret"
)

type rewrite struct {
	pattern *regexp.Regexp
	with    string
}

// private matches what a command may hold that should not be published.
var private = sync.OnceValue(func() []rewrite {
	const before = `^|[\s=:,;("'<>|&@{\[` + "`]" // what a path may follow
	return []rewrite{
		{regexp.MustCompile(`://[^\s/]*@|://[^\s/:]*:\S*@`), "://…@"},
		{regexp.MustCompile(`(^|[\s="'])[\w.-]+:[^\s/]\S*@`), "$1…@"}, // user:password@host, without a scheme
		{regexp.MustCompile(`(://[^\s"'?]*\?)[^\s"']+`), "$1…"},
		{regexp.MustCompile(`\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AKIA|AIza)[\w-]{16,}`), "…"},
		{regexp.MustCompile(`(` + before + `|\s-\w+)/(?:home|Users)/[^\s/"';:|&]+($|[\s"';:|&])`), "$1…$2"},
		{regexp.MustCompile(`(["'])~?/[^"']*/([^"'/]*["'])`), "$1…/$2"},
		{regexp.MustCompile(`(` + before + `|\s-\w+|file://)(?:~|/[^\s/"';:|&]+)(?:/[^\s/"';:|&]+)*/`), "$1…/"},
	}
})

// scrubCommand is scrub for a shell command.
func scrubCommand(command, root string) string { return scrub(withoutValues(command), root) }

// scrub returns text without keys or the directories of this machine.
func scrub(text, root string) string {
	if len(root) > 1 {
		text = regexp.MustCompile(regexp.QuoteMeta(root)+`($|[/\s"';:|&)])`).ReplaceAllString(text, ".$1")
	}
	for _, match := range slices.Backward(secret.Find(text)) {
		text = text[:match.Start] + "…" + text[match.End:]
	}
	for _, r := range private() {
		text = r.pattern.ReplaceAllString(text, r.with)
	}
	return strings.ReplaceAll(text, "…/null", "/dev/null")
}
