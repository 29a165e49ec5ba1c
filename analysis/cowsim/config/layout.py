"""Numbers the components of a built network, and follows its connections from end to end."""

from cowsim.config.component import OWN, Component


class Placed:
    """A component at one place in the tree. A shared one stands at many."""

    __slots__ = ("children", "component", "name", "number", "parent")

    def __init__(self, component: Component, name: str, parent: "Placed | None", number: int) -> None:
        self.component = component
        self.name = name
        self.parent = parent
        self.number = number
        self.children: list[Placed] = []

    @property
    def path(self) -> str:
        return f"{self.parent.path}.{self.name}" if self.parent else self.name

    def follow(self, gate: str, index: int | None) -> tuple["Placed", str, int | None, list[Component]]:
        """From an output gate to the gate where its connections end, with the channels on the way."""
        at, inward, channels = self, False, []
        while around := at if inward else at.parent:
            wire = around.component.body.wires.get((OWN if inward else at.component.position, gate, index))
            if wire is None:
                break
            (position, gate, index), channel = wire
            if channel:
                channels.append(channel)
            inward = position != OWN
            at = around.children[position] if inward else around
        return at, gate, index, channels


def lay_out(network: Component) -> list[Placed]:
    """In the order of the NED tree. A channel follows the submodules of its source gate's owner."""
    placed: list[Placed] = []

    def add(component: Component, parent: Placed | None) -> Placed:
        here = Placed(component, component.full_name, parent, len(placed))
        placed.append(here)
        body = component.body
        for child in body.children:
            here.children.append(add(child, here))
            if child.position in body.channels:
                add_channels(body.channels[child.position], here.children[-1])
        if OWN in body.channels:
            add_channels(body.channels[OWN], here)
        return here

    def add_channels(channels: list[tuple[str, Component]], owner: Placed) -> None:
        for name, channel in channels:
            placed.append(Placed(channel, name, owner, len(placed)))

    add(network, None)
    return placed
