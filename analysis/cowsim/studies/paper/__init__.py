"""The figures and tables of the paper that `SOURCE` names. published.csv holds the values of its tables."""

SOURCE = (
    "J. Flich, M. P. Malumbres, P. López and J. Duato, "
    "\N{LEFT DOUBLE QUOTATION MARK}Removing the Latency Overhead of the ITB Mechanism in COWs "
    "with Source Routing\N{RIGHT DOUBLE QUOTATION MARK}"
)
