"""Starting the cluster's programs so that none outlives us, and waiting for them."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from types import FrameType
from typing import Self

type Word = str | int | Path


class ClusterError(Exception):
    pass


def progress(text: str) -> None:
    print(f"cluster: {text}", file=sys.stderr, flush=True)


def tools() -> Path:
    return Path(os.environ["SPARK_OPERATOR_TOOLS"])


def tied_to_us(command: Sequence[Word]) -> list[str]:
    """The kernel kills this command when the thread that started it ends, however that happens."""
    return ["setpriv", "--pdeathsig", "KILL", "--", *map(str, command)]


def unwind_on_signal() -> None:
    """The first signal to stop raises SystemExit. Later ones must not cut the clean-up short."""
    leaving = False

    def leave(number: int, _frame: FrameType | None) -> None:
        nonlocal leaving
        if not leaving:
            leaving = True
            raise SystemExit(128 + number)

    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, leave)


def run(*command: Word, stdin: str | None = None) -> str:
    # Out of Ctrl-C's reach, since it may be part of the clean-up. An exception here kills it.
    done = subprocess.run([*map(str, command)], input=stdin or "", capture_output=True, text=True, process_group=0)
    if done.returncode != 0:
        raise ClusterError(f"{' '.join(map(str, command[:4]))} failed: {done.stderr.strip()[-1000:]}")
    return done.stdout


class Processes:
    """Programs that run in `folder` and log there."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._commands: dict[str, tuple[tuple[Word, ...], dict[str, Word]]] = {}
        self._running: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self, program: str, *words: Word, **flags: Word) -> None:
        self._commands[program] = words, flags
        options = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
        with (self.folder / f"{program}.log").open("w") as log:
            # In a session of its own, so that Ctrl-C reaches only the user's command.
            self._running[program] = subprocess.Popen(
                tied_to_us([program, *words, *options]),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def restart(self, program: str, **more_flags: Word) -> None:
        """After SIGKILL."""
        self._running[program].kill()
        self._running[program].wait()
        words, flags = self._commands[program]
        self.start(program, *words, **(flags | more_flags))

    def pids(self) -> list[int]:
        return [process.pid for process in self._running.values()]

    def wait_for(self, program: str, *check: Word, seconds: float = 180) -> None:
        """Waits until the command `check` succeeds. A failure comes with the end of the culprit's log."""
        deadline = time.monotonic() + seconds
        while True:
            passed = subprocess.run([*map(str, check)], stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
            dead = [name for name, process in self._running.items() if process.poll() is not None]
            if passed and not dead:
                return
            if dead or time.monotonic() > deadline:
                culprit = dead[0] if dead else program
                lines = (self.folder / f"{culprit}.log").read_text(errors="replace").splitlines()[-5:]
                raise ClusterError("\n  ".join([f"{culprit} {'exited' if dead else 'did not become ready'}:", *lines]))
            time.sleep(0.3)

    def stop(self) -> None:
        while self._running:
            process = self._running.popitem()[1]
            process.kill()
            process.wait()
