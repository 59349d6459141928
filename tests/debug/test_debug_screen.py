"""The full screen, by its keys."""

import asyncio
import html
import re
from pathlib import Path

from harness import ROOT, build
from tcc_py.debug import Debugger
from tcc_py.debug.picture import CHANGED
from tcc_py.debug.screen import DebuggerApp

PROGRAMS = Path(__file__).parent / "programs"


class User:
    def __init__(self, app, pilot, debugger):
        self.app, self.pilot, self.debugger = app, pilot, debugger

    async def press(self, *keys):
        await self.pilot.press(*keys)
        while self.app.unfinished and not self.app.query_one("Input").display:
            await self.pilot.pause(0.01)
        await self.pilot.pause()

    @property
    def screen(self):
        picture = self.app.export_screenshot(simplify=True).partition("</defs>")[2]
        return html.unescape(re.sub(r"<[^>]*>", "", picture)).replace("\xa0", " ")

    @property
    def place(self):
        return self.debugger.frame.name, self.debugger.frame.line[1]


def drive(source, session, size=(80, 24)):
    async def main():
        with Debugger(build(source, "-g")) as debugger:
            app = DebuggerApp(debugger)
            async with app.run_test(size=size) as pilot:
                user = User(app, pilot, debugger)
                await user.press()
                await session(user)

    asyncio.run(main())


def test_stepping_both_ways(libc, monkeypatch):
    async def session(user):
        assert re.search(r"▶22\s*int\s*numbers", user.screen)
        await user.press(*"nnnn")
        assert "inserting 20" in user.screen and "{20, 10, 40, 30}" in user.screen
        await user.press("s")
        assert user.place == ("insert", 11) and "return address main+" in user.screen
        before = user.debugger.registers
        await user.press("i", "left")
        assert user.debugger.registers == before
        await user.press("f")
        assert "Value returned is" in user.screen
        changed = [name for name, value, _ in user.app.panes["registers"].picture.registers if value.style == CHANGED]
        assert "rax" in changed and "r15" not in changed
        await user.press("N", "N")
        assert user.place == ("main", 25) and "inserting 20" not in user.screen
        await user.press("down", "down", "down", "down", "b", "c")
        assert user.place == ("main", 29) and "●▶29" in user.screen
        await user.press("v", "p", "*", "p", "enter")
        assert "= {value = 10, next = 0x" in user.screen and "Variables" in user.screen
        await user.press("b", "c")
        assert "exited normally" in user.screen
        await user.press("N", "question_mark")
        assert user.place == ("main", 35) and "who last wrote" in user.screen
        await user.press("escape", "q")
        assert user.app.return_code == 0

    monkeypatch.chdir(ROOT)
    drive("examples/list.c", session)


def test_input_a_crash_and_its_cause(libc, monkeypatch):
    async def session(user):
        await user.press("c")
        assert "program's input>" in user.screen and "name?" in user.screen
        await user.press(*"[b]artholomew", "enter")
        assert "name? [b]artholomew" in user.screen and "SIGSEGV" in user.screen
        await user.press("W", *"user->greeting", "enter")
        assert user.place == ("main", 16)

    monkeypatch.chdir(PROGRAMS)
    drive("crash.c", session, size=(132, 40))


def test_escape_stops_an_endless_loop(libc, folder):
    async def session(user):
        await user.pilot.press("c")
        while user.debugger.step_number < 1_000_000:
            await user.pilot.pause(0.01)
        await user.press("escape")
        assert "Interrupted" in user.screen and user.place == ("main", 2)

    Path("loop.c").write_text("int main(void) {\n    for (volatile int i = 0;; i++);\n}\n")
    drive("loop.c", session)
