"""Benchmark output of our own making, in each tool's layout."""

POWERS = [2**power for power in range(23)]
TRIPLETS = [1, 2, 3, 4, 6, 8, 12] + [
    size + offset
    for power in range(4, 22)
    for size in (2**power, 3 * 2 ** (power - 1))
    for offset in (-3, 0, 3)
]


def two_protocols(size):
    """Eager at 1 ns a byte up to 12285 bytes, then rendezvous at 0.25 ns a byte."""
    return 10e-6 + 1e-9 * size if size <= 12285 else 40e-6 + 0.25e-9 * size


def rows(sizes=POWERS, time=two_protocols):
    return [(size, time(size)) for size in sizes]


def netpipe2(rows):
    return "".join(f"{t:.9f} {8 * n / t / 2**20:f} {8 * n} {n} 0.000000\n" for n, t in rows)


def netpipe3(rows):
    return "".join(f"{n:8d} {8 * n / t / 2**20:f} {t:12.8f}\n" for n, t in rows)


def netpipe5(rows):
    return "".join(
        f"{n:9d} {8e-9 * n / t:9.3f} {7e-9 * n / t:9.3f} {9e-9 * n / t:9.3f} {t * 1e6:7.2f}\n"
        for n, t in rows
    )


def console2(rows):
    lines = (
        f"{i:3d}: {n:9d} bytes {50:4d} times --> {8 * n / t / 2**20:7.2f} Mbps in {t:.9f} sec\n"
        for i, (n, t) in enumerate(rows)
    )
    return "Latency: 0.000010\nNow starting main loop\n" + "".join(lines)


def console3(rows):
    lines = (
        f"{i:3d}: {n:7d} bytes {900:6d} times --> {8 * n / t / 2**20:8.2f} Mbps in {t * 1e6:10.2f} usec\n"
        for i, (n, t) in enumerate(rows)
    )
    return "0: left\n1: right\nNow starting the main loop\n" + "".join(lines)


def console5(rows):
    def scaled(value, units):
        scale, unit = next(((scale, unit) for scale, unit in units if value >= scale), units[-1])
        return f"\x1b[36m{value / scale:7.3f} {unit}\x1b[0m".replace(".000  B", "  B")

    sizes = [(1e6, "MB"), (1e3, "KB"), (1, " B")]
    rates = [(1e9, "Gbps"), (1e6, "Mbps"), (1e3, "Kbps")]
    times = [(1e-3, "msecs"), (1e-6, "usecs"), (1e-9, "nsecs")]
    lines = (
        f"{i:3d}: {scaled(n, sizes)}   2499 times -->  {scaled(8 * n / t, rates)}  in  {scaled(t, times)}\n"
        for i, (n, t) in enumerate(rows, 1)
    )
    return "Start testing with 7 trials for each message size\n" + "".join(lines)


def osu(rows, title="OSU MPI Latency Test"):
    return f"# {title} v7.4\n# Datatype: MPI_CHAR.\n# Size       Avg Latency(us)\n" + "".join(
        f"{n:<10d}{t * 1e6:18.2f}\n" for n, t in rows
    )


def osu_bw(rows):
    return "# OSU MPI Bandwidth Test v5.9\n# Size      Bandwidth (MB/s)\n" + "".join(
        f"{n:<10d}{n / t / 1e6:18.2f}\n" for n, t in rows
    )


def imb(rows, name="PingPong", mega=1e6):
    head = f"#-\n# Benchmarking {name} \n# #processes = 2\n#-\n #bytes #repetitions t[usec] Mbytes/sec\n"
    return head + "".join(f"{n:13d}{1000:13d}{t * 1e6:13.2f}{n / t / mega:13.2f}\n" for n, t in rows) + "\n"
