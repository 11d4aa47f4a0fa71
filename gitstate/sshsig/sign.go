// Package sshsig signs with the user's Git SSH signing key, and checks such
// signatures against an allowed-signers file, in OpenSSH's formats.
package sshsig

import (
	"bytes"
	"cmp"
	"context"
	"encoding/pem"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"git-dst/gitstate/git"
)

// namespace is Git's own, the only one that some signing programs and most
// allowed-signers files permit. What we sign is JSON, so never a commit or tag.
const namespace = "git"

// Signer signs as Git would.
type Signer struct{ program, key, dir string }

// Configured returns the signer that Git's settings name, or nil if they name
// no SSH key. A relative path to the key starts from dir.
func Configured(ctx context.Context, repo git.Repo, dir string) (*Signer, error) {
	out, err := repo.Run(ctx, "config", "-z", "--type=path", "--get-regexp", `^(gpg\.format|gpg\.ssh\.program|user\.signingkey)$`)
	if err != nil && !git.Exited(err, 1) {
		return nil, err
	}
	config := map[string]string{}
	for _, record := range git.Split(out) {
		name, value, _ := strings.Cut(record, "\n")
		config[name] = value
	}
	if config["gpg.format"] != "ssh" || config["user.signingkey"] == "" {
		return nil, nil
	}
	return &Signer{cmp.Or(config["gpg.ssh.program"], "ssh-keygen"), config["user.signingkey"], dir}, nil
}

// Sign returns the signature of message, without armour.
func (s *Signer) Sign(ctx context.Context, message []byte) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "git-dst-sign-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	file, key := filepath.Join(scratch, "message"), s.key
	if public, ok := strings.CutPrefix(key, "key::"); ok || strings.HasPrefix(key, "ssh-") { // the agent has the rest
		key = filepath.Join(scratch, "key.pub")
		if err := os.WriteFile(key, []byte(public), 0o600); err != nil {
			return nil, err
		}
	}
	if err := os.WriteFile(file, message, 0o600); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, s.program, "-Y", "sign", "-n", namespace, "-f", key, file)
	cmd.Dir = s.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("sign with user.signingKey: %s: %w: %s", s.program, err, bytes.TrimSpace(out))
	}
	armoured, err := os.ReadFile(file + ".sig")
	if block, _ := pem.Decode(armoured); block != nil {
		return block.Bytes, nil
	}
	return nil, cmp.Or(err, fmt.Errorf("%s wrote no SSH signature", s.program))
}
