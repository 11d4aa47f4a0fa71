// Package teams_test tests roles, teams and consults against the built program.
package teams_test

import (
	"testing"

	"git-dst/integration/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestScripts(t *testing.T) { harness.Scripts(t, "testdata") }
