"""under_seccomp.py PROFILE DENIED COMMAND...: runs a command under a container's seccomp profile.

It allows the calls that the profile allows without a capability, whatever their arguments, except
those in DENIED, a list with commas.
"""
import errno
import json
import os
import sys

import seccomp

with open(sys.argv[1], encoding="utf-8") as file:
    rules = json.load(file)["syscalls"]
allowed = {
    name
    for rule in rules
    if rule["action"] == "SCMP_ACT_ALLOW" and not rule["includes"].get("caps")
    for name in rule["names"]
}
policy = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
for call in allowed - set(sys.argv[2].split(",")):
    if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0:
        policy.add_rule(seccomp.ALLOW, call)
policy.load()
os.execvp(sys.argv[3], sys.argv[3:])
