"""Asks `deeploop monitor` when a loop should stop. The rule itself lives in deeploop."""

import json
import shutil
import subprocess


class Monitor:
    """Watches one loop. `flags` are those of `deeploop monitor`, such as "--direction", "higher"."""

    def __init__(self, *flags):
        program = shutil.which("deeploop")
        if program is None:
            raise RuntimeError("deeploop is not on PATH, and this loop needs it to decide when to stop")
        self.best = None
        self._process = subprocess.Popen(
            [program, "monitor", "--jsonl", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def observe(self, value, attempt):
        """Returns the reading, whose "stop" says whether to end. `best` is then the best attempt so far."""
        print(value, file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        if not answer:
            raise RuntimeError(f"deeploop monitor ended on {value!r}; its message is on stderr")
        reading = json.loads(answer)
        if reading["best"]["step"] == reading["step"]:
            self.best = attempt
        return reading

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()
