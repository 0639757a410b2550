"""The system's Chromium, for the tests that look at pages."""

import os
import shutil

import pytest

# Read now, because every PITBOOK_ variable is removed before the tests run.
BROWSER_REQUIRED = os.environ.get("PITBOOK_TEST_BROWSER") == "required"
QUIET = (
    "--disable-gpu --disable-quic --no-first-run "
    "--disable-background-networking --disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if BROWSER_REQUIRED else pytest.skip)("No chromium is on PATH to open the pages in.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())
