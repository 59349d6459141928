"""The page of `emu --html`, in a real browser."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import TIMEOUT

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
HOSTILE = "</script><img src=x onerror=document.title=1><!-- {{run}}"
PROGRAM = f"""#include <unistd.h>
int twice(int n) {{
    return 2 * n;
}}
int main(void) {{
    int x = twice(21);  // {HOSTILE}
    write(1, "{HOSTILE} \\xe6\\x97", {len(HOSTILE) + 3});
    write(1, "\\xa5\\xff", 2);
    return x;
}}
"""
USER = """<script>
const seen = [], text = selector => document.querySelector(selector).textContent;
const parts = ["#position", "#source .next", "#code .next", "#registers", "#stack", "#output", "#caption"];
const look = () => seen.push(Object.fromEntries(parts.map(each => [each, text(each)])));
const press = (...keys) => look(keys.forEach(key => document.dispatchEvent(new KeyboardEvent("keydown", { key }))));
press();
press("ArrowDown", "ArrowDown", "ArrowDown");
press("ArrowRight", "ArrowLeft");
press("Home", "n", "n");
press("End");
const slider = document.getElementById("slider"), line = document.querySelectorAll("#source .row")[2];
slider.value = 0, slider.dispatchEvent(new Event("input")), look();
line.click(), look();
line.dispatchEvent(new Event("mouseenter"));
const hovered = [...document.querySelectorAll("#code .hover")].map(row => row.textContent);
document.body.textContent = JSON.stringify({ seen, hovered, images: document.images.length, title: document.title });
</script>"""


def recorded(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', Path(path).read_text(), re.S)[1])


@pytest.mark.skipif(not BROWSER, reason="Chromium is not installed")
def test_keys_slider_and_hover_in_a_browser(libc, folder, capfdbinary):
    from tcc_py import cli

    Path("twice.c").write_text(PROGRAM)
    assert cli.execute(["emu", "twice.c", "--html", "run.html"]) == 42
    Path("used.html").write_text(Path("run.html").read_text().replace("</body>", USER + "</body>"))
    flags = "--headless", "--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom"
    command = [BROWSER, *flags, f"--user-data-dir={folder}/profile", (folder / "used.html").as_uri()]
    document = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT).stdout
    outcome = json.loads(html.unescape(re.search("<body>(.*)</body>", document, re.S)[1]))
    start, inside, again, over, end, rewound, clicked = outcome["seen"]
    assert start["#position"].startswith("step 0 of") and "int main" in start["#source .next"]
    assert "return 2 * n" in inside["#source .next"] and "twice (n=21)" in inside["#stack"]
    assert "rdi 0x15" in inside["#registers"] and inside == again == clicked
    assert HOSTILE in over["#source .next"] and re.search(r"x +42", over["#stack"]) and over["#output"] == ""
    assert end["#output"] == f"{HOSTILE} 日\ufffd" and "42" in end["#caption"]
    assert rewound == start and any("ret" in row for row in outcome["hovered"])
    assert (outcome["images"], outcome["title"]) == (0, "./twice")


def test_a_long_run_is_cut_and_goes_on(libc, command):
    Path("long.c").write_text("int main(void) { int n = 0; while (n < 300000) n++; return n % 7; }")
    assert command("emu", "long.c", "--html", "run.html", "--html-steps", "50")[0] == 1
    run = recorded("run.html")
    assert len(run["steps"]) == 50 and run["cut"] and "50 steps" in run["ending"]


def test_a_crash_ends_the_page_with_its_cause(libc, command):
    Path("null.c").write_text("int main(void) { return *(volatile int *)0; }")
    assert command("emu", "null.c", "--html", "run.html")[0] == 139
    assert "null pointer" in recorded("run.html")["ending"]
    assert command("emu", "null.c", "--html", "null.c")[0] == 2
