"""The values of each site of a likelihood result, as a table."""

from typing import Any

from phylogui.analysis.result import Result


def site_table(result: Result) -> tuple[list[str], list[list[Any]]]:
    """A header, and a row for each site in the order of the alignment. A codon is listed at its first column."""
    arrays, names = result.arrays, [entry["name"] for entry in result.values["partitions"]]
    columns, values = arrays["site_columns"], arrays["site_log_likelihoods"]
    trees = [f"lnL of tree {number + 1}" for number in range(len(values))] if len(values) > 1 else ["lnL"]
    facts = zip(columns.tolist(), arrays["site_partitions"].tolist(), values.T.tolist(), strict=True)
    rows = [[column + 1, names[part], float(arrays["column_rates"][column]), *row] for column, part, row in facts]
    return ["column", "partition", "rate", *trees], sorted(rows)
