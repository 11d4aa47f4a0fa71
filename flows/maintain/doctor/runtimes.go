package doctor

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/mod/semver"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/worker"
	"git-dst/routing"
)

// ParseRuntimes reads a runtime's name, or "both" or "all". "auto" and "" mean the one in s.
func ParseRuntimes(name string, s *settings.Settings) ([]worker.Runtime, error) {
	switch name = routing.Keyword(name); name {
	case "", settings.Auto:
		return []worker.Runtime{s.Runtime}, nil
	case "both", "all":
		return []worker.Runtime{worker.Codex, worker.Claude}, nil
	}
	runtime, err := worker.ParseRuntime(name)
	return []worker.Runtime{runtime}, fault.BadInput.Wrap(err)
}

func checkRuntimes(ctx context.Context, required []worker.Runtime) (findings []Finding) {
	for _, rt := range []worker.Runtime{worker.Codex, worker.Claude} {
		if !installed(string(rt)) && !slices.Contains(required, rt) {
			continue
		}
		version, err := probeRuntime(ctx, rt)
		f := checkAgentVersion(rt, version)
		if err != nil {
			if f = failure(string(rt), err); !slices.Contains(required, rt) {
				f.Status = Note
			}
		}
		findings = append(findings, f)
	}
	return findings
}

func probeRuntime(ctx context.Context, rt worker.Runtime) (string, error) {
	program, err := worker.Locate(rt)
	if err != nil {
		return "", err
	}
	box, err := sandbox.Start(ctx, sandbox.Spec{Mounts: program.Mounts()})
	if err != nil {
		return "", err
	}
	defer box.Close()
	return program.Probe(ctx, box)
}

// tested returns an agent's npm package, and the version of it that the tests run.
func tested(rt worker.Runtime) (pkg, version string) {
	if rt == worker.Codex {
		return "@openai/codex", "0.177.4"
	}
	return "@anthropic-ai/claude-code", "2.1.358"
}

// checkAgentVersion notes an agent that is older than the tested one. It may well work, so that is no failure.
func checkAgentVersion(rt worker.Runtime, version string) Finding {
	pkg, want := tested(rt)
	if !semver.IsValid("v"+version) || semver.Compare("v"+version, "v"+want) >= 0 {
		return Finding{Name: string(rt), Status: OK, Detail: version}
	}
	return found(string(rt), Note, fmt.Sprintf("%s is older than %s, which was tested", version, want), next.Do("update it, for instance with 'npm install -g "+pkg+"'"))
}
