"""The manual's commands work as they are printed, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from geohex.cli import make_app

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md"))]
SITTINGS = {
    "the first hour": ["docs/first-atlas.md", "docs/first-batch.md", "README.md"],
    "play": ["docs/evening.md", "docs/play.md", "docs/arrival.md", "docs/time.md"],
    "atlases": ["docs/atlas.md", "docs/history.md"],
    "maps": ["docs/players.md", "docs/closer.md", "docs/plans.md"],
}
"""Pages that a reader follows in one folder. The commands of the others need files of the reader's own."""
NOT_RUN = re.compile(r"\b(app|fetch|qgis-plugin|regions\.toml|--fine-terrain)\b")
"""These wait for a browser, the network or QGIS, or take long. Each has tests of its own."""


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(block):
    lines = re.findall(r"^(?:\$ )?(geohex .*)", block, re.M)
    return [shlex.split(line, comments=True)[1:] for line in lines]


def lacks_a_file(words):
    """Tell whether a command reads a file that stands for one of the reader's own."""
    read = (word for word, before in zip(words[1:], words, strict=False) if before.startswith("--"))
    return any(
        re.search(r"\.[a-z]{3,7}$", x) and not Path(x.partition("=")[2] or x).exists() for x in read
    )


@pytest.mark.parametrize("sitting", SITTINGS)
def test_the_commands_run(cli, tmp_path, sitting):
    (tmp_path / "sample_dem").symlink_to(ROOT / "sample_dem")
    (tmp_path / "house.toml").write_text("[towns]\ndensity = 0.9")
    ran = 0
    for page in (ROOT / name for name in SITTINGS[sitting]):
        for language, block in blocks(page):
            if language == "toml" and (
                saved := re.search(r"Save this as `(.+?)`", page.read_text("utf-8"))
            ):
                Path(saved[1]).write_text(block, "utf-8")
            if language == "python":
                exec(block, {"geohex": __import__("geohex")})
            for words in commands(block):
                if not (NOT_RUN.search(" ".join(words)) or lacks_a_file(words)):
                    status, _, error = cli(*words)
                    assert status == 0, f"{page.name}: geohex {shlex.join(words)}: {error}"
                    ran += 1
    assert ran >= 5


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_flag_and_link_exists(page):
    for words in (words for _, block in blocks(page) for words in commands(block)):
        command = typer.main.get_command(make_app(words[0])).commands[words[0]]
        command = getattr(command, "commands", {}).get(words[-1], command)
        flags = {flag for param in command.params for flag in (*param.opts, *param.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= flags, words
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M) if anchor else []
        assert not anchor or anchor in {
            re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings
        }
