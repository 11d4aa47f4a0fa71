package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/provider"
	"git-dst/isolate/scripted"
)

const root = "../.."

func TestMain(m *testing.M) { harness.Main(m) }

// read returns a file, given by its path from the top of the checkout.
func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, path))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// tutorialModel gives the replies that the tutorial shows: to the question, to the brief, and to the feedback.
func tutorialModel() scripted.Script {
	steps := []scripted.Step{
		{Shell: "cat slug.sh; sh test.sh"},
		{Say: "slug.sh only replaces spaces. It keeps the capitals and the punctuation."},

		{Shell: `printf '%s\n' '# Prints its argument as a URL slug.' "echo \"\$1\" | tr 'A-Z ' 'a-z-' | tr -d ',!'" >slug.sh`},
		{Shell: "sh test.sh"},
		{Say: "slug.sh now lowers the case, and drops commas and exclamation marks."},

		{Shell: `sed -i "s/tr -d ',!'/tr -cd 'a-z0-9\\\\n-'/" slug.sh`},
		{Shell: "sh test.sh"},
		{Say: "slug.sh now keeps only letters, digits and hyphens."},
	}
	for i := range steps {
		steps[i].Usage = provider.Usage{Input: 1500, Output: 200}
	}
	return scripted.Steps(steps...)
}

// TestTheTutorialRunsAsPrinted types each command of the page's console blocks, and compares all that it prints.
func TestTheTutorialRunsAsPrinted(t *testing.T) {
	u := harness.NewUser(t, tutorialModel())
	u.Sh(`git config --global user.name You; git config --global user.email you@example.com`)
	for _, e := range exchanges(read(t, "docs/tutorial.md")) {
		// Each command has a shell of its own, so the directory is carried from one to the next.
		printed := u.Exits(0, e.command+"\npwd >~/pwd")
		u = u.In(u.Sh(`cat ~/pwd`))
		if steady(printed) != steady(e.output) {
			t.Errorf("$ %s\nprints:\n%s\nbut the page shows:\n%s", e.command, printed, e.output)
		}
	}
	u.Contains(u.Run("git", "log", "-1", "--notes=dst"), `"attempt":2`, `"verdict":"accepted"`)
}

// exchange is a command on a page, and the output that the page shows for it.
type exchange struct{ command, output string }

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	prompt       = regexp.MustCompile(`(?m)^\$ `)
	// A command is one line, or reaches to the end of its here-document.
	command = regexp.MustCompile(`^(?:.*<<'END'\n(?s:.*?)\nEND|.*)\n`)
)

func exchanges(page string) (all []exchange) {
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		for _, text := range prompt.Split(block[1], -1)[1:] {
			typed := command.FindString(text)
			all = append(all, exchange{strings.TrimSpace(typed), text[len(typed):]})
		}
	}
	return all
}

var (
	identifier = regexp.MustCompile(`\b[0-9a-f]{7,40}\b`)
	duration   = regexp.MustCompile(`\b[0-9.]+ m?s\b`)
)

// steady replaces what differs from one run to the next.
func steady(output string) string {
	return duration.ReplaceAllString(identifier.ReplaceAllString(output, "ID"), "TIME")
}
