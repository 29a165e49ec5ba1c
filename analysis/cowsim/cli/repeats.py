"""An option that takes one value and is given several keeps the last; the user is told."""

import sys
from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperOption


class WarningOfRepeats(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        values, _, order = self.make_parser(ctx).parse_args(args=list(args))
        for option, count in Counter(order).items():
            if count > 1 and isinstance(option, TyperOption) and not (option.multiple or option.is_flag):
                last = values[option.name or ""]
                print(
                    f"cowsim: warning: {'/'.join(option.opts)} is given {count} times, "
                    f"and only the last counts: {last if isinstance(last, str) else ' '.join(last)}",
                    file=sys.stderr,
                )
        return super().parse_args(ctx, args)
