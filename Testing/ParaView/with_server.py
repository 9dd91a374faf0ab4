# SPDX-License-Identifier: BSD-3-Clause
"""Starts a pvserver on this machine, runs a client against it, and checks that both end well.

Usage: with_server.py SERVER... -- CLIENT...   The client gets the port as its last argument.
"""

import socket
import subprocess
import sys

with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    port = probe.getsockname()[1]

split = sys.argv.index("--")
command = [*sys.argv[1:split], "--dr", f"--server-port={port}"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        if not any("Accepting connection" in line for line in server.stdout):
            sys.exit("The server did not start.")
        subprocess.run([*sys.argv[split + 1 :], str(port)], check=True, timeout=100)
        sys.exit(server.wait(timeout=30))
    finally:
        server.terminate()
