package hookscripts

import (
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"
)

// preCommitConfig is the part of the pre-commit framework's settings that runs something.
type preCommitConfig struct {
	DefaultStages []string `yaml:"default_stages"`
	Repos         []struct {
		Hooks []struct {
			Entry, Language string
			Args, Stages    []string
		}
	}
}

// PreCommit adds what the pre-commit framework runs for those hooks that are wanted.
func (s *Scan) PreCommit(wanted func(hook string) bool) {
	const name = ".pre-commit-config.yaml"
	p := s.place(name)
	p.use(name, "pre-commit", func(_, text string) {
		var config preCommitConfig
		_ = yaml.Unmarshal([]byte(text), &config) // what cannot be read runs nothing
		for _, repo := range config.Repos {
			for _, hook := range repo.Hooks {
				stages := hook.Stages
				if len(stages) == 0 {
					stages = config.DefaultStages
				}
				if len(stages) > 0 && !slices.ContainsFunc(stages, func(stage string) bool { return wanted(stage) || wanted("pre-"+stage) }) {
					continue
				}
				if strings.HasSuffix(hook.Language, "script") {
					hook.Entry = "./" + hook.Entry
				}
				if hook.Entry != "" {
					p.in("").shell(strings.TrimSpace(hook.Entry) + " " + strings.Join(hook.Args, " "))
				}
			}
		}
	})
}

// Lefthook adds what lefthook runs for those hooks that are wanted.
func (s *Scan) Lefthook(wanted func(hook string) bool) {
	s.place("lefthook").lefthook("{lefthook,.lefthook,.config/lefthook}{,-local}.{yml,yaml,toml,json,jsonc}", wanted)
}

func (p *place) lefthook(files string, wanted func(hook string) bool) {
	p.use(files, "lefthook", func(file, text string) {
		var config map[string]any // its keys are the names of hooks and jobs
		if path.Ext(file) == ".toml" {
			_ = toml.Unmarshal([]byte(text), &config) // what cannot be read runs nothing
		} else {
			_ = yaml.Unmarshal([]byte(text), &config)
		}
		for key, value := range config {
			switch key {
			case "extends":
				for _, more := range texts(value) {
					p.lefthook(more, wanted)
				}
			case "rc":
				p.command(append([]string{"."}, texts(value)...))
			default:
				if _, isHook := value.(map[string]any); isHook && wanted(key) {
					p.lefthookJobs(value)
					for _, dir := range slices.Concat([]string{".lefthook", ".lefthook-local"}, texts(config["source_dir"]), texts(config["source_dir_local"])) {
						p.run(dir + "/" + key + "/*")
					}
				}
			}
		}
	})
}

// lefthookJobs follows each command beneath a hook, however its jobs are grouped.
func (p *place) lefthookJobs(value any) {
	switch value := value.(type) {
	case []any:
		for _, job := range value {
			p.lefthookJobs(job)
		}
	case []map[string]any:
		for _, job := range value {
			p.lefthookJobs(job)
		}
	case map[string]any:
		if root, ok := value["root"].(string); ok {
			p = p.in(root)
		}
		for key, child := range value {
			if command, ok := child.(string); ok && (key == "run" || key == "files" || key == "runner") {
				p.in("").shell(command)
			} else {
				p.lefthookJobs(child)
			}
		}
	}
}

// texts returns the strings in a value that is one, or a list.
func texts(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			all = append(all, texts(item)...)
		}
	}
	return all
}
