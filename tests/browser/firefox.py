"""Debian's Firefox, which Playwright cannot drive, by its own protocol, Marionette."""

import contextlib
import json
import os
import socket
import subprocess
import time

from tests.browser.conftest import WAIT_MS, free_port

PREFERENCES = {
    "network.dns.disabled": True,  # no name resolves, so nothing leaves this machine
    "network.trr.mode": 5,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "intl.accept_languages": "en-US",
    # Processes that nothing here would use.
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtabpage.enabled": False,
}


def until(attempt):
    """Its first result that is true."""
    deadline = time.monotonic() + 2 * WAIT_MS / 1000
    while time.monotonic() < deadline:
        result = attempt()
        if result:
            return result
        time.sleep(0.1)
    raise TimeoutError(attempt)


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self._receive()  # a greeting
        self.call("NewSession")
        self.call("SetTimeouts", implicit=WAIT_MS)

    def _receive(self):
        """A message is its length, a colon, and JSON."""
        length = b""
        while not length.endswith(b":"):
            byte = self.stream.read(1)
            assert byte, "Firefox has closed the connection"
            length += byte
        return json.loads(self.stream.read(int(length[:-1])))

    def call(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error["message"]
        return result.get("value")

    def evaluate(self, expression, *arguments):
        return self.call("ExecuteScript", script=f"return {expression}", args=arguments)

    def find(self, selector, using="css selector"):
        """Waits for the element, and returns its reference."""
        return self.call("FindElement", using=using, value=selector)

    def click(self, element):
        [reference] = element.values()
        self.call("ElementClick", id=reference)

    def type(self, element, text):
        [reference] = element.values()
        self.call("ElementSendKeys", id=reference, text=text)

    def mouse(self, *actions):
        self.call("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])


def _connection(port):
    with contextlib.suppress(ConnectionRefusedError):
        return socket.create_connection(("127.0.0.1", port), timeout=3 * WAIT_MS / 1000)


@contextlib.contextmanager
def running(path, folder):
    """With its profile and its downloads in `folder`."""
    port = free_port()
    profile = folder / "profile"
    profile.mkdir()
    preferences = PREFERENCES | {"marionette.port": port, "browser.download.dir": str(folder)}
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", profile, "--window-size", "1440,1000"]
    process = subprocess.Popen(command, env=os.environ | {"HOME": str(folder)})
    try:
        with until(lambda: _connection(port)) as connection, connection.makefile("rwb") as stream:
            yield Firefox(stream)
    finally:
        process.kill()
        process.wait()
