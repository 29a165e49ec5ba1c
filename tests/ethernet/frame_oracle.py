"""The rules of docs/ethernet.md, written plainly: at each instant it looks at every port of every node."""

import math
from dataclasses import dataclass, field

MTU = 1500


@dataclass
class Frame:
    packet: int
    payload: int
    ports: list  # the outputs still to take
    input: object = None
    ready: int = 0

    @property
    def stored(self):
        return 18 + max(self.payload, 46)


@dataclass(eq=False)
class Port:
    node: object
    gbps: int
    delay: int
    far: object = None
    queue: list = field(default_factory=list)
    free_at: int = 0
    leaving: object = None
    paused: bool = False
    held: int = 0
    pausing: bool = False

    def time(self, size):
        return math.ceil(size * 8000 / self.gbps)


def deliveries(cables, messages, buffer, switch_delay, pause):
    """Gives (packet, injected, delivered) of those that arrive whole, and the counts of drops and PAUSEs.

    A cable is (node, port, node, port, gbps, delay), where a node is ("switch", n) or ("host", n).
    A message is (cycle, source, bytes, route), in the order of the cycles.
    """
    ports = {}
    for a, a_port, b, b_port, gbps, delay in cables:
        near, far = Port(a, gbps, delay), Port(b, gbps, delay)
        near.far, far.far = far, near
        ports[a, a_port], ports[b, b_port] = near, far
    ports = dict(sorted(ports.items()))
    missing, injected, delivered = {}, {}, {}
    for packet, (cycle, source, size, route) in enumerate(messages):
        parts = [min(MTU, size - offset) for offset in range(0, max(size, 1), MTU)]
        missing[packet] = len(parts)
        ports[("host", source), 0].queue += [Frame(packet, part, list(route), ready=cycle) for part in parts]

    flying, now, drops, pauses = [], 0, 0, 0
    while True:
        arrived = {port: what for when, port, what in flying if when == now and isinstance(what, Frame)}
        for when, port, what in flying:
            if when == now and isinstance(what, bool):
                port.paused = what
        flying = [each for each in flying if each[0] > now]
        for port in ports.values():
            if port.leaving and port.free_at <= now:
                port.leaving[0].held -= port.leaving[1]
                port.leaving = None
        for port in filter(arrived.__contains__, ports.values()):
            frame = arrived[port]
            if port.node[0] == "host":
                missing[frame.packet] -= 1
                delivered[frame.packet] = now
            elif port.held + frame.stored > buffer:
                drops += 1
            else:
                port.held += frame.stored
                frame.input, frame.ready = port, now + switch_delay
                ports[port.node, frame.ports.pop(0)].queue.append(frame)
        for port in ports.values():
            if port.queue and port.queue[0].ready <= now >= port.free_at and not port.paused:
                frame = port.queue.pop(0)
                injected.setdefault(frame.packet, now)
                port.free_at = now + port.time(frame.stored + 20)
                port.leaving = (frame.input, frame.stored) if port.node[0] == "switch" else None
                flying.append((now + port.time(frame.stored + 8) + port.delay, port.far, frame))
            headroom = 2 * (MTU + 18) + math.ceil(2 * port.delay * port.gbps / 8000)
            high = buffer - headroom
            full = pause and port.held > (max(high - headroom, high // 2) if port.pausing else high)
            if full != port.pausing:
                port.pausing = full
                pauses += full
                flying.append((now + port.delay, port.far, full))
        times = [each[0] for each in flying] + [port.free_at for port in ports.values()]
        times += [port.queue[0].ready for port in ports.values() if port.queue]
        if not (later := [time for time in times if time > now]):
            whole = [
                (packet, injected[packet], delivered[packet]) for packet in missing if not missing[packet]
            ]
            return whole, drops, pauses
        now = min(later)
