package verify

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance"
	"git-dst/flows/scope"
	"git-dst/flows/settings"
	"git-dst/gitstate/object"
	"git-dst/gitstate/sshsig"
)

// Policy is the [verify] table of the team's file.
type Policy struct {
	settings.Verify

	Source string `json:"source"` // where it was read, for people

	signers sshsig.Allowed // nil if the policy names none
}

// Flags are the rules that the user gave on the command line. A nil or empty one leaves the policy's.
type Flags struct {
	AllowFailedChecks, AllowOverrides, RequireChecks, RequireSignature *bool

	AllowedSigners string
	Forbid         []string // added to the policy's
}

// loadPolicy reads the policy from a file that the user named, or else from
// the range's start, and lays the user's flags over it.
func loadPolicy(b *provenance.Book, start object.ID, opts Options) (*Policy, error) {
	p, read := &Policy{Source: "defaults; the range has no start to take one from"}, os.ReadFile
	var text []byte
	var err error
	switch {
	case opts.PolicyFile != "":
		p.Source = opts.PolicyFile
		text, err = os.ReadFile(opts.PolicyFile)
		read = func(name string) ([]byte, error) {
			if !filepath.IsAbs(name) {
				name = filepath.Join(filepath.Dir(opts.PolicyFile), name)
			}
			return os.ReadFile(name)
		}
	case start != "":
		var files *object.Finder
		if files, err = b.Files(start); err != nil {
			return nil, err
		}
		p.Source = fmt.Sprintf("%s at %.10s", settings.CommittedFile, start)
		if text, err = files.Content(settings.CommittedFile); text == nil {
			p.Source = "defaults; there is no " + p.Source
		}
		read = func(name string) ([]byte, error) {
			content, err := files.Content(path.Clean(name))
			if err == nil && content == nil {
				err = errors.New("that commit has no such file")
			}
			return content, err
		}
	}
	if err == nil {
		err = p.decode(text, opts.PolicyFile)
	}
	if opts.Flags.AllowedSigners != "" {
		read = os.ReadFile
	}
	if err == nil {
		err = p.complete(opts.Flags, read)
	}
	if err != nil {
		return nil, fault.Setup.Errorf("cannot use the policy (%s): %w", p.Source, err).
			Next(next.Do("give a sound one with --policy FILE or --allowed-signers FILE"))
	}
	return p, nil
}

// decode reads the [verify] table, which the team's file has beside other
// settings, and a file that was named for it cannot lack.
func (p *Policy) decode(data []byte, named string) error {
	rules, found, err := settings.ReadVerify(data, cmp.Or(named, settings.CommittedFile))
	switch {
	case err != nil:
		return err
	case named != "" && !found:
		return errors.New("it has no [verify] table")
	}
	p.Verify = rules
	return nil
}

func (p *Policy) complete(flags Flags, read func(string) ([]byte, error)) error {
	p.AllowFailedChecks = *cmp.Or(flags.AllowFailedChecks, &p.AllowFailedChecks)
	p.AllowOverrides = *cmp.Or(flags.AllowOverrides, &p.AllowOverrides)
	p.RequireChecks = *cmp.Or(flags.RequireChecks, &p.RequireChecks)
	p.RequireSignature = *cmp.Or(flags.RequireSignature, &p.RequireSignature)
	p.AllowedSigners = cmp.Or(flags.AllowedSigners, p.AllowedSigners)
	p.Forbid = append(p.Forbid, flags.Forbid...)
	for i, entry := range p.Forbid {
		var err error
		if p.Forbid[i], err = scope.Clean(entry); err != nil {
			return fmt.Errorf("the forbidden path %q %w", entry, err)
		}
	}
	if p.AllowedSigners == "" {
		if p.RequireSignature || len(p.Maintainers) > 0 {
			return errors.New("it relies on signatures but names no allowed_signers, so any key would do")
		}
		return nil
	}
	data, err := read(p.AllowedSigners)
	if err == nil {
		p.signers, err = sshsig.ParseAllowed(string(data))
	}
	if err != nil {
		return fmt.Errorf("allowed signers %s: %w", p.AllowedSigners, err)
	}
	return nil
}
