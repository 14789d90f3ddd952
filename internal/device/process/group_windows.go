package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"midwatch/internal/device/win32"
	"midwatch/internal/event"
)

// A group is a job object. Windows ends its processes when the last handle to
// it closes, which is when midwatch ends at the latest.
type group struct {
	job windows.Handle
	pid uint32
}

func startGroup(cmd *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job: job}
	// Suspended, it starts nothing before it is in the job. A new process
	// group ignores Ctrl-C.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		g.close()
		if errors.Is(err, windows.ERROR_ELEVATION_REQUIRED) {
			err = fmt.Errorf("it must run as administrator, so run midwatch as administrator too (%w)", err)
		}
		return nil, err
	}
	g.pid = uint32(cmd.Process.Pid)
	if err := g.adopt(); err != nil {
		g.close()
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Process.Release())
	}
	return g, nil
}

// adopt puts the suspended program in the job and lets it run.
func (g *group) adopt() error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	program, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, g.pid)
	if err != nil {
		return err
	}
	if err := errors.Join(windows.AssignProcessToJobObject(g.job, program), windows.CloseHandle(program)); err != nil {
		return err
	}
	return resume(g.pid)
}

// resume starts a suspended process's only thread, whose handle os/exec drops.
func resume(pid uint32) error {
	threads, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err = windows.Thread32First(threads, &entry); err == nil && entry.OwnerProcessID != pid; {
		err = windows.Thread32Next(threads, &entry)
	}
	if err := errors.Join(err, windows.CloseHandle(threads)); err != nil {
		return err
	}
	thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
	if err != nil {
		return err
	}
	_, err = windows.ResumeThread(thread)
	return errors.Join(err, windows.CloseHandle(thread))
}

// ask closes the windows of all its processes. If there are none it sends
// Ctrl-Break, which would end a game before it had read the other request.
func (g *group) ask(context.Context) {
	asked := false
	for _, w := range win32.Visible() {
		if _, pid := w.Maker(); g.holds(pid) {
			w.AskToClose()
			asked = true
		}
	}
	if !asked && g.holds(int(g.pid)) {
		_ = windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, g.pid) // alive tells the outcome
	}
}

// Owns reports whether pid is the program or something that it started. It does
// not overlap Stop.
func (p *Process) Owns(pid int) bool { return p.group.holds(pid) }

// holds asks the job, not the process, which may not let itself be opened.
func (g *group) holds(pid int) bool {
	var list struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		_, count uint32
		pids     [1024]uintptr
	}
	win32.Kernel.Call("QueryInformationJobObject", uintptr(g.job), windows.JobObjectBasicProcessIdList, // a failure lists none
		uintptr(unsafe.Pointer(&list)), unsafe.Sizeof(list), 0)
	return slices.Contains(list.pids[:list.count], uintptr(pid))
}

func (g *group) kill() { _ = windows.TerminateJobObject(g.job, 1) }

func (g *group) alive() bool {
	var accounts struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_      [4]int64
		_      [2]uint32
		active uint32
		_      uint32
	}
	told := win32.Kernel.Call("QueryInformationJobObject", uintptr(g.job), windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounts)), unsafe.Sizeof(accounts), 0)
	return told == 0 || accounts.active > 0
}

// retain readies the group to be kept for long, and reports whether anything
// is left in it.
func (g *group) retain() bool { return g.alive() }

// Suspended reports whether the system has stopped the program. Only Linux tells.
func (*Process) Suspended() bool { return false }

func (g *group) close() { _ = windows.CloseHandle(g.job) }

func exitOf(state *os.ProcessState) event.Exit { return event.Exit{Code: state.ExitCode()} }
