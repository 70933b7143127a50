"""nbval's kernels refuse the network and Graphviz, so a notebook that passes needs neither."""

from nbval.kernel import CURRENT_ENV_KERNEL_NAME, RunningKernel


def test_known_fault_a_notebook_that_needs_a_host_or_graphviz_fails():
    kernel = RunningKernel(CURRENT_ENV_KERNEL_NAME)

    def reply_to(*event):
        # Only Python's announcement of the call is made, never the call itself.
        reply = kernel.kc.execute_interactive(f"import sys; sys.audit{event!r}", timeout=60)
        return reply["content"].get("evalue", "allowed")

    try:
        assert "offline" in reply_to("socket.getaddrinfo", "elsewhere.invalid", 443)
        assert "Graphviz" in reply_to("subprocess.Popen", "dot", ["dot"])
        assert reply_to("socket.connect", None, ("127.0.0.1", 80)) == "allowed"
    finally:
        kernel.stop()
