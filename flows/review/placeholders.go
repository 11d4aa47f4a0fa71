package review

import (
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/object"
	"git-dst/isolate/secret"
)

// vetPlaceholders refuses files in which a placeholder stands for a credential
// from somewhere else, unless they are allowed by name. They cannot work as the worker meant.
func (a *accepter) vetPlaceholders(in *incoming, changes []object.Change) error {
	before, after := object.NewFinder(a.repo.Clone.Objects, in.Base), object.NewFinder(a.repo.Clone.Objects, in.result.Tree)
	var files []string
	for _, change := range changes {
		text, err := after.Content(change.Path)
		if err != nil {
			return err
		}
		if !secret.GainsPlaceholder(string(text), "") {
			continue
		}
		switch original, err := before.Content(change.Path); {
		case err != nil:
			return err
		case !secret.GainsPlaceholder(string(text), string(original)):
		case slices.Contains(a.Allow, change.Path):
			in.override(receipt.OverrideFile + change.Path)
		default:
			files = append(files, change.Path)
		}
	}
	if len(files) > 0 {
		return fault.Unverified.Errorf("%s has the placeholder of a masked credential in %s, which is not where it came from; nothing was changed", in.Ref(), fault.Some(files)).
			Next(correct(in.Ref()), a.retry(Options{Allow: files}, in.Ref()).Saying("and put the value in yourself"))
	}
	return nil
}
