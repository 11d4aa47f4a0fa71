package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-dst/flows/coordinator/gate/patch"
)

// program records the effects of the programs that we know.
func (s *state) program(name string, args []string) {
	switch name {
	case "cat", "tac", "nl", "less", "more", "bat", "diff", "od", "xxd", "strings":
		s.read(parse(args, "").operands...)
	case "head", "tail":
		s.read(parse(args, "n c lines bytes").operands...)
	case "grep", "egrep", "fgrep", "rg", "ag", "ack":
		s.search(name, args)
	case "sed", "gsed":
		s.sed(args)
	case "awk", "gawk":
		a := parse(args, "F v f i")
		s.filter(a.value("i") == "inplace", a.files("f"))
	case "perl", "ruby":
		if a := parseLeading(args, "e E I M m r"); a.has("i") {
			s.edit(a.files("e E")...)
		}
	case "tee", "sponge":
		s.write(parse(args, "").operands...)
	case "touch", "truncate":
		s.write(parse(args, "d r s t date reference size").operands...)
	case "rm", "unlink", "shred":
		s.alter(parse(args, "").operands...)
	case "chmod":
		s.alter(args...) // a mode such as -x is no option, and no file either
	case "mkdir":
		s.note(&s.made, parse(args, "m mode").operands...)
	case "cp", "mv", "ln", "install", "rsync":
		s.transfer(name, args)
	case "sort":
		s.write(parse(args, "o k t output").value("o output"))
	case "curl":
		s.write(parse(args, "o H d X u w A F b output").value("o output"))
	case "wget":
		s.write(parse(args, "O output-document").value("O output-document"))
	case "dd":
		for _, arg := range args {
			if file, ok := strings.CutPrefix(arg, "of="); ok {
				s.write(file)
			}
		}
	case "apply_patch", "applypatch":
		s.patched(patch.Targets(strings.Join(append(args, s.stdin), "\n")))
	case "patch":
		s.patch(parse(args, "p i d o F r strip input directory output"))
	}
}

// alter is write for files that must exist already to be changed.
func (s *state) alter(words ...string) {
	for _, word := range words {
		if s.exists(word) {
			s.write(word)
		}
	}
}

func (s *state) exists(word string) bool {
	_, err := os.Lstat(s.path(word))
	return err == nil
}

// isDir reports whether word names a directory, or will by now.
func (s *state) isDir(word string) bool {
	path := s.path(word)
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || strings.HasSuffix(word, "/") ||
		slices.ContainsFunc(s.made, func(dir string) bool { return strings.HasPrefix(dir+"/", path+"/") })
}

func (s *state) filter(inPlace bool, files []string) {
	if inPlace {
		s.edit(files...)
	} else {
		s.read(files...)
	}
}

func (s *state) sed(args []string) {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "" }) // BSD's -i ''
	for i, arg := range args {
		if strings.HasPrefix(arg, "-i") {
			args[i] = "-i" // the rest is a suffix for backups
		}
	}
	a := parse(args, "e f l expression file")
	s.filter(a.has("i in-place"), a.files("e f expression file"))
}

func (s *state) search(name string, args []string) {
	valued := "e f m A B C regexp file max-count include exclude exclude-dir"
	recursive := !strings.HasSuffix(name, "grep")
	if recursive {
		valued += " g t T r M j glob type max-depth"
	}
	a := parse(args, valued)
	files := a.files("e f regexp file")
	if len(files) == 0 && (recursive && s.stdin == "" || a.has("r R recursive")) {
		files = []string{"."}
	}
	if !a.has("files version help") {
		s.read(files...)
	}
}

// transfer follows the programs that take sources and then a destination.
func (s *state) transfer(name string, args []string) {
	valued := "t S m target-directory"
	if name == "rsync" {
		valued = "e exclude include"
	}
	a := parse(args, valued)
	sources, to := a.operands, a.value("t target-directory")
	if to == "" && len(sources) > 1 {
		sources, to = sources[:len(sources)-1], sources[len(sources)-1]
	}
	if to == "" || name == "install" && a.has("d") || name == "rsync" && (a.has("n dry-run") || strings.Contains(to, ":")) {
		return
	}
	if name == "mv" {
		s.alter(sources...)
	}
	if a.has("T") || !a.has("t target-directory") && len(sources) == 1 && !s.isDir(to) {
		s.write(to)
		return
	}
	for _, source := range sources {
		s.write(to + "/" + filepath.Base(source))
	}
}

func (s *state) patch(a arguments) {
	in := s.in(a.value("d directory"))
	switch {
	case a.has("dry-run version help"):
	case a.has("o output"):
		in.write(a.value("o output"))
	case len(a.operands) > 0:
		in.edit(a.operands[0])
	default:
		const baseName = 99 // without -p, every directory is stripped
		diff := s.stdin
		if file := a.value("i input"); file != "" {
			diff = in.content(file)
		}
		in.patched(patch.DiffTargets(diff, number(a.value("p strip"), baseName)))
	}
}

// patched records a patch's targets. One that could not be read may change anything.
func (s *state) patched(targets []string) {
	if len(targets) == 0 {
		targets = []string{unknown}
	}
	s.edit(targets...)
}

func number(text string, otherwise int) int {
	n, _ := strconv.Atoi(cmp.Or(text, strconv.Itoa(otherwise))) // the program refuses a bad one
	return n
}
