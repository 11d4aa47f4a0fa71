// Package sandbox runs untrusted commands under bubblewrap.
//
// A Box has its own user, PID, IPC, UTS and network namespaces, no
// capabilities, and only the mounts that its Spec lists. Its PID 1 is this same
// binary, which runs commands for the host and takes every process with it when
// it ends. The only ways out are loopback ports, whose listeners the host holds.
package sandbox

import (
	"errors"
	"io"
	"os"
)

// Home is the home directory inside a box: empty, and gone when the box closes.
const Home = "/home/worker"

// SystemPath is the PATH of a box whose Spec sets none.
const SystemPath = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"

// UpperDir is where, within its Source, an Overlay mount keeps its changes.
const UpperDir = "upper"

var (
	// ErrUnavailable means that no box can start on this machine as it is set up.
	ErrUnavailable = errors.New("the sandbox cannot start")
	// ErrNoOverlay means that this machine refused an Overlay or CopyOnWrite mount.
	ErrNoOverlay = errors.New("overlay mounts are unavailable")
	// ErrTooManyMounts means that the mounts do not fit on bubblewrap's command line.
	ErrTooManyMounts = errors.New("more than bubblewrap takes")
	// ErrLinkInTheWay means that the way to a mount point leads through a link in a workspace.
	ErrLinkInTheWay = errors.New("a symbolic link there")
	// ErrLimit means that the box was stopped for exceeding its Limits, or its share of the disk.
	ErrLimit = errors.New("the sandbox was stopped")
)

// Kind is a way to make a path appear inside a box.
type Kind int

// The kinds of mount.
const (
	ReadOnly    Kind = iota // Source, unchangeable
	Writable                // Source, shared with the host
	CopyOnWrite             // Source, with changes discarded; ReadOnly if Spec.Scratch is unset
	Overlay                 // Layers, with changes kept in Source/UpperDir
	Scratch                 // an empty directory in memory
	Link                    // a symbolic link to Source
	File                    // a read-only file holding Data
)

// Mount is one path inside a box. Deeper targets are mounted later, so mounts may nest.
type Mount struct {
	Kind   Kind
	Source string
	Target string
	Layers []string // topmost first
	Data   []byte
	Sealed bool // made read-only once the mounts inside it are in place
}

// Spec describes a box. The system's programs and libraries are always there.
type Spec struct {
	Mounts  []Mount
	Hide    []string // host directories to mask if they lie among the system's
	Dir     string   // working directory of every command
	Env     []string // NAME=value; nothing is inherited
	Ports   []int    // loopback ports inside that the host will serve
	Scratch string   // host directory for the changes to CopyOnWrite mounts
	Limits  Limits
}

// The limits that a zero stands for.
const (
	DefaultProcesses = 4096
	DefaultMemory    = 8 << 30
)

// Limits bound a whole box. A zero field means its default.
type Limits struct {
	Processes int   // processes and threads; 4,096
	Memory    int64 // bytes of private memory, and of each Scratch directory; 8 GiB
}

// Command is a program to run in a box. One runs at a time.
type Command struct {
	Args []string
	Env  []string // added to the box's
	Self bool     // run the function given to Main, in place of Args

	Stdin  io.Reader
	Output io.Writer
	Errors io.Writer // nil: with Output

	// Terminal, the secondary side of a pseudo-terminal, replaces the three
	// streams and becomes the command's controlling terminal.
	Terminal *os.File
}

// Shell returns the command that runs script with the POSIX shell.
func Shell(script string, output io.Writer) Command {
	return Command{Args: []string{"/bin/sh", "-c", script}, Output: output}
}
