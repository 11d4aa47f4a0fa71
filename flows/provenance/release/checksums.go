package release

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
)

// checksums holds the published SHA-256 and SHA-512 sums of each asset, by its uploaded name.
type checksums map[string][]string

// listsChecksums reports whether an asset is named as lists of checksums are.
func listsChecksums(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), ".txt")
	return slices.ContainsFunc([]string{"checksums", "sha256sums", "sha512sums", "shasums256", ".sha256", ".sha512", ".sha256sum", ".sha512sum"},
		func(end string) bool { return strings.HasSuffix(name, end) })
}

// signsOneOf reports whether an asset is the detached signature of another, which is made after the checksums.
func signsOneOf(name string, assets []string) bool {
	return slices.ContainsFunc([]string{".sig", ".asc", ".pem", ".minisig", ".sigstore", ".sigstore.json"}, func(end string) bool {
		signed, ok := strings.CutSuffix(name, end)
		return ok && slices.Contains(assets, signed)
	})
}

// read adds a list in the GNU or BSD format, or a lone sum in a file named after its asset.
func (c checksums) read(file, text string) error {
	for i, line := range strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		sum, name, _ := strings.Cut(strings.ReplaceAll(line, "\t", " "), " ")
		if tagged, ok := strings.CutPrefix(name, "("); ok {
			name, sum, _ = strings.Cut(tagged, ") = ")
		}
		if name = strings.TrimLeft(name, " *"); name == "" || name == "-" {
			name = strings.TrimSuffix(file, path.Ext(file))
		}
		if sum = strings.ToLower(sum); len(sum) != 64 && len(sum) != 128 || strings.Trim(sum, "0123456789abcdef") != "" {
			return fmt.Errorf("line %d is not a SHA-256 or SHA-512 checksum", i+1)
		}
		if name = uploaded(path.Base(name)); name == "" || name == "-" {
			return fmt.Errorf("line %d names no asset", i+1)
		}
		c[name] = append(c[name], sum)
	}
	return nil
}

// uploaded returns a name as GitHub renames an upload: special characters become
// periods, and none leads or trails. It is the same before and after that.
func uploaded(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	}), ".")
}
