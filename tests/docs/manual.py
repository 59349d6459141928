"""The README and the pages under docs/, parsed."""

from harness import ROOT
from markdown_it import MarkdownIt

PAGES = {
    path: MarkdownIt("js-default").parse(path.read_text("utf-8"))
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
