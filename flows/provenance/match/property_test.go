package match

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"git-dst/flows/provenance/receipt"
)

// TestLookAlikeFunctionsAreNeverConfused adds, removes, moves and edits functions
// that differ in three lines of eight. A star marks the worker's lines.
func TestLookAlikeFunctionsAreNeverConfused(t *testing.T) {
	f, names, found := newFixture(t), 0, 0
	function := func(star string) []string {
		names++
		return strings.Split(strings.ReplaceAll(fmt.Sprintf("func name%d() {@|prepare(%[1]d)@|if err {@|return@|}@|finish(%[1]d)@|}@|@", names), "@", star), "|")
	}
	join := func(functions [][]string) string { return strings.Join(slices.Concat(functions...), "|") }
	random := rand.New(rand.NewPCG(7, 9))
	for range 20 {
		accepted := [][]string{function(""), function(""), function("")}
		before := join(accepted)
		for range 3 {
			accepted = slices.Insert(accepted, random.IntN(len(accepted)+1), function("*"))
		}
		file := &f.receipt(files{"f": before}, files{"f": join(accepted)}).Receipt.Files[0]
		for range 100 {
			now := slices.Clone(accepted)
			for range 1 + random.IntN(4) {
				i := random.IntN(len(now))
				one := slices.Clone(now[i])
				switch now = slices.Delete(now, i, i+1); random.IntN(5) {
				case 0:
					continue
				case 1:
					i = random.IntN(len(now) + 1)
				case 2:
					now = slices.Insert(now, random.IntN(len(now)+1), function(""))
				case 3:
					one[[]int{0, 1, len(one) - 3}[random.IntN(3)]] = function("")[1]
				default:
					one = slices.Insert(one, 1+random.IntN(len(one)-3), function("")[1])
				}
				now = slices.Insert(now, i, one)
			}
			lines := slices.Concat(now...)
			text := receipt.NewText([]byte(strings.ReplaceAll(strings.Join(lines, "\n"), "*", "") + "\n"))
			for _, line := range Look(file, text).Lines {
				if found++; !strings.HasSuffix(lines[line-1], "*") {
					t.Fatalf("line %d is not the worker's in\n%s\nwhich was\n%s", line, join(now), join(accepted))
				}
			}
		}
	}
	if found < 20*100*18 {
		t.Errorf("only %d lines were found", found)
	}
}
