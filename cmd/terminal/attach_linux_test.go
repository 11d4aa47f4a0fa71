package terminal_test

import (
	"bufio"
	"fmt"
	"os"
	"reflect"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"

	"git-dst/cmd/terminal"
)

func TestAnAttachedTerminalMirrorsTheUsers(t *testing.T) {
	keyboard, users, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer keyboard.Close()
	stdin, stdout := os.Stdin, os.Stdout
	os.Stdin, os.Stdout = users, users
	defer func() { os.Stdin, os.Stdout = stdin, stdout }()
	before, _ := term.GetState(int(users.Fd()))

	inner, detach, err := terminal.Attach()
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprint(keyboard, "typed\r")
	if got, _ := bufio.NewReader(inner).ReadString('\n'); got != "typed\n" {
		t.Errorf("the program read %q", got)
	}
	if got, _ := bufio.NewReader(keyboard).ReadString('\n'); got != "typed\r\n" {
		t.Errorf("the user saw %q", got)
	}
	detach()
	if after, _ := term.GetState(int(users.Fd())); !reflect.DeepEqual(after, before) {
		t.Error("the user's terminal was left in another mode")
	}
}
