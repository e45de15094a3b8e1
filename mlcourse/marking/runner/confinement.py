"""A student's process confining itself.

On Linux that needs no namespace and no root: Landlock for files, and seccomp for the rest. Without a sandbox there is
only a guard against accidents, which stops no attacker.
"""

import _multiprocessing
import ctypes
import errno
import mmap
import os
import re
import signal
import struct
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

# System calls by name, which libseccomp numbers for this processor. It skips those that the processor lacks.
ALLOWED = """
read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile copy_file_range close
close_range dup dup2 dup3 pipe pipe2 flock fsync fdatasync ftruncate fadvise64 umask getcwd chdir fchdir
stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents64
getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr
mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat mknodat
brk mmap munmap mremap mprotect madvise msync membarrier futex rseq set_robust_list set_tid_address arch_prctl
fork vfork execve wait4 waitid exit exit_group prctl seccomp restart_syscall sched_yield sched_getaffinity getcpu
rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack pause
alarm getitimer setitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
getpid getppid gettid getpgid getpgrp getsid getuid geteuid getgid getegid getresuid getresgid getgroups
getrlimit getrusage getpriority getrandom uname sysinfo sched_getparam sched_getscheduler
poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
bind listen accept accept4 connect shutdown getsockname getpeername getsockopt setsockopt
sendto recvfrom sendmsg recvmsg
"""
# These seem to work and do nothing. Landlock does not guard modes and dates, which shutil.copy sets, or scheduling,
# which ZeroMQ sets. A process that left its group would outlive the run.
IGNORED = "chmod fchmod fchmodat utimensat setxattr lsetxattr fsetxattr setsid setpgid sched_setscheduler"
IOCTLS = [0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451]  # is it a terminal, is there input, block, inherit
FCNTLS = [*range(8), 1030, 1031, 1032]  # not F_SETOWN, which would have signals sent to another process
DEVICES = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"]
# Libraries see that these exist, and then fail if they cannot read them.
FACTS = ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu", "/sys/fs/cgroup"]
FACTS += [f"/etc/{folder}/mime.types" for folder in (".", "apache2", "httpd", "httpd/conf")]

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # the same on x86_64 and arm64
EXECUTE, WRITE, READ, LIST = 1, 2, 4, 8
ALLOW, FAIL = 0x7FFF0000, 0x50000  # seccomp's actions; an errno is added to the second
SET_PDEATHSIG, SET_CHILD_SUBREAPER, SET_NO_NEW_PRIVS = 1, 36, 38
UNIX, INTERNET, NETLINK, STREAM = 1, 2, 16, 1
NEW_NAMESPACES, WHOLE = 0x7E020000, 0xFFFFFFFF

# An action, a system call, and for each argument that matters its position, a mask and the value under that mask.
Rule = tuple[int, str | int, Sequence[tuple[int, int, int]]]
_INSTALLER = re.compile(r"\b(pip3?|conda|mamba|uv|apt|apt-get)\b.*\b(install|uninstall|add|update|upgrade)\b")
_REACHING_OUT = re.compile(
    r"subprocess\.Popen|os\.(system|exec|spawn|posix_spawn|forkpty|startfile)|socket\.(connect|sendto)"
)
# Audit events, and how many of their first arguments are paths that they change.
_CHANGING = {f"os.{name}": 1 for name in ("remove", "rmdir", "mkdir", "truncate", "chmod", "chown", "utime")}
_CHANGING |= {"os.rename": 2, "os.link": 2, "os.symlink": 2, "shutil.rmtree": 1, "sqlite3.connect": 1}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


def abi() -> int:
    """Return the version of this kernel's Landlock, or raise OSError if it has none."""
    return _call("syscall", CREATE_RULESET, None, 0, 1)


