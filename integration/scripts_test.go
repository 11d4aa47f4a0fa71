// Package integration_test tests the built program, end to end.
package integration_test

import (
	"testing"

	"git-dst/integration/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestScripts(t *testing.T) { harness.Scripts(t, "testdata") }
