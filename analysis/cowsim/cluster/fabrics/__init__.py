"""The fabrics that `--fabric` names. A new one is a subclass of `Fabric` with an entry in `FABRICS`."""

from cowsim.cluster.fabrics.base import Fabric
from cowsim.cluster.fabrics.ethernet import Ethernet
from cowsim.cluster.fabrics.infiniband import Infiniband
from cowsim.cluster.fabrics.myrinet import Myrinet
from cowsim.cluster.settings import Options, is_given
from cowsim.errors import InputError

__all__ = ["DEFAULT_FABRIC", "FABRICS", "Fabric", "fabric_of"]

DEFAULT_FABRIC = "myrinet"
FABRICS: dict[str, type[Fabric]] = {
    "myrinet": Myrinet,
    "infiniband": Infiniband,
    "ethernet": Ethernet,
}


def fabric_of(options: Options) -> type[Fabric]:
    """Refuses the options that only other fabrics take."""
    if not options.get("tables") and (options.get("path_sls") or options.get("sl2vl")):
        raise InputError("--path-sls and --sl2vl give the lanes of --tables; give that too")
    name = (
        (options.get("fabric") or ("infiniband" if options.get("tables") else DEFAULT_FABRIC)).strip().lower()
    )
    if name not in FABRICS:
        raise InputError(f"--fabric: there is no fabric {name!r}; give {' or '.join(FABRICS)}")
    for option, value in options.items():
        takers = [other for other, fabric in FABRICS.items() if option in fabric.own_options]
        if is_given(value) and takers and name not in takers:
            raise InputError(
                f"--{option.replace('_', '-')}: this is an option of --fabric {' or '.join(takers)}, "
                f"and the fabric is {name}"
            )
    return FABRICS[name]
