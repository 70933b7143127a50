"""Firefox and WebKit, through Selenium. Each sends every request to a proxy on loopback."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from selenium import webdriver

from tools.notebooks import ROOT

# Xvfb has no GPU. Emulated OpenGL would spend more CPU on a progress bar than Pyodide on starting.
WEBKIT_CPU_RENDERING = {
    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1",
}


@contextmanager
def firefox(need, proxy):
    program = need(shutil.which("firefox-esr"), "Firefox (apt install firefox-esr)")
    path = os.pathsep.join([os.environ["PATH"], str(ROOT / ".venv-geckodriver/bin")])
    driver = need(shutil.which("geckodriver", path=path), "geckodriver (run .ci/geckodriver)")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    options.proxy = _manual(proxy)
    for name, value in {
        "network.proxy.allow_hijacking_localhost": True,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.dns.disabled": True,
    }.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser


@contextmanager
def webkit(need, proxy):
    driver = need(shutil.which("WebKitWebDriver"), "WebKit (apt install webkit2gtk-driver)")
    options = webdriver.WebKitGTKOptions()
    options.proxy = _manual(proxy)
    with _screen(need) as display:
        environment = os.environ | WEBKIT_CPU_RENDERING | {"DISPLAY": display}
        service = webdriver.WebKitGTKService(driver, env=environment)
        with webdriver.WebKitGTK(options, service) as browser:
            yield browser


def _manual(proxy):
    return webdriver.Proxy({"proxyType": "MANUAL", "httpProxy": proxy, "sslProxy": proxy})


@contextmanager
def _screen(need):
    """WebKit has no headless mode. Xvfb picks a free display, and prints its number."""
    command = [need(shutil.which("Xvfb"), "Xvfb (apt install xvfb)"), "-displayfd", "1"]
    with subprocess.Popen([*command, "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as x:
        try:
            yield f":{x.stdout.readline().strip()}"
        finally:
            x.terminate()
