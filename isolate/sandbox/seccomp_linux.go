package sandbox

import (
	"encoding/binary"
	"runtime"

	"golang.org/x/sys/unix"
)

// seccompFilter refuses what namespaces leave open: the user's kernel keyring,
// and vsock, which reaches a virtual machine's host. It also refuses io_uring
// and foreign system call tables, through which either could be had unfiltered.
func seccompFilter() []byte {
	const (
		offsetNumber, offsetArch, offsetArg0 = 0, 4, 16
		x32Calls                             = 0x40000000
	)
	var program []unix.SockFilter
	load := func(offset uint32) {
		program = append(program, unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset})
	}
	// returnIf ends with verdict when the comparison with k comes out as want.
	returnIf := func(op uint16, k uint32, want bool, verdict uint32) {
		jump := unix.SockFilter{Code: unix.BPF_JMP | op | unix.BPF_K, K: k, Jt: 1}
		if want {
			jump.Jt, jump.Jf = 0, 1
		}
		program = append(program, jump, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: verdict})
	}
	const refuse = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)

	load(offsetArch)
	returnIf(unix.BPF_JEQ, auditArch(), false, refuse)
	load(offsetNumber)
	returnIf(unix.BPF_JGE, x32Calls, true, refuse)
	for _, call := range []uint32{unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_IO_URING_SETUP} {
		returnIf(unix.BPF_JEQ, call, true, refuse)
	}
	returnIf(unix.BPF_JEQ, unix.SYS_SOCKET, false, unix.SECCOMP_RET_ALLOW)
	load(offsetArg0)
	returnIf(unix.BPF_JEQ, unix.AF_VSOCK, true, refuse)
	program = append(program, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})

	encoded, _ := binary.Append(nil, binary.NativeEndian, program) // fixed-size values always encode
	return encoded
}

// auditArch is zero on a processor that the filter was not written for.
func auditArch() uint32 {
	switch runtime.GOARCH {
	case "amd64":
		return unix.AUDIT_ARCH_X86_64
	case "arm64":
		return unix.AUDIT_ARCH_AARCH64
	case "riscv64":
		return unix.AUDIT_ARCH_RISCV64
	}
	return 0
}
