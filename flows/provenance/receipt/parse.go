package receipt

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"git-dst/gitstate/sshsig"
)

// ErrVersion means that a line is in a later format.
var ErrVersion = errors.New("unknown receipt format")

// Parse reads one line of a note. It does not check the signature. Around its content a line
// has one spelling, so that it can hold nothing that its ID and its signature do not cover.
func Parse(line string) (*Record, error) {
	body, tail := line, ""
	if i := strings.LastIndex(line, idField); i >= 0 {
		body, tail = line[:i], line[i:]
	}
	r := &Record{Line: line, sealed: []byte(body + "}")}
	r.ID = sum(r.sealed)
	if _, signature, ok := strings.Cut(tail, signatureField); ok {
		r.signature, _ = base64.StdEncoding.DecodeString(strings.TrimSuffix(signature, `"}`)) // a fault shows in the spelling
	}
	r.key = sync.OnceValues(func() (sshsig.Key, error) { return sshsig.Verify(r.sealed, r.signature) })
	var err error
	switch receipt, waiver := head("receipt"), head("waiver"); {
	case !strings.HasPrefix(body, receipt) && !strings.HasPrefix(body, waiver):
		err = whatElse(line)
	case tail != ending(r.ID, r.signature):
		err = errors.New("it was changed after it was sealed")
	case strings.HasPrefix(body, waiver):
		r.Waiver = new(Waiver)
		err = json.Unmarshal(r.sealed[len(waiver):len(body)], r.Waiver)
	default:
		r.Receipt = new(Receipt)
		if err = json.Unmarshal(r.sealed[len(receipt):len(body)], r.Receipt); err == nil {
			err = r.Receipt.validate()
		}
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// whatElse says what a line is that is not in our format.
func whatElse(line string) error {
	var later struct{ Dst int }
	if json.Unmarshal([]byte(line), &later) == nil && later.Dst > version {
		return fmt.Errorf("%w %d, where this git dst knows %d", ErrVersion, later.Dst, version)
	}
	return errors.New("it is not a receipt")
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
