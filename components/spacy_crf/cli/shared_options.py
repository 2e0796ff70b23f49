from inspect import Parameter, signature
from typing import Any


def with_options(command: Any, options: dict[str, Any], defaults: type) -> Any:
    """Give a command these options, in place of its `**` parameter."""
    own = [p for p in signature(command).parameters.values() if p.kind is not p.VAR_KEYWORD]
    more = [
        Parameter(
            name, Parameter.KEYWORD_ONLY, default=getattr(defaults, name, None), annotation=kind
        )
        for name, kind in options.items()
    ]
    command.__signature__ = signature(command).replace(parameters=own + more)
    command.__annotations__ |= options
    return command
