package shell

import (
	"cmp"
	"slices"
	"strings"

	"git-dst/flows/coordinator/gate/patch"
)

// git follows the commands that show or change named files. Those that move
// HEAD, such as merge and switch, author nothing.
func (s *state) git(global arguments) {
	if len(global.operands) == 0 {
		return
	}
	s = s.in(global.value("C"))
	verb, args := global.operands[0], global.after(1)
	s.Commands = append(s.Commands, append([]string{"git-" + verb}, args...))
	switch verb {
	case "diff", "show", "blame", "log", "grep":
		s.gitShow(verb, args)
	case "apply":
		s.gitApply(parse(args, "p C directory"))
	case "mv":
		if !parse(args, "").has("n dry-run") {
			s.transfer(verb, args)
		}
	case "rm":
		if a := parse(args, ""); !a.has("cached n dry-run") {
			s.alter(a.operands...)
		}
	case "restore":
		if a := parse(args, "s source"); !a.has("S staged") || a.has("W worktree") {
			s.write(a.operands...)
		}
	case "checkout":
		if i := slices.Index(args, "--"); i >= 0 {
			s.write(args[i+1:]...)
		} else if slices.Contains(args, ".") {
			s.write(".")
		}
	case "update-ref", "notes", "gc", "prune":
		if dir := cmp.Or(global.value("git-dir"), s.dir); strings.HasSuffix(dir, ".git") {
			s.write(dir + "/refs")
		}
	}
}

func (s *state) gitShow(verb string, args []string) {
	a := parse(args, "n e L S G")
	if verb == "log" && !a.has("p patch L") ||
		a.has("stat shortstat numstat name-only name-status summary check quiet no-patch") || verb == "show" && a.has("s") {
		return
	}
	var files []string
	if i := slices.Index(args, "--"); i >= 0 {
		files = args[i+1:]
	} else {
		for _, operand := range a.operands {
			if _, file, ok := strings.Cut(operand, ":"); ok && verb == "show" {
				files = append(files, s.root+"/"+file)
			} else if s.exists(operand) {
				files = append(files, operand)
			}
		}
	}
	if len(files) == 0 {
		files = []string{"."}
	}
	s.read(files...)
}

func (s *state) gitApply(a arguments) {
	if a.has("check stat numstat summary cached") && !a.has("apply") {
		return
	}
	diffs := []string{s.stdin}
	for _, file := range a.operands {
		diffs = append(diffs, s.content(file))
	}
	diff := strings.Join(diffs, "\n")
	if strings.Contains(diff, "diff --git ") && strings.HasPrefix(s.dir, s.root+"/") {
		s = s.in(s.root) // Git's own diffs name files from the top
	}
	s.in(a.value("directory")).patched(patch.DiffTargets(diff, number(a.value("p"), 1)))
}
