package plan

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/scope"
	"git-dst/isolate/toolchain"
	"git-dst/routing"
)

// Complete fills in p's defaults, makes its values canonical, and returns all
// that is wrong with it.
func (p *Plan) Complete(executor routing.Executor) Problems {
	var problems Problems
	if len(p.Deliverables) == 0 {
		problems.add("deliverables", "there are none")
	}
	for i := range p.Deliverables {
		d := &p.Deliverables[i]
		if d.ID = strings.TrimSpace(d.ID); len(p.Deliverables) == 1 {
			d.ID = cmp.Or(d.ID, Main)
		}
		d.ID = cmp.Or(d.ID, strconv.Itoa(i+1))
		d.completeTeam(&problems)
		d.completeChoices(executor, &problems)
		d.completeLists(&problems)
		d.completeCoordination(&problems)
	}
	p.checkGraph(&problems)
	p.checkSmall(&problems)
	if p.Title = strings.TrimSpace(p.Title); p.Title == "" && len(p.Deliverables) > 0 {
		p.Title = p.Deliverables[0].Title()
	}
	return problems
}

// choose makes *value canonical, or fallback if it is empty.
func choose[S ~string](where string, value *S, fallback S, valid []S, problems *Problems) {
	if *value = cmp.Or(routing.Keyword(*value), fallback); *value != fallback && !slices.Contains(valid, *value) {
		problems.add(where, "%q is unknown; %s", *value, fault.Choices(valid))
	}
}

func (d *Deliverable) completeChoices(executor routing.Executor, problems *Problems) {
	if !validID(d.ID) {
		problems.add(d.ID+".id", "use up to 80 letters, digits, _, - and inner dots")
	}
	kind := routing.Implementation
	if len(d.Scope) == 0 {
		kind = routing.Research
	}
	choose(d.ID+".kind", &d.Kind, kind, routing.Kinds(), problems)
	if d.Kind.Protected() {
		executor = routing.Coordinator
	}
	choose(d.ID+".executor", &d.Executor, executor, routing.Executors(), problems)
	d.completeEffort(problems)

	delegable := d.Executor == routing.Worker || d.Executor == routing.Auto && !d.Kind.Protected()
	if d.Brief = strings.TrimSpace(strings.ReplaceAll(d.Brief, "\r\n", "\n")); d.Brief == "" && delegable {
		problems.add(d.ID+".brief", "is missing, and a worker knows nothing else of the task")
	}
	if d.Kind.Protected() && (d.Executor == routing.Worker || d.Executor == routing.NativeAgent) {
		problems.add(d.ID+".executor", "%s work cannot be delegated; use coordinator", d.Kind)
	}
	if d.Kind.Writes() && len(d.Scope) == 0 {
		problems.add(d.ID+".scope", "is missing; name the paths that %s work may change", d.Kind)
	}
}

// validID reports whether id can be part of a ref and of a path.
func validID(id string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
	return len(id) <= 80 && strings.Trim(id, allowed) == "" && strings.Trim(id, ".") == id &&
		!strings.Contains(id, "..") && !strings.HasSuffix(id, ".lock")
}

func (d *Deliverable) completeLists(problems *Problems) {
	text := func(s string) (string, error) {
		if s = strings.TrimSpace(strings.ReplaceAll(s, "\r\n", "\n")); s == "" {
			return "", errors.New("is blank")
		}
		return s, nil
	}
	command := func(s string) (string, error) {
		s, err := text(s)
		if err == nil {
			_, err = toolchain.Programs(s)
		}
		return s, err
	}
	for _, field := range []struct {
		name  string
		list  List
		clean func(string) (string, error)
	}{
		{"scope", d.Scope, scope.Clean}, {"include", d.Include, scope.Clean},
		{"write_scope", d.WriteScope, scope.Clean}, {"decision_artifacts", d.DecisionArtifacts, scope.Clean},
		{"acceptance", d.Acceptance, text}, {"needs", d.Needs, text}, {"integration_of", d.IntegrationOf, text},
		{"checks", d.Checks, command},
	} {
		for i, item := range field.list {
			if cleaned, err := field.clean(item); err != nil {
				problems.add(d.ID+"."+field.name, "%q %v", item, err)
			} else {
				field.list[i] = cleaned
			}
		}
	}
	for i := range d.Dependencies {
		dep := &d.Dependencies[i]
		choose(d.ID+".dependencies", &dep.Kind, toolchain.KindCommand, []string{toolchain.KindCommand, toolchain.KindPath}, problems)
		if dep.Value = strings.TrimSpace(dep.Value); dep.Value == "" {
			problems.add(d.ID+".dependencies", "entry %d has no value", i+1)
		}
	}
}

// completeCoordination checks the fields that serve routing and the gate.
func (d *Deliverable) completeCoordination(problems *Problems) {
	d.Features = d.Features.Canonical()
	found := d.Features.Problems()
	if d.NativeException != nil {
		d.NativeException.Code = routing.Keyword(d.NativeException.Code)
	}
	if d.Retention != nil {
		d.Retention.Code = routing.Keyword(d.Retention.Code)
		found = append(found, d.Retention.Problems()...)
	}
	switch {
	case d.Executor == routing.NativeAgent:
		found = slices.Concat(found, routing.DelegationReasonProblems(d.DelegationReason), cmp.Or(d.NativeException, &routing.NativeException{}).Problems())
	case d.NativeException != nil:
		found = append(found, "native_exception is only for the executor native-agent")
	}
	for _, problem := range found {
		problems.add(d.ID, "%s", problem)
	}
	for _, file := range d.DecisionArtifacts {
		if !isExactFile(file) || !slices.Contains([]string{".md", ".rst", ".txt"}, path.Ext(file)) || !scope.Scope(d.Scope).Covers(file) {
			problems.add(d.ID+".decision_artifacts", "%q must be an exact .md, .rst or .txt file in the scope", file)
		}
	}
	for _, file := range d.WriteScope {
		if !isExactFile(file) {
			problems.add(d.ID+".write_scope", "%q must be an exact file", file)
		}
	}
	if len(d.WriteScope) > 0 && len(d.IntegrationOf) == 0 {
		problems.add(d.ID+".integration_of", "is missing; name the deliverables that changed the files in write_scope")
	}
}

func isExactFile(entry string) bool {
	return scope.Concrete(entry) && !strings.HasSuffix(entry, "/")
}

func (p *Plan) checkSmall(problems *Problems) {
	choose("classification", &p.Classification, Substantial, []Classification{Small, Substantial}, problems)
	if p.Classification != Small {
		return
	}
	if strings.TrimSpace(p.SmallEvidence) == "" {
		problems.add("small_evidence", "is missing; say why the task is small")
	}
	if len(p.Deliverables) != 1 || len(p.Deliverables[0].Scope) != 1 || !scope.Concrete(p.Deliverables[0].Scope[0]) {
		problems.add("classification", "small needs one deliverable whose scope is one file or directory, not the whole project")
	}
}
