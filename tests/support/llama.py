"""The child process in which this test's hub runs a local model."""

from pathlib import Path


def llama_pid():
    lists = Path("/proc/self/task").glob("*/children")
    pids = [pid for path in lists for pid in path.read_text().split()]
    (pid,) = (one for one in pids if b"llm.worker" in Path(f"/proc/{one}/cmdline").read_bytes())
    return int(pid)
