// Standin is each of Android's commands on the test phone. It hands its
// arguments and its output to the test's process, and ends as that says. Under
// the name confine, it runs a program that may open no vsock.
package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

func main() {
	if os.Args[0] = filepath.Base(os.Args[0]); os.Args[0] == "confine" {
		confine(os.Args[1:])
	}
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_SEQPACKET, 0)
	must(err)
	must(unix.Connect(socket, &unix.SockaddrUnix{Name: "/dev/android"}))
	must(unix.Sendmsg(socket, []byte(strings.Join(os.Args, "\x00")), unix.UnixRights(1), nil, 0))
	status := []byte{1}
	_, _ = unix.Read(socket, status) // a test that has ended leaves 1
	os.Exit(int(status[0]))
}

// confine is needed because a network namespace does not hold vsock in.
func confine(command []string) {
	const number, firstArgument = 0, 16 // offsets in seccomp_data
	const load, unlessEqual, answer = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET | unix.BPF_K
	filter := []unix.SockFilter{
		{Code: load, K: number},
		{Code: unlessEqual, K: unix.SYS_SOCKET, Jf: 3},
		{Code: load, K: firstArgument},
		{Code: unlessEqual, K: unix.AF_VSOCK, Jf: 1},
		{Code: answer, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EAFNOSUPPORT)},
		{Code: answer, K: unix.SECCOMP_RET_ALLOW},
	}
	runtime.LockOSThread()
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	must(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(program))); errno != 0 {
		panic(errno)
	}
	must(unix.Exec(command[0], command, os.Environ()))
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
