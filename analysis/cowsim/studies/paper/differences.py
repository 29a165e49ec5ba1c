TABLES = dict.fromkeys(range(1, 7), "")
FIGURES = {}
FIGURES = {7: ""}
