package hookscripts

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var scriptExtensions = []string{".sh", ".bash", ".py", ".js", ".cjs", ".mjs", ".ts", ".rb", ".pl", ".php"}

// run follows a file that is executed, in the language that its first line names.
func (p *place) run(word string) {
	p.use(word, "run", func(file, text string) {
		first, _, _ := strings.Cut(text, "\n")
		isShell := func(word string) bool { return slices.Contains(shells, path.Base(word)) }
		if !strings.HasPrefix(first, "#!") || slices.ContainsFunc(strings.Fields(first), isShell) {
			p.shellFile(file, text)
		} else {
			p.code(file, text)
		}
	})
}

func (p *place) shellFile(file, text string) {
	child := p.in("")
	child.values["0"] = []string{file}
	child.shell(text)
}

var (
	pythonImport = pattern(`^\s*(?:from\s+([\w.]+)\s+)?import\s+\(?([\w., ]+)`)
	startsCode   = pattern(`(?i)subprocess|system|exec|spawn|popen|\brun|require|import|\bfrom\b|\bload\b|include`)
	quoted       = pattern("\"[^\"]*\"|'[^']*'|`[^`]*`")
)

// pattern compiles on first use, to keep the program's start short.
func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// code follows a script that is not for a shell, as far as its lines import or start files by name.
func (p *place) code(file, text string) {
	if strings.Contains(file, "/node_modules/") {
		return
	}
	dir := path.Dir(file)
	for line := range strings.Lines(text) {
		if m := pythonImport().FindStringSubmatch(line); m != nil && !quoted().MatchString(line) {
			for name := range strings.SplitSeq(m[2], ",") {
				name, _, _ = strings.Cut(strings.TrimSpace(name), " ")
				p.pythonModule(dir, m[1]+"."+name)
				p.pythonModule(".", m[1]+"."+name)
			}
		} else if startsCode().MatchString(line) {
			p.namedIn(line, dir)
		}
	}
}

// namedIn follows the strings of a line that starts or imports something.
func (p *place) namedIn(line, dir string) {
	var words []string
	for _, literal := range quoted().FindAllString(line, -1) {
		literal = literal[1 : len(literal)-1]
		words = append(words, strings.Fields(literal)...)
		if strings.HasPrefix(literal, "./") || strings.HasPrefix(literal, "../") || strings.Contains(line, "require_relative") {
			p.use(resolve(dir, literal)+"{,.js,.cjs,.mjs,.ts,.rb,/index.js}", "code", p.code)
		}
	}
	p.in("").command(words)
	p.scriptsAmong(words[:min(1, len(words))])
}

// scriptsAmong follows those of words that look like a script's name.
func (p *place) scriptsAmong(words []string) {
	for _, word := range words {
		if ext := path.Ext(word); ext == ".sh" || ext == ".bash" {
			p.run(word)
		} else if slices.Contains(scriptExtensions, ext) {
			p.use(word, "code", p.code)
		}
	}
}

// pythonModule follows a module and the packages above it.
func (p *place) pythonModule(dir, module string) {
	for name := range strings.FieldsFuncSeq(module, func(r rune) bool { return r == '.' }) {
		dir += "/" + name
		p.use(dir+"{.py,/__init__.py,/__main__.py}", "code", p.code)
	}
}

const (
	pythonFiles = "*.py"
	nodeFiles   = "*.{js,jsx,cjs,mjs,ts,tsx,cts,mts}"
	jvmFiles    = "{*.{java,kt,kts,groovy,scala,gradle},pom.xml}"
)

// suites are the commands that run any of a project's code, by their name and perhaps one argument.
var suites = map[string]string{
	"pytest": pythonFiles, "unittest": pythonFiles, "tox": "{*.py,tox.ini}", "nox": pythonFiles,
	"jest": nodeFiles, "vitest": nodeFiles, "mocha": nodeFiles, "ava": nodeFiles, "node --test": nodeFiles, "bun test": nodeFiles, "deno test": nodeFiles,
	"go test": "*.go", "go generate": "*.go",
	"cargo test": "*.rs", "cargo nextest": "*.rs", "cargo run": "*.rs", "cargo build": "build.rs", "cargo check": "build.rs", "cargo clippy": "build.rs",
	"mvn test": jvmFiles, "mvn verify": jvmFiles, "mvnw test": jvmFiles, "mvnw verify": jvmFiles,
	"gradle test": jvmFiles, "gradle check": jvmFiles, "gradlew test": jvmFiles, "gradlew check": jvmFiles, "gradle": "*.{gradle,kts}", "gradlew": "*.{gradle,kts}",
	"rspec": "*.rb", "rake": "{*.rb,*.rake,rakefile}", "phpunit": "*.php", "mix test": "*.{ex,exs}", "dotnet test": "*.{cs,fs,csproj}", "bats": "*.{bats,bash,sh}",
}

func (p *place) suite(name string, args []string) {
	for _, arg := range append([]string{""}, args...) {
		if files, ok := suites[strings.TrimSpace(name+" "+arg)]; ok {
			p.suites = append(p.suites, found{"**/" + files, p.by})
		}
	}
}
