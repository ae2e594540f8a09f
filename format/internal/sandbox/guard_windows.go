package sandbox

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// guard is a job object, whose programs Windows kills when its last handle closes, as it does when this process ends.
type guard struct{ job windows.Handle }

func newGuard(string) (*guard, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	size := uint32(unsafe.Sizeof(limits))
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), size)
	return &guard{job}, err
}

// start starts a command in the job.
func (g *guard) start(command *exec.Cmd) error {
	if err := command.Start(); err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(command.Process.Pid))
	if err == nil { // otherwise it has ended
		_ = windows.AssignProcessToJobObject(g.job, process)
		_ = windows.CloseHandle(process)
	}
	return nil
}

func (g *guard) close() { _ = windows.CloseHandle(g.job) }
