"""Opens pages in Chromium. As a program, it draws the README's picture into the given file."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

UNET = Path(__file__).resolve().parents[2] / "examples/unet.mlir"
ODD_HEIGHT = "--input-shape=0=1x62x64x3"


@contextmanager
def chromium():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if program is None:
        raise FileNotFoundError("Chromium is not on PATH; `make chromium` installs it")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


def drawn(folder, model, *flags):
    page = Path(folder, "page.html")
    command = [sys.executable, "-m", "tosalint", "view", model, *flags, "-o", page]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return page.as_uri()


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 740})
        page.goto(drawn(folder, UNET, ODD_HEIGHT))
        page.screenshot(path=sys.argv[1])