def confine_by_landlock(scratch: str, visible: list[str], hidden: list[str], *, has_kernel: bool) -> None:
    """Confine this process and all that it starts. One that has a kernel must `stop_connecting` once it is up."""
    if len(list(Path("/proc/self/task").iterdir())) > 1:
        raise OSError("Landlock would leave this process's other threads free")
    for option, value in [(SET_PDEATHSIG, signal.SIGKILL), (SET_CHILD_SUBREAPER, 1), (SET_NO_NEW_PRIVS, 1)]:
        _call("prctl", option, value, 0, 0, 0)
    _call("capset", struct.pack("Ii", 0x20080522, 0), bytes(24))  # none, should we be root
    # It must measure its kernel, which in its turn may see only itself.
    restrict_files(scratch, [*visible, "/proc"] if has_kernel else visible, hidden)
    _load_filter(FAIL + errno.ENOSYS, _rules(abi()))
    if not has_kernel:
        stop_connecting()
        keep_locks_in_memory()


def keep_locks_in_memory() -> None:
    """Let multiprocessing work without /dev/shm, which the user's other programs share."""

    class MemoryLock(_multiprocessing.SemLock):  # type: ignore[misc]
        def __new__(cls, kind: int, value: int, most: int, *_: object) -> Any:
            memory = ctypes.c_char.from_buffer(mmap.mmap(-1, mmap.PAGESIZE))
            _call("sem_init", ctypes.addressof(memory), 1, value)
            lock = cls._rebuild(ctypes.addressof(memory), kind, most, None)
            lock.memory = memory
            return lock

    vars(_multiprocessing)["SemLock"] = MemoryLock


def stop_connecting() -> None:
    """Forbid new connections, since Landlock would let a Unix socket reach any service of the user's."""
    _load_filter(ALLOW, [(FAIL + errno.EPERM, "connect", [])])


def restrict_files(scratch: str, visible: list[str], hidden: list[str]) -> None:
    """Allow writing in `scratch` alone, and reading what is `visible` and not `hidden`."""
    version = abi()
    everything = 2 ** {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16) - 1
    handled = struct.pack("QQQ", everything, 0, 3 if version >= 6 else 0)  # the last keeps signals inside
    ruleset = _call("syscall", CREATE_RULESET, handled, len(handled), 0)
    grants = [(Path(scratch), everything), *((Path(device), READ | WRITE) for device in DEVICES)]
    for path in map(Path, {*visible, *FACTS, "/proc/self"}):
        grants += _all_but(path, [Path(folder) for folder in hidden])
    grants.append((Path(__file__).resolve().parents[3], LIST))  # where Python looks for mlcourse
    for path, rights in grants:
        if os.access(path, os.F_OK):
            descriptor = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", rights if path.is_dir() else rights & ~LIST, descriptor)
            _call("syscall", ADD_RULE, ruleset, 1, rule, 0)
            os.close(descriptor)
    _call("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _all_but(path: Path, hidden: list[Path]) -> Iterator[tuple[Path, int]]:
    """Landlock can only allow, so a folder is hidden by allowing each of its neighbours."""
    if not (within := [folder for folder in hidden if folder.is_relative_to(path)]):
        yield path, EXECUTE | READ | LIST
    elif path not in within:
        yield path, LIST
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _all_but(entry, within)


def _rules(version: int) -> Iterator[Rule]:
    yield from ((ALLOW, name, []) for name in ALLOWED.split())
    yield from ((ALLOW, number, []) for number in (CREATE_RULESET, ADD_RULE, RESTRICT_SELF))
    yield from ((FAIL, name, []) for name in IGNORED.split())
    yield from ((ALLOW, "ioctl", [(1, WHOLE, request)]) for request in IOCTLS)
    yield from ((ALLOW, "fcntl", [(1, WHOLE, command)]) for command in FCNTLS)
    yield from ((ALLOW, name, [(0, WHOLE, UNIX), (1, 0xF, STREAM)]) for name in ("socket", "socketpair"))
    yield FAIL + errno.EACCES, "socket", [(0, WHOLE, INTERNET)]
    yield FAIL + errno.EOPNOTSUPP, "socket", [(0, WHOLE, NETLINK)]  # ZeroMQ aborts on other errors
    yield from ((ALLOW, name, [(0, WHOLE, 0)]) for name in ("prlimit64", "sched_setaffinity"))
    yield ALLOW, "clone", [(0, NEW_NAMESPACES, 0)]
    # Before version 3, Landlock lets a file be emptied by opening it with O_TRUNC, and not for writing.
    for name, flags in (("open", 1), ("openat", 2)):
        yield ALLOW, name, [(flags, os.O_TRUNC, 0)]
        yield from ((ALLOW, name, [(flags, os.O_ACCMODE, mode)]) for mode in (os.O_WRONLY, os.O_RDWR))
    if version >= 3:
        yield ALLOW, "truncate", []
    # Before version 6, Landlock lets signals out, so only this process and its group may be named.
    targets = [[]] if version >= 6 else [[(0, WHOLE, pid & WHOLE)] for pid in (0, os.getpid(), -os.getpid())]
    yield from ((ALLOW, name, target) for name in ("kill", "tgkill") for target in targets)


def _load_filter(default: int, rules: Iterable[Rule]) -> None:
    library, all_threads, masked_equal = ctypes.CDLL("libseccomp.so.2"), 4, 7
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(default))
    results = [library.seccomp_attr_set(context, all_threads, 1)]
    for action, call, tests in rules:
        number = call if isinstance(call, int) else library.seccomp_syscall_resolve_name(call.encode())
        packed = b"".join(struct.pack("IIQQ", place, masked_equal, *test) for place, *test in tests)
        if number >= 0:
            results.append(library.seccomp_rule_add_array(context, action, number, len(tests), packed))
    if any(results) or library.seccomp_load(context):
        raise OSError("seccomp refused the filter")


