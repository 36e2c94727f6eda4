"""Renders the README's picture and, into `.tools/pages/`, every golden text and `stats`.

Usage: python -m scripts.render_pages STYLESHEET_FOLDER
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import cmarkgfm
from cmarkgfm.cmark import Options

from lld_guard.demo import play
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context

ROOT = Path(__file__).resolve().parents[1]
WIDTH = 800
LOOK = "--headless --disable-gpu --hide-scrollbars --force-device-scale-factor=1.5 --no-first-run"
OFFLINE = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"
PAGE = """<!doctype html><meta charset="utf-8"><style>{css}
body {{ margin: 0; }} .markdown-body {{ padding: 8px; font-size: 14px; }}
article {{ border: 1px solid #8886; border-radius: 6px; padding: 16px; margin-bottom: 8px; }}
article > :first-child {{ margin-top: 0; }} article > :last-child {{ margin-bottom: 0; }}
</style><div class="markdown-body">{html}</div>
<script>document.title = document.querySelector("div").offsetHeight</script>"""


def picture(texts, stylesheet, target):
    # Like comments on GitHub, with a break at every line end.
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_HARDBREAKS
    html = "".join(
        f"<article>{cmarkgfm.github_flavored_markdown_to_html(text, options)}</article>" for text in texts
    )
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "page.html")
        page.write_text(PAGE.format(css=stylesheet.read_text("utf-8"), html=html), "utf-8")
        measured = chromium(page, f"--window-size={WIDTH},600", "--dump-dom")
        height = int(measured.partition("<title>")[2].partition("<")[0])
        chromium(page, f"--window-size={WIDTH},{height}", f"--screenshot={target}")
    print(target.relative_to(ROOT))


def chromium(page, *options):
    program = (
        shutil.which("chromium-headless-shell") or shutil.which("chromium") or sys.exit("Needs chromium.")
    )
    flags = [*LOOK.split(), *OFFLINE.split()]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = [program, *flags, f"--user-data-dir={page.parent / 'profile'}", *options, page.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout


def main(stylesheets):
    with tempfile.TemporaryDirectory() as scratch:
        pushes = play(Path(scratch))
        for name, text in (item for push in pushes for item in push.files.items()):
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_text(text, "utf-8")
        command = [sys.executable, "-m", "lld_guard", "stats", "--format", "markdown"]
        stats = subprocess.run(command, cwd=scratch, capture_output=True, check=True).stdout.decode()
    context = Context(sha=pushes[-1].sha, url=lambda kind, ref, path: path)
    summary = Pages().summary(pushes[-1].report, context)
    ticks = summary[: summary.index("</details>")].replace("<details>", "<details open>") + "</details>"
    goldens = [
        path for path in sorted(ROOT.glob("tests/**/__snapshots__/**/*.md")) if "prompt" not in path.name
    ]
    for theme in ("light", "dark"):
        stylesheet = stylesheets / f"github-markdown-{theme}.css"
        picture([ticks], stylesheet, ROOT / f"docs/images/ticks-{theme}.png")
        picture([stats], stylesheet, ROOT / f".tools/pages/{theme}-stats.png")
        for start in range(0, len(goldens), 4):
            texts = [path.read_text("utf-8") for path in goldens[start : start + 4]]
            picture(texts, stylesheet, ROOT / f".tools/pages/{theme}-{start // 4 + 1}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
