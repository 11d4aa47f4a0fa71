package attempt

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"git-dst/flows/scope"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
	"git-dst/isolate/secret"
)

// maxMaskedListed bounds the ledger's lists of what was masked, and of files with stray placeholders.
const maxMaskedListed = 100

// placeholderKey is the same for all attempts of a project, since a rework continues a conversation.
func (a *attempt) placeholderKey() secret.Key { return secret.Key(a.repo.Project.ID) }

// newMasker returns what keeps credentials out of the attempt's requests.
func (a *attempt) newMasker(baseline object.ID) *secret.Masker {
	exposed := sync.OnceValue(func() map[string]bool { return a.exposedValues(baseline) })
	return &secret.Masker{Key: a.placeholderKey(), Exposed: func(value string) bool {
		return slices.Contains(a.settings.Expose, scope.Everything) || exposed()[value]
	}}
}

// exposedValues returns the credentials in the files that the user exposes. Those of a file that cannot be read stay masked.
func (a *attempt) exposedValues(baseline object.ID) map[string]bool {
	values, expose := map[string]bool{}, scope.Scope(a.settings.Expose)
	if len(expose) == 0 {
		return values
	}
	add := func(content []byte, _ error) {
		text := string(content)
		for _, match := range secret.Find(text) {
			values[text[match.Start:match.End]] = true
		}
	}
	files, _ := object.Diff(a.repo.Clone.Objects, "", baseline)
	for _, file := range files {
		if file.New.Mode.IsFile() && expose.Covers(file.Path) {
			add(a.repo.Clone.Objects.Read(file.New.ID))
		}
	}
	for _, file := range expose { // a dependency's files are in no tree
		if a.repo.Site().IsFile(file) {
			add(os.ReadFile(filepath.Join(a.repo.Project.Root, file)))
		}
	}
	return values
}

// locateMasked returns the kind of each masked credential, and where the baseline has it.
func (a *attempt) locateMasked(ctx context.Context, baseline object.ID, credentials []secret.Credential) (masked []task.Masked) {
	if len(credentials) == 0 {
		return nil
	}
	values := make([]string, len(credentials))
	for i, c := range credentials {
		values[i] = c.Value
	}
	holders, _ := a.repo.Clone.Grep(ctx, baseline, values) // without it the kinds are still known
	for _, c := range credentials {
		files := holders[c.Value]
		if len(files) == 0 {
			files = []string{""}
		}
		for _, file := range files {
			if m := (task.Masked{Kind: c.Kind, File: file}); len(masked) < maxMaskedListed && !slices.Contains(masked, m) {
				masked = append(masked, m)
			}
		}
	}
	return masked
}

// unmask returns tree with each credential back in the file that had it in the
// baseline, and lists the files that are left with a placeholder.
func (a *attempt) unmask(baseline, tree object.ID) (_ object.ID, strays []string, _ error) {
	store := a.repo.Clone.Objects
	changes, err := object.Diff(store, baseline, tree)
	if err != nil {
		return "", nil, err
	}
	originals, restored := object.NewFinder(store, baseline), object.Edits{}
	for _, change := range changes {
		if !change.New.Mode.IsFile() || change.New.ID == change.Old.ID {
			continue
		}
		content, err := store.Read(change.New.ID)
		if err != nil {
			return "", nil, err
		}
		if !secret.GainsPlaceholder(string(content), "") {
			continue
		}
		original, err := originals.Content(change.Path)
		if err != nil {
			return "", nil, err
		}
		text := a.placeholderKey().Restore(string(content), string(original))
		if secret.GainsPlaceholder(text, string(original)) && len(strays) < maxMaskedListed {
			strays = append(strays, change.Path)
		}
		id, err := store.Write(object.BlobKind, []byte(text))
		if err != nil {
			return "", nil, err
		}
		restored[change.Path] = object.Entry{Mode: change.New.Mode, ID: id}
	}
	tree, err = object.Edit(store, tree, restored)
	return tree, strays, err
}