def _call(function: str, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(one) if isinstance(one, int) else one for one in arguments]
    result: int = ctypes.CDLL(None, use_errno=True)[function](*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function} failed")
    return result


def guard(scratch: str, visible: list[str], hidden: list[str]) -> None:
    """From now on, refuse to start a program, connect, change a file outside `scratch` or read a hidden one."""
    # The innermost folder decides, since Python may be installed within the course, and the answers within Python.
    places = sorted([*visible, scratch, *hidden], key=len, reverse=True)

    def is_hidden(path: str) -> bool:
        return next((place for place in places if path.startswith(place + os.sep)), None) in hidden

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" or event in _CHANGING:
            named = [one for one in arguments[: _CHANGING.get(event, 1)] if not isinstance(one, int)]
            paths = [os.path.realpath(os.fsdecode(one)) for one in named if one != os.devnull]
            if event == "open" and not arguments[2] & _WRITING:
                is_refused = any(map(is_hidden, paths))
            else:
                is_refused = not all(Path(path).is_relative_to(scratch) for path in paths)
        elif is_refused := bool(_REACHING_OUT.fullmatch(event)):
            # On Windows, asyncio connects to itself before anything can be awaited.
            is_refused = "socketpair" not in sys._getframe(1).f_code.co_name
        if is_refused:
            raise PermissionError("this is not allowed while a notebook is being marked")

    sys.addaudithook(audit)


def tame(shell: Any, *, guarded: bool) -> None:
    """Make IPython's `!command` need no terminal, install nothing, and under the guard do nothing at all."""

    def system(command: str) -> None:
        status = 0
        if not guarded and not _INSTALLER.search(command):
            status, output = subprocess.getstatusoutput(shell.var_expand(command, depth=1), errors="replace")
            print(output)
        shell.user_ns["_exit_code"] = status

    shell.system = system


def prepare_kernel(confined_by: str | None, places: list[Any]) -> None:
    """Do the part of a kernel's confinement that only the kernel itself can."""
    tame(sys.modules["IPython"].get_ipython(), guarded=confined_by == "guard")
    if confined_by == "guard":
        guard(*places)
    elif confined_by == "landlock":
        keep_locks_in_memory()
