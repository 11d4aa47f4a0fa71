// Package routing_test tests routing through the built program.
package routing_test

import (
	"testing"

	"git-dst/integration/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestScripts(t *testing.T) { harness.Scripts(t, "testdata") }
