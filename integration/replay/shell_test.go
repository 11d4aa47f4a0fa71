package replay

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"path"
	"slices"
	"strings"

	"git-dst/gitstate/object"
	"git-dst/isolate/scripted"
)

// mostStepBytes keeps a step well under what Linux allows one argument.
const mostStepBytes = 48 << 10

// commands returns shell commands that make changes, as a person would: a file
// whose content survives elsewhere is moved, and one that stays a file is edited in place.
func commands(store object.Store, changes []object.Change) ([]string, error) {
	var removals, writes []string
	held := map[object.Entry][]string{} // deleted files, set aside in case they were renamed
	for i, c := range changes {
		switch {
		case !c.Old.Exists(), c.Old.Mode.IsFile() && c.New.Mode.IsFile():
			continue
		case slices.ContainsFunc(changes, func(to object.Change) bool { return !to.Old.Exists() && to.New == c.Old }):
			aside := fmt.Sprint("./.replay-", i)
			held[c.Old] = append(held[c.Old], aside)
			removals = append(removals, "mv "+word(c.Path)+" "+aside)
		default:
			removals = append(removals, "rm "+word(c.Path))
		}
		if dir := path.Dir(c.Path); dir != "." {
			removals = append(removals, "rmdir -p "+word(dir)+" 2>/dev/null || true")
		}
	}
	for _, c := range changes {
		if !c.New.Exists() {
			continue
		}
		writes = append(writes, "mkdir -p "+word(path.Dir(c.Path)))
		if aside := held[c.New]; len(aside) > 0 && !c.Old.Exists() {
			writes, held[c.New] = append(writes, "mv "+aside[0]+" "+word(c.Path)), aside[1:]
			continue
		}
		data, err := store.Read(c.New.ID)
		if err != nil {
			return nil, err
		}
		writes = append(writes, write(c, data)...)
	}
	return slices.Concat(removals, writes, []string{"rm -f ./.replay-*"}), nil
}

func write(c object.Change, data []byte) (lines []string) {
	if c.New.Mode == object.Symlink {
		return []string{"ln -s -- " + quote(string(data)) + " " + word(c.Path)}
	}
	if c.New.ID != c.Old.ID || !c.Old.Mode.IsFile() {
		lines = append(lines, ": >"+word(c.Path))
		for chunk := range slices.Chunk(data, mostStepBytes/2) {
			lines = append(lines, "echo "+pack(chunk)+" | base64 -d | gzip -d >>"+word(c.Path))
		}
	}
	if c.New.Mode == object.Executable {
		lines = append(lines, "chmod +x "+word(c.Path))
	} else if c.Old.Mode == object.Executable {
		lines = append(lines, "chmod -x "+word(c.Path))
	}
	return lines
}

func pack(data []byte) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data) // a buffer cannot fail
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// word is a path as a shell word that no command takes for an option.
func word(name string) string { return quote("./" + name) }

// quote makes a shell word of any bytes, in ASCII, since a tool call is JSON.
func quote(text string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		switch {
		case c == '\'':
			b.WriteString(`'\''`)
		case c > '~':
			fmt.Fprintf(&b, `'"$(printf '\%o')"'`, c)
		default:
			b.WriteByte(c)
		}
	}
	return "'" + b.String() + "'"
}

// steps gathers commands into few tool calls.
func steps(commands []string) (steps []scripted.Step) {
	for _, command := range commands {
		if n := len(steps); n == 0 || len(steps[n-1].Shell)+len(command) > mostStepBytes {
			steps = append(steps, scripted.Step{Shell: "set -e"})
		}
		steps[len(steps)-1].Shell += "\n" + command
	}
	return steps
}
