package review

import (
	"git-dst/flows/fault"
	"git-dst/gitstate/object"
	"git-dst/isolate/secret"
)

// vetPlaceholders refuses files in which a placeholder stands for a credential
// from somewhere else, unless they are allowed by name. They cannot work as the worker meant.
func (a *accepter) vetPlaceholders(in *incoming, changes []object.Change) error {
	files, _, err := a.unallowed(in, changes, strayPlaceholder)
	if err != nil {
		return err
	}
	if len(files) > 0 {
		return fault.Unverified.Errorf("%s has the placeholder of a masked credential in %s, which is not where it came from; nothing was changed", in.Ref(), fault.Some(files)).
			Next(correct(in.Ref()), a.retry(Options{Allow: files}, in.Ref()).Saying("and put the value in yourself"))
	}
	return nil
}

// strayPlaceholder says that a change gives a file a placeholder that it did not have, or returns "".
func strayPlaceholder(store object.Store, change object.Change) (string, error) {
	if !change.New.Mode.IsFile() {
		return "", nil
	}
	text, err := store.Read(change.New.ID)
	if err != nil || !secret.GainsPlaceholder(string(text), "") {
		return "", err
	}
	var original []byte
	if change.Old.Mode.IsFile() {
		original, err = store.Read(change.Old.ID)
	}
	if err != nil || !secret.GainsPlaceholder(string(text), string(original)) {
		return "", err
	}
	return "has a placeholder", nil
}
