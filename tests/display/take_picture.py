"""Takes docs/page.png again: `python -m tests.display.take_picture`."""

import os
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.helpers import ROOT, SAMPLE


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        output = Path(folder, "chronology.html")
        command = [sys.executable, "-m", "spacy_discourse", "chronology", SAMPLE / "case"]
        options = ["--no-cache", "--title", "Tanner's Wharf", "-o", output]
        subprocess.run([*command, *options], check=True)
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path)
        page = browser.new_page(viewport={"width": 1280, "height": 860}, device_scale_factor=1.5)
        page.goto(output.as_uri())
        row = page.locator("#timeline .conflict").first
        row.click()
        row.evaluate("row => row.previousElementSibling.scrollIntoView()")
        page.mouse.move(0, 0)
        page.evaluate("new Promise(requestAnimationFrame)")
        # A palette makes the file a third of the size.
        picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
        picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(ROOT / "docs" / "page.png")


if __name__ == "__main__":
    main()
