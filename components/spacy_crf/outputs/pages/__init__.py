"""What all HTML pages share: a frame that loads nothing, its style, and helpers for scripts."""

from collections.abc import Callable, Mapping
from typing import Any


def render_page(
    package: str, name: str, values: Mapping[str, Any], **filters: Callable[..., str]
) -> str:
    """The template lies in `package`, beside its `page.js`. That script reads `embedded`."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(each, ".") for each in (package, __name__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters.update(filters)
    return environment.get_template(f"{name}.html.jinja").render(values)
