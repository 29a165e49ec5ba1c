"""The interconnects that `cowsim netpipe` knows. Each is a configuration of an ini file."""

from __future__ import annotations

import logging
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cowsim.campaign import Job, run_campaign
from cowsim.campaign.extension import Extension, inet_extension
from cowsim.errors import InputError
from cowsim.files import read_text
from cowsim.ini.writing import ini_lines
from cowsim.kernels import Kernel
from cowsim.netpipe.curve import Row, curve_of
from cowsim.paths import SIMULATIONS

if TYPE_CHECKING:
    from cowsim.results import Results

# The ini files write np.out beside themselves, which is no place for a command to write.
NO_NP_OUT = ini_lines({"**.outputFile": ""})[0]
CAVEAT = "# Not determined: "


@dataclass(frozen=True)
class Profile:
    folder: str  # under simulations/, unless absolute
    config: str
    title: str
    # Given if it runs only under OMNeT++, as on INET. The call may raise an error that says what to install.
    extension: Callable[[], Extension] | None = None
    overrides: tuple[str, ...] = ()
    ini: str = "omnetpp.ini"

    @property
    def file(self) -> Path:
        return SIMULATIONS / self.folder / self.ini

    def job(self, overrides: Sequence[str] = ()) -> Job:
        return Job(self.file, self.config, "", (*overrides, *self.overrides))


def inet_profile(ini: str, config: str, title: str) -> Profile:
    """A configuration of simulations/netpipe/<ini>.ini."""
    return Profile("netpipe", config, title, inet_extension, ini=f"{ini}.ini")


PROFILES: dict[str, Profile] = {
    "ethernet": inet_profile("ethernet", "Ethernet", "Ethernet"),
    "fast-ethernet": inet_profile("fast-ethernet", "FastEthernet", "Fast Ethernet"),
    "gigabit-ethernet": inet_profile("gigabit-ethernet", "GigabitEthernet", "Gigabit Ethernet"),
    "fddi": inet_profile("fddi", "Fddi", "FDDI"),
    "atm": inet_profile("atm", "Atm", "ATM"),
    "myrinet-ip": inet_profile("myrinet-ip", "MyrinetIp", "Myrinet, TCP/IP"),
    "myrinet": Profile("netpipe-myrinet", "Myrinet", "Myrinet, raw messages"),
    "gamma": Profile("gamma", "Gamma", "GAMMA on Gigabit Ethernet"),
    "gamma-ip": Profile("gamma", "GammaIp", "IP on the GAMMA hardware"),
    "gamma-fnn": Profile("gamma", "GammaFnn", "GAMMA through one switch"),
    "elan4": Profile("elan4", "Elan4", "Elan4, raw puts"),
    "multiedge": Profile("multiedge", "MultiEdge", "MultiEdge on 8 Gigabit links"),
    "marenostrum5": Profile("collectives", "MareNostrum5", "MareNostrum 5, fitted to collectives"),
    "lumi": Profile("collectives", "Lumi", "LUMI, fitted to collectives"),
}


def find_profile(text: str) -> Profile:
    name = text.strip().lower()
    if name in PROFILES:
        return PROFILES[name]
    if Path(text).is_file():
        return _file_profile(Path(text))
    raise InputError(f"there is no profile or file {text!r}; the profiles are {', '.join(PROFILES)}")


def _warn(text: str) -> None:
    logging.getLogger("cowsim").warning("cowsim: warning: %s", text)


def _file_profile(path: Path) -> Profile:
    """An ini file, as `cowsim calibrate` writes. Its caveats are repeated as warnings."""
    lines = read_text(path).split("\n")
    if not any(line.strip().startswith(("network", "include")) for line in lines):
        raise InputError("this is not a profile; cowsim calibrate FILE --out PROFILE makes one", path, 1)
    for line in lines:
        if line.startswith(CAVEAT):
            _warn(f"{path}: {line.removeprefix('# ')}")
    title = path.stem.encode(errors="replace").decode().lstrip("_")  # a legend leaves out "_name"
    return Profile(str(path.absolute().parent), "General", title or "profile", ini=path.name)


def simulate_profile(profile: Profile, kernel: Kernel, overrides: Sequence[str]) -> Results:
    """Simulates a profile, with further ini lines. One with an extension always runs under OMNeT++."""
    extension = profile.extension() if profile.extension else Extension()
    extension.refuse_unknown_parameters(overrides)
    with tempfile.TemporaryDirectory(prefix="cowsim-") as folder:
        campaign = run_campaign(
            [profile.job(overrides)],
            Path(folder),
            Kernel.OMNETPP if profile.extension else kernel,
            progress=False,
            libraries=extension.libraries,
            ned_path=extension.ned_path,
        )
        campaign.check()
        for warning in campaign.warnings:
            _warn(warning)
        return campaign.load()


def run_profile(
    profile: Profile, kernel: Kernel = Kernel.EMBEDDED, overrides: Sequence[str] = ()
) -> list[Row]:
    results = simulate_profile(profile, kernel, [*overrides, NO_NP_OUT])
    if swept := [name for name in results.itervars if results.runs[name].nunique() > 1]:
        raise InputError(f"a profile is one curve, but this sweeps ${swept[0]}; use cowsim run", profile.file)
    curve = curve_of(results)
    if not curve:
        cause = f"NetPIPE measured no size in [{profile.config}]: no NetPipeApp has a peer, or time ran out"
        raise InputError(cause, profile.file)
    return curve
