"""`cowsim pgping`: the time of remote gets on Elan4, laid out as by Quadrics' tool of that name."""

from typing import Annotated

import typer

from cowsim.cli.options import JsonOutput, KernelChoice
from cowsim.cli.output import print_json
from cowsim.errors import InputError
from cowsim.ini.description import (
    Quantity,
)
from cowsim.ini.writing import ini_lines
from cowsim.kernels import Kernel
from cowsim.netpipe import Profile
from cowsim.netpipe.curve import timed_rows
from cowsim.netpipe.profiles import simulate_profile

_GETS = Profile("elan4", "Elan4Get", "Elan4 gets")


def command(
    smallest: Annotated[
        int, typer.Option(min=1, max=2**30, metavar="BYTES", help="Sizes double from here.")
    ] = 4,
    largest: Annotated[
        int | None,
        typer.Option(min=1, max=2**30, metavar="BYTES", help="No size is larger. 64, or --smallest if more."),
    ] = None,
    batch: Annotated[int, typer.Option("-b", "--batch", min=1, max=2**16, help="Gets issued at a time.")] = 1,
    kernel: KernelChoice = Kernel.EMBEDDED,
    json: JsonOutput = False,
) -> None:
    """Time remote gets on Elan4, blocking or in batches."""
    largest = largest or max(smallest, 64)
    if largest < smallest:
        raise InputError(f"--largest is {largest}, which is less than --smallest")
    overrides = ini_lines(
        {
            "**.smallestSize": Quantity(smallest, "B"),
            "**.largestSize": Quantity(largest, "B"),
            "**.batch": batch,
        }
    )
    gets = timed_rows(simulate_profile(_GETS, kernel, overrides), "getTime")
    if json:
        print_json([get.as_dict() for get in gets])
        return
    for get in gets:
        print(f"  1: {get.bytes:8d} bytes {get.seconds * 1e6:9.2f} uSec {get.mbps / 8:8.2f} MB/s")
