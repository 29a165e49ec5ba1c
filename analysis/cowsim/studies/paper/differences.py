TABLES = {n: "" for n in range(1, 7)}
FIGURES = {}
FIGURES = {7: ""}
