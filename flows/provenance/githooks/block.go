package githooks

import (
	"fmt"
	"strings"

	"git-dst/flows/fault/next"
)

// Our lines stand between these, in shell scripts and in YAML.
const (
	begin = "# >>> git dst\n"
	end   = "# <<< git dst\n"
)

// withoutBlock returns text less our lines, and whether it had them.
func withoutBlock(text string) (string, bool) {
	before, rest, _ := strings.Cut(text, begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return text, false
	}
	return before + after, true
}

// call returns the shell command that runs our part of a hook. Without the
// program it passes: in silence for a teammate who never used it.
func call(name Name, args string) string {
	command := fmt.Sprintf(`if command -v git-dst >/dev/null; then git-dst git-hook %s %s`, name, args)
	if name == PostCommit {
		repair := next.Verify.On().With(next.Repair).Command()
		command += `; elif git config dst.id >/dev/null; then echo "git-dst is not on PATH, so no receipt was recorded. Run '` + repair + `' when it is." >&2`
	}
	return command + "; fi"
}

// block returns our lines for the top of a script, which self runs again.
func block(name Name, self string) string {
	ours := call(name, `"$@"`)
	switch {
	case name.readsInput():
		// The script's own work comes first, under its own name, and may stop a push before we send anything.
		ours = `if [ "${GIT_DST_CHAINED-}" != "$0" ]; then
	dst_input=$(cat; echo .)
	printf %s "${dst_input%.}" | GIT_DST_CHAINED=$0 ` + self + ` "$@" || exit
	printf %s "${dst_input%.}" | ` + ours + `
	exit 0
fi
unset GIT_DST_CHAINED`
	case name == PreCommit:
		ours += " || exit"
	case name == CommitMsg:
		ours = `[ "${GIT_EDITOR-}" = : ] || ` + isIdle + " ||\n\t" + ours + " || :" // without an editor, prepare-commit-msg did the work
	default:
		ours = isIdle + " ||\n\t" + ours + " || :"
	}
	return begin + ours + "\n" + end
}
