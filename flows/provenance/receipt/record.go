package receipt

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"

	"git-dst/gitstate/sshsig"
)

// version is the format that this program reads and writes.
const version = 1

// ID names a record by its content, signed or not.
type ID string

const idDigits = 20

// Record is one line of a note: a receipt or a waiver, sealed.
type Record struct {
	ID      ID
	Line    string
	Receipt *Receipt
	Waiver  *Waiver

	sealed    []byte // what the ID and the signature cover: the line without them
	signature []byte
	key       func() (sshsig.Key, error)
}

// A line is a head, its content in JSON, and an ending.
const idField, signatureField = `,"id":"`, `","signature":"`

func head(kind string) string { return `{"dst":` + strconv.Itoa(version) + `,"` + kind + `":` }

func ending(id ID, signature []byte) string {
	if len(signature) == 0 {
		return idField + string(id) + `"}`
	}
	return idField + string(id) + signatureField + base64.StdEncoding.EncodeToString(signature) + `"}`
}

func sum(sealed []byte) ID {
	digest := sha256.Sum256(sealed)
	return ID(hex.EncodeToString(digest[:idDigits/2]))
}

func record(sealed, signature []byte) (*Record, error) {
	return Parse(string(sealed[:len(sealed)-1]) + ending(sum(sealed), signature))
}

func seal[T Receipt | Waiver](kind string, content T) (*Record, error) {
	b := bytes.NewBufferString(head(kind))
	encoder := json.NewEncoder(b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(content); err != nil {
		return nil, err
	}
	return record(append(bytes.TrimSpace(b.Bytes()), '}'), nil)
}

// Seal returns r as a record, without what its commands and reasons may
// reveal about this machine. Paths beneath root become relative.
func (r Receipt) Seal(root string) (*Record, error) {
	r.Verdict, r.Time = Accepted, r.Time.UTC()
	r.Checks.Runs, r.Overrides = slices.Clone(r.Checks.Runs), slices.Clone(r.Overrides)
	for i := range r.Checks.Runs {
		r.Checks.Runs[i].Command = scrubCommand(r.Checks.Runs[i].Command, root)
	}
	for i := range r.Overrides {
		r.Overrides[i] = scrub(r.Overrides[i], root)
	}
	r.Model = scrub(r.Model, root) // a local server may name a model by its file
	return seal("receipt", r)
}

// Seal returns w as a record.
func (w Waiver) Seal() (*Record, error) {
	w.Time = w.Time.UTC()
	return seal("waiver", w)
}

// Signed reports whether r carries a signature, good or bad.
func (r *Record) Signed() bool { return len(r.signature) > 0 }

// Sign returns r signed.
func (r *Record) Sign(ctx context.Context, signer *sshsig.Signer) (*Record, error) {
	signature, err := signer.Sign(ctx, r.sealed)
	if err != nil {
		return nil, err
	}
	return record(r.sealed, signature)
}

// Key returns the key that signed r.
func (r *Record) Key() (sshsig.Key, error) { return r.key() }
