"""The HTML file, with its styles, scripts and data inside it."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from gentool import __version__
from gentool.view.cards import Card

ASSETS = Path(__file__).parent / "assets"


def render_page(title: str, tabs: list[Card], notices: list[str]) -> str:
    environment = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.get_template("page.html.j2").render(
        title=title,
        tabs=tabs,
        notices=notices,
        version=__version__,
        styles=[path.read_text("utf-8") for path in sorted(ASSETS.glob("styles/*.css"))],
        modules=_modules(),
    )


def data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def _modules() -> dict[str, str]:
    """An import map, which lets the scripts stay modules inside one file with no bundler."""
    root = ASSETS / "scripts"
    return {
        path.relative_to(root).as_posix(): data_url("text/javascript", path.read_bytes())
        for path in sorted(root.rglob("*.js"))
    }
