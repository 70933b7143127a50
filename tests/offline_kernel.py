"""Start-up file for the tests' kernels: a classroom with no network and no Graphviz."""


def _close_the_doors():
    import os
    import sys

    def refuse(event, arguments):
        if event == "socket.getaddrinfo":
            host = arguments[0]
        elif event == "socket.connect" and isinstance(arguments[1], tuple):
            host = arguments[1][0]
        else:
            host = None
        if host not in (None, "localhost", "127.0.0.1", "::1"):
            raise RuntimeError(f"A notebook must run offline, but this one wants {host}.")
        if event == "subprocess.Popen" and os.path.basename(str(arguments[0])) == "dot":
            raise RuntimeError("A notebook must run without Graphviz.")

    sys.addaudithook(refuse)


if __name__ == "__main__":
    _close_the_doors()
