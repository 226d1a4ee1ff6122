"""Time a page of records in Chromium, without a GPU: view.py RECORDS.jsonl"""

import json
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

RUNS = 5
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"

# The time of each of 300 frames, while the page scrolls `pixels` in each.
SCROLL = """async pixels => {
  const times = [];
  for (let last = await new Promise(requestAnimationFrame); times.length < 300; ) {
    scrollBy(0, pixels);
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}"""


def write(records: Path, page: Path) -> float:
    start = time.perf_counter()
    with page.open("wb") as file:
        subprocess.run([sys.executable, "-m", "gentool", "view", records], stdout=file, check=True)
    return time.perf_counter() - start


def browse(browser: Browser, page: Path) -> dict[str, float]:
    with browser.new_page(viewport={"width": 1280, "height": 900}) as tab:
        start = time.perf_counter()
        tab.goto(page.absolute().as_uri())
        tab.wait_for_selector(".card")
        tab.evaluate(PAINTED)
        opened = time.perf_counter() - start
        frames = tab.evaluate(SCROLL, 50)  # 3,000 pixels a second
        start = time.perf_counter()
        tab.get_by_role("searchbox").fill("riverside")
        tab.evaluate(PAINTED)
        return {
            "open_seconds": opened,
            "frames_a_second": 1000 / statistics.mean(frames),
            "slowest_frame_ms": max(frames),
            "search_seconds": time.perf_counter() - start,
        }


def main(records: Path) -> None:
    page = records.with_suffix(".html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        runs = [
            {"write_seconds": write(records, page)} | browse(browser, page) for _ in range(RUNS)
        ]
    medians = {key: round(statistics.median(run[key] for run in runs), 2) for key in runs[0]}
    print(json.dumps(medians | {"megabytes": round(page.stat().st_size / 1e6, 1)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
