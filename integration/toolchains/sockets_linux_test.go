package toolchains_test

import (
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/sandbox/sandboxtest"
	"git-dst/isolate/scripted"
)

// greet serves a Unix socket that tells each client its name.
func greet(u harness.User, name string) (path string) {
	u.Write("../"+name+"/other", "")
	path = filepath.Join(u.Dir, "..", name, "socket")
	l, err := net.Listen("unix", path)
	u.Must(err)
	u.T.Cleanup(func() { l.Close() })
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			fmt.Fprint(conn, name)
			conn.Close()
		}
	}()
	return path
}

func TestOnlyGrantedSocketsAnswer(t *testing.T) {
	t.Parallel()
	for _, kind := range workspaces {
		t.Run(kind, func(t *testing.T) {
			sandboxtest.NeedWorkspace(t, kind)
			u := harness.NewUser(t, scripted.FromBrief)
			file, inDir, other := greet(u, "file"), greet(u, "directory"), greet(u, "ungranted")
			u.Write("ask", `use IO::Socket::UNIX; print join(",", map { $s = IO::Socket::UNIX->new($_); $s ? <$s> : "none" } @ARGV), "\n"`)
			u.CommitAll()
			u.Run("dst", "config", "set", "workspace", kind)
			u.Run("dst", "config", "set", "sandbox.sockets", file, filepath.Dir(inDir))
			const answers = "file,directory,none"
			ask := strings.Join([]string{"perl ask", file, inDir, other}, " ")
			out := u.Run("dst", "run", "-w", "--check", "test $("+ask+") = "+answers+" && ! rm "+inDir, "Ask\n$ "+ask+" >answers")
			if out += u.Run("dst", "diff"); !strings.Contains(out, "checks passed") || !strings.Contains(out, "+"+answers) {
				t.Error(out)
			}
		})
	}
}
