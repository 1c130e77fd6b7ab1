"""The simulator's API server, with the same `call` as the real one's client."""

import json
import os
import subprocess
from typing import Any

from e2e.support.api import ApiError, Object


class MemoryServer(subprocess.Popen[str]):
    def __init__(self) -> None:
        command = [os.environ["SPARK_OPERATOR_SIMULATOR"], "serve"]
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def call(self, method: str, target: str, body: Object | None = None) -> Any:
        """A watch gives the list of its events so far."""
        if self.stdin is None or self.stdout is None:
            raise RuntimeError("the simulator has no pipes")
        print(json.dumps({"method": method, "target": target, "body": body or {}}), file=self.stdin, flush=True)
        reply = json.loads(self.stdout.readline())
        if reply["code"] >= 300:
            raise ApiError(reply["code"], json.dumps(reply["body"]))
        return reply["body"]
