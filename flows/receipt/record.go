package receipt

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"git-dst/gitstate/sshsig"
)

// Version is the format that this program reads and writes.
const Version = 1

// ErrVersion means that a line is in another format.
var ErrVersion = errors.New("unknown receipt format")

// ID names a record by its content, signed or not.
type ID string

const idDigits = 20

// Record is one line of a note: a receipt or a waiver, sealed.
type Record struct {
	ID      ID
	Line    string
	Receipt *Receipt
	Waiver  *Waiver

	envelope envelope
	key      func() (sshsig.Key, error)
}

// envelope keeps the content as it was written, since that is what is signed.
type envelope struct {
	Version   int             `json:"dst"`
	Receipt   json.RawMessage `json:"receipt,omitempty"`
	Waiver    json.RawMessage `json:"waiver,omitempty"`
	ID        ID              `json:"id,omitempty"`
	Signature []byte          `json:"signature,omitempty"`
}

// sealed returns what the ID and the signature cover: the line without them.
func (e envelope) sealed() []byte {
	name, content := "receipt", e.Receipt
	if content == nil {
		name, content = "waiver", e.Waiver
	}
	return fmt.Appendf(nil, `{"dst":%d,%q:%s}`, e.Version, name, content)
}

func (e envelope) sum() ID { return ID(fmt.Sprintf("%.*x", idDigits/2, sha256.Sum256(e.sealed()))) }

func (e envelope) record() (*Record, error) {
	e.ID = e.sum()
	line, err := encode(e)
	if err != nil {
		return nil, err
	}
	return Parse(string(line))
}

func encode[T envelope | Receipt | Waiver](v T) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSpace(b.Bytes()), err
}

// Seal returns r as a record, without what its commands and reasons may
// reveal about this machine. Paths beneath root become relative.
func (r Receipt) Seal(root string) (*Record, error) {
	r.Verdict, r.Time = Accepted, r.Time.UTC()
	r.Checks.Runs, r.Overrides = slices.Clone(r.Checks.Runs), slices.Clone(r.Overrides)
	for i := range r.Checks.Runs {
		r.Checks.Runs[i].Command = scrub(r.Checks.Runs[i].Command, root)
	}
	for i := range r.Overrides {
		r.Overrides[i] = scrub(r.Overrides[i], root)
	}
	r.Model = scrub(r.Model, root) // a local server may name a model by its file
	content, err := encode(r)
	if err != nil {
		return nil, err
	}
	return envelope{Version: Version, Receipt: content}.record()
}

// Seal returns w as a record.
func (w Waiver) Seal() (*Record, error) {
	w.Time = w.Time.UTC()
	content, err := encode(w)
	if err != nil {
		return nil, err
	}
	return envelope{Version: Version, Waiver: content}.record()
}

// Parse reads one line of a note. It does not check the signature.
func Parse(line string) (*Record, error) {
	r := &Record{Line: line}
	e := &r.envelope
	err := json.Unmarshal([]byte(line), e)
	switch {
	case e.Version > Version:
		return nil, fmt.Errorf("%w %d, where this git dst knows %d", ErrVersion, e.Version, Version)
	case err != nil || e.Version != Version || (e.Receipt == nil) == (e.Waiver == nil):
		return nil, errors.New("it is not a receipt")
	case e.ID != e.sum():
		return nil, errors.New("it was changed after it was sealed")
	}
	r.ID, r.key = e.ID, sync.OnceValues(func() (sshsig.Key, error) { return sshsig.Verify(e.sealed(), e.Signature) })
	if e.Waiver != nil {
		r.Waiver = new(Waiver)
		err = json.Unmarshal(e.Waiver, r.Waiver)
	} else {
		r.Receipt = new(Receipt)
		if err = json.Unmarshal(e.Receipt, r.Receipt); err == nil {
			err = r.Receipt.validate()
		}
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Receipt) validate() error {
	anyFailed := slices.ContainsFunc(r.Checks.Runs, func(run Run) bool { return !run.Passed })
	switch {
	case !isTask(r.Task):
		return fmt.Errorf("its task is %q", r.Task)
	case !slices.Contains([]Author{Worker, Coordinator, Native, Prepared}, r.Author):
		return fmt.Errorf("its author is %q", r.Author)
	case r.Verdict != Accepted:
		return fmt.Errorf("its verdict is %q", r.Verdict)
	case !slices.Contains([]Outcome{Passed, Failed, Unchecked}, r.Checks.Outcome):
		return fmt.Errorf("its checks' outcome is %q", r.Checks.Outcome)
	case r.Checks.Outcome == Passed && (anyFailed || len(r.Checks.Runs) == 0), r.Checks.Outcome == Unchecked && anyFailed:
		return fmt.Errorf("it says %q, which its checks contradict", r.Checks.Outcome)
	}
	for _, f := range r.Files {
		next := 0
		for _, h := range f.Hunks {
			if h.At < next || h.At > 1<<30 || len(h.Marks) != len(h.Prints) || strings.Trim(h.Marks, "cCwW") != "" {
				return fmt.Errorf("its lines for %s are damaged", f.Path)
			}
			next = h.At + len(h.Marks)
		}
	}
	return nil
}

// Signed reports whether r carries a signature, good or bad.
func (r *Record) Signed() bool { return r.envelope.Signature != nil }

// Sign returns r signed, or r itself if it is signed or there is no signer.
func (r *Record) Sign(ctx context.Context, signer *sshsig.Signer) (_ *Record, err error) {
	if signer == nil || r.Signed() {
		return r, nil
	}
	e := r.envelope
	if e.Signature, err = signer.Sign(ctx, e.sealed()); err != nil {
		return nil, err
	}
	return e.record()
}

// Key returns the key that signed r.
func (r *Record) Key() (sshsig.Key, error) { return r.key() }
