package receipt

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// secretOptions has, for the programs that match, the options that take a secret though their names do not say so.
var secretOptions = []struct {
	programs string
	letters  string
	attached bool // only as -pVALUE: a word after -p is not its value
	long     []string
}{
	{programs: "mysql* mariadb* 7z*", letters: "p", attached: true},
	{programs: "sshpass mongo* login twine cypher-shell", letters: "p"},
	{programs: "redis-* valkey-* http https", letters: "a"},
	{programs: "sqlcmd bcp zip unzip", letters: "P"},
	{programs: "ldap*", letters: "w"},
	{programs: "openssl", letters: "kK"},
	{programs: "curl", letters: "uUbdFE", long: []string{"--user", "--proxy-user", "--data", "--form", "--json", "--cert"}},
}

type argumentPatterns struct {
	variable, secretOption, userOption, headerOption, headerName, namedSecret, readsSecret *regexp.Regexp
}

// patterns are compiled on first use, since every hook starts this program.
var patterns = sync.OnceValue(func() argumentPatterns {
	const secret = `(?i:pass(?:word|wd|phrase|in|out)?|pwd?|secret|token|key|credentials?|auth|authorization|bearer|cookie|dsn)`
	return argumentPatterns{
		// NAME=, --env=NAME=, -DNAME= and -Da.b=, but not an option such as -count=.
		variable:     regexp.MustCompile(`^(?:(?:--?[\w-]+=)?[A-Za-z_][\w.:-]*|-[a-z]?[A-Z][\w.:-]*)[+?]?=`),
		secretOption: regexp.MustCompile(`^--?[\w.-]*` + secret + `(?:[_-](?:id|value|string))?$`),
		userOption:   regexp.MustCompile(`^(?:-u|-U|--user(?:name)?)$`),
		headerOption: regexp.MustCompile(`^(?:-[a-zA-Z]*H|--(?:\w+-)?headers?)$`),
		headerName:   regexp.MustCompile(`^[\w-]+: *`),
		namedSecret:  regexp.MustCompile(secret + `["']? *(?:=|: *)([^:])`),
		readsSecret:  regexp.MustCompile(secret + `-(?:stdin|fd)|--with-token|sudo -S`),
	}
})

// valueStart returns where in arg a variable's value or a secret begins, given the arguments before it.
func valueStart(before []string, arg string) (start int, found bool) {
	if len(before) > 0 {
		if start, found = optionValue(before, before[len(before)-1], arg, false); found {
			return start, true
		}
	}
	if option, value, ok := strings.Cut(arg, "="); ok && !strings.ContainsAny(option, separators) {
		if start, found = optionValue(before, option, value, true); found && strings.HasPrefix(option, "--") {
			return len(option) + 1 + start, true
		}
	}
	// In -sSuVALUE, any letter may be the one that takes the rest.
	for i := 2; i < len(arg) && arg[0] == '-' && isLetter(arg[i-1]); i++ {
		if takesSecret(before, arg[:i], true) {
			return i, true
		} else if start, found = optionValue(before, arg[:i], arg[i:], true); found && i == 2 {
			return i + start, true
		}
	}
	if name := patterns().variable.FindString(arg); name != "" {
		return len(name), len(name) < len(arg)
	}
	if match := patterns().namedSecret.FindStringSubmatchIndex(arg); match != nil {
		return match[2], true
	}
	return 0, false
}

// optionValue returns where the private part of an option's value begins.
func optionValue(before []string, option, value string, attached bool) (start int, found bool) {
	switch p := patterns(); {
	case p.secretOption.MatchString(option) && !strings.HasPrefix(option, "--no-"), takesSecret(before, option, attached):
		return 0, true
	case p.userOption.MatchString(option):
		return 0, strings.ContainsAny(value, ":%")
	case p.headerOption.MatchString(option):
		name := p.headerName.FindString(value)
		return len(name), name != ""
	}
	return 0, false
}

// takesSecret looks for the program among all earlier arguments, since sudo, docker and others start it.
func takesSecret(before []string, option string, attached bool) bool {
	short := len(option) > 1 && option[0] == '-' && !strings.ContainsFunc(option[1:], func(r rune) bool { return r > 'z' || !isLetter(byte(r)) })
	for _, o := range secretOptions {
		takes := short && strings.Contains(o.letters, option[len(option)-1:]) && (attached || !o.attached) ||
			slices.ContainsFunc(o.long, func(long string) bool { return option == long || strings.HasPrefix(option, long+"-") })
		if takes && slices.ContainsFunc(before, func(arg string) bool { return isOneOf(o.programs, path.Base(arg)) }) {
			return true
		}
	}
	return false
}

func isOneOf(globs, name string) bool {
	return slices.ContainsFunc(strings.Fields(globs), func(glob string) bool {
		matched, _ := path.Match(glob, name) // the globs are ours
		return matched
	})
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
