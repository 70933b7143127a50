"""Sit a printed paper, knowing nothing of lessontools.

Everything is read from the page. Shares, Gini, variances and alphas are exact fractions, and only
the logarithms of entropy are floats. A solver returns the answers, and a tuple that counts the
work. `Pencil(3)` is a student who rounds every step to three decimals.

A solver has no default for a convention on which textbooks differ: the question must state it.
"""

import re
from collections import Counter
from fractions import Fraction
from itertools import pairwise
from math import e, log
from xml.etree import ElementTree

# What a solver's own steps assume. `Pencil` reads the conventions that topics share.
REQUIRED_CONVENTIONS = {
    "threshold": ["halfway"],
    "regression": ["halfway", "squared error"],
    "following": ["majority class", "not smoothed", "from 0 to 1"],
    "id3": ["one branch for each value"],
    "gain-ratio": ["one branch for each value"],
    "pruning": ["Gini impurity times its share"],
    "out-of-bag": ["one vote", "from 0 to 1"],
    "cost": ["positive class is yes", "Right decisions cost nothing", "from 0 to 1"],
    "boosting": ["Do not halve", "or rescale", "learning rate is 1", "Only misclassified rows"],
    "xgboost": ["positive class is yes", "Gain has no factor", "γ is not subtracted", "no L1"],
    "shapley": ["as the training rows were", "units of probability", "not smoothed"],
}


class Pencil:
    def __init__(self, decimals=None):
        self.exact = decimals is None
        self.keep = (lambda x: x) if self.exact else (lambda x: round(float(x), decimals))

    def read_convention(self, options):
        """Return the value of the only phrase in `options` that the question contains."""
        stated = [value for phrase, value in options.items() if phrase in self.question_text]
        assert len(stated) == 1, f"the question must state exactly one of {list(options)}"
        return stated[0]

    def require_convention(self, phrase):
        self.read_convention({phrase: None})

    def compute_log(self, x):
        return self.keep(log(x, self.read_convention({"base 2": 2, "base e": e, "base 10": 10})))

    def share(self, part, whole):
        return self.keep(Fraction(part, whole))

    def gini(self, counts):
        scale = self.read_convention({"impurity is at most 0.5": 1, "impurity is at most 1": 2})
        if self.exact:
            return scale * (1 - Fraction(sum(n * n for n in counts), sum(counts) ** 2))
        return scale * (1 - sum(self.keep(self.share(n, sum(counts)) ** 2) for n in counts))

    def entropy(self, counts):
        shares = [self.keep(n / sum(counts)) for n in counts if n]
        return -sum(self.keep(p * self.compute_log(p)) for p in shares)

    def variance(self, values):
        self.require_convention("A variance divides by n.")
        mean = self.share(sum(values), len(values))
        return self.share(sum(y * y for y in values), len(values)) - self.keep(mean * mean)

    def weighted(self, impurity, groups, size=sum):
        rows = sum(map(size, groups))
        return sum(self.keep(self.share(size(g), rows) * impurity(g)) for g in groups)

    def gain(self, impurity, groups):
        whole = [sum(each) for each in zip(*groups, strict=True)]
        return impurity(whole) - self.weighted(impurity, groups)

    def winner(self, merits, margin):
        self.require_convention("no ties")
        first, second = sorted(merits, key=merits.get, reverse=True)[:2]
        assert merits[first] - merits[second] > (margin - 1e-9) * self.exact, "a near-tie"
        return first


def text(element):
    return "".join(element.itertext())


def sections(page):
    """The topic and the parsed markup of each question."""
    found = re.findall(r'<section data-topic="(.*?)">(.*?)</section>', page, flags=re.S)
    return [(topic, ElementTree.fromstring(f"<div>{body}</div>")) for topic, body in found]


def extract_questions(page):
    """Return each question's story, exhibits and prompts as text, without its conventions."""
    paths = ("p", ".//div[@class='exhibits']", ".//ol")
    return [[text(body.find(path)) for path in paths] for _, body in sections(page)]


def solve(topic, section, pencil):
    pencil.question_text = text(section)
    pencil.require_convention("give three in an answer that needs rounding")
    for phrase in REQUIRED_CONVENTIONS.get(topic, ()):
        pencil.require_convention(phrase)
    tables = [
        [[int(c.text) if c.text.isdigit() else c.text for c in row] for row in table.iter("tr")]
        for table in section.iter("table")
    ]
    asks = [text(item[1]) for item in section.findall(".//ol/li")]
    root = section.find(".//ul/li")
    if topic in ("boosting", "xgboost", "shapley"):  # their stories hold some of the numbers
        tables.insert(0, text(section))
    return SOLVERS[topic](pencil, asks, *tables, *([] if root is None else [Node(root)]))


class Node:
    def __init__(self, item):
        words = text(item.find("span"))
        self.name = words[0]
        self.counts = [int(n) for n in re.findall(r"(\d+) (?:no|yes)", words)]
        self.question = re.search(r"(\w+) <= (\d+)\?", words)
        self.children = {each.find("i").text: Node(each) for each in item.findall("ul/li")}
        assert list(self.children) == (["yes", "no"] if self.question else [])

    def walk(self):
        return [self, *(node for child in self.children.values() for node in child.walk())]

    def path(self, row):
        if not self.children:
            return [self]
        column, threshold = self.question.groups()
        return [self, *self.children["yes" if row[column] <= int(threshold) else "no"].path(row)]


def tally(labels):
    return [labels.count("no"), labels.count("yes")]


def mixed(groups):
    return sum(0 not in counts for counts in groups)


def cuts(table):
    rows = table[1:]
    thresholds = [Fraction(a + b, 2) for a, b in pairwise(sorted({x for _, x, _ in rows}))]
    return {
        t: [[y for _, x, y in rows if 2 * x <= twice], [y for _, x, y in rows if 2 * x > twice]]
        for t in thresholds
        for twice in [int(2 * t)]
    }


def impurity(p, asks, table):
    groups = [row[1:] for row in table[1:]]
    whole = [a + b for a, b in zip(*groups, strict=True)]
    answers = [p.gini(whole), p.weighted(p.gini, groups), p.entropy(whole)]
    return [*answers, p.gain(p.entropy, groups)], (sum(whole), mixed(groups))


def threshold(p, asks, table):
    sides = {t: [tally(side) for side in both] for t, both in cuts(table).items()}
    gains = {t: p.gain(p.gini, both) for t, both in sides.items()}
    best = p.winner(gains, 0.02)
    work = len(table), len(sides), sum(map(mixed, sides.values()))
    return [best, p.weighted(p.gini, sides[best]), gains[best]], work


def regression(p, asks, table):
    sides = cuts(table)
    left = {t: p.weighted(p.variance, both, len) for t, both in sides.items()}
    best = p.winner({t: -value for t, value in left.items()}, 1)
    leaf = sides[best][int(re.search(r"= (\d+)", asks[3])[1]) > best]
    answers = [p.variance([y for *_, y in table[1:]]), best, left[best]]
    return [*answers, p.share(sum(leaf), len(leaf))], (len(table), len(sides))


def following(p, asks, table, root):
    rows = [dict(zip(table[0], row, strict=True)) for row in table[1:]]
    paths = [root.path(row) for row in rows]
    leaves = [path[-1] for path in paths]
    votes = [p.winner(dict(zip(("no", "yes"), leaf.counts, strict=True)), 1) for leaf in leaves]
    hits = sum(vote == row[-1] for vote, row in zip(votes, table[1:], strict=True))
    no, yes = leaves[1].counts
    work = len(root.walk()), sum(map(len, paths)), len(paths[0]), len(paths[1])
    return [leaves[0].name, p.share(yes, no + yes), hits], work


def id3(p, asks, table):
    *columns, target = table[0][1:]
    rows = [dict(zip(table[0], row, strict=True)) for row in table[1:]]
    new = dict(re.findall(r"(\w+) = (.+?)(?:, | and |\?)", asks[3]))
    asked, entropies = [], []
    while len({row[target] for row in rows}) > 1:
        groups = {
            c: [tally([r[target] for r in rows if r[c] == v]) for v in {r[c]: 0 for r in rows}]
            for c in columns
        }
        gains = {column: p.gain(p.entropy, groups[column]) for column in columns}
        best = p.winner(gains, 0.02)
        asked.append((best, gains[best]))
        entropies.append((sum(map(mixed, groups.values())), mixed(groups[best]), len(groups[best])))
        columns.remove(best)
        rows = [row for row in rows if row[best] == new[best]]
    (root, gain), (second, _) = asked
    return [root, gain, second, rows[0][target]], (len(table), *entropies)


def gain_ratio(p, asks, table):
    groups = {}
    for name, *counts in table[1:]:
        groups.setdefault(name.split()[0], []).append(counts)
    totals = {tuple(map(sum, zip(*each, strict=True))) for each in groups.values()}
    assert len(totals) == 1, "both columns must count the same rows"
    gain = {name: p.gain(p.entropy, each) for name, each in groups.items()}
    info = {name: p.entropy([sum(counts) for counts in each]) for name, each in groups.items()}
    ratios = {name: gain[name] / info[name] for name in groups}
    best, named = p.winner(ratios, 0.02), re.search(r"(\w+)\?", asks[0])[1]
    work = sum(*totals), *map(mixed, groups.values())
    return [gain[named], info[named], best, ratios[best]], work


def pruning(p, asks, root):
    nodes = {node.name: node for node in root.walk()}
    rows = sum(root.counts)
    risk = {k: p.keep(p.gini(n.counts) * p.share(sum(n.counts), rows)) for k, n in nodes.items()}

    def alpha(node):
        leaves = [each.name for each in node.walk() if not each.children]
        return (risk[node.name] - sum(risk[leaf] for leaf in leaves)) / (len(leaves) - 1)

    inner = [node for node in nodes.values() if node.children]
    for node in inner:
        below = zip(*(child.counts for child in node.children.values()), strict=True)
        assert node.counts == list(map(sum, below))
    named = nodes[re.search(r"node (\w)", asks[0])[1]]
    answers = [risk[named.name], alpha(named), p.winner({n.name: -alpha(n) for n in inner}, 0.008)]
    work = rows, len(nodes), mixed(node.counts for node in nodes.values()), len(named.walk())
    nodes[answers[-1]].children = {}
    return [*answers, alpha(root)], work


def out_of_bag(p, asks, samples, table):
    drawn = {tree: [int(n) for n in rows.split(", ")] for tree, rows in samples[1:]}
    assert {len(rows) for rows in drawn.values()} == {len(table) - 1}
    votes = {
        row[0]: [row[table[0].index(tree)] for tree in drawn if row[0] not in drawn[tree]]
        for row in table[1:]
    }
    majority = {n: p.winner({"no": 0, "yes": 0} | Counter(each), 1) for n, each in votes.items()}
    hits = sum(majority[row[0]] == row[-1] for row in table[1:])
    tree, row = re.search(r"T\d", asks[0])[0], int(re.search(r"row (\d+)", asks[1])[1])
    answers = [
        len(votes) - len(set(drawn[tree])),
        p.share(votes[row].count("yes"), len(votes[row])),
    ]
    work = len(votes), sum(map(len, votes.values())), len(votes[row])
    return [*answers, p.share(hits, len(votes))], work


def cost(p, asks, table, prices):
    leaves = list(zip(table[1][1:], table[2][1:], strict=True))
    miss, alarm = (next(n for name, n in prices if word in name) for word in ("a miss", "alarm"))
    # Each leaf gets whichever answer costs it less, so the formula is not taken on trust.
    called = [(no, yes) for no, yes in leaves if alarm * no < miss * yes]
    even = p.share(alarm, alarm + miss)
    for no, yes in leaves:
        side = p.winner({True: p.share(yes, no + yes), False: even}, 0.02)
        assert side == ((no, yes) in called)
    precision = p.share(sum(yes for _, yes in called), sum(map(sum, called)))
    total = sum(min(alarm * no, miss * yes) for no, yes in leaves)
    return [even, precision, total], (sum(map(sum, leaves)), mixed(leaves))


def boosting(p, asks, story, table):
    sign, cut = re.search(r"answers yes if \w+ (<=|>) ([\d.]+\d|\d)", story).groups()
    stump = {n: (x > Fraction(cut)) == (sign == ">") for n, x, _, _ in table[1:]}
    weights = {n: weight for n, _, _, weight in table[1:]}
    missed = [n for n, _, label, _ in table[1:] if stump[n] != (label == "yes")]
    wrong, total = sum(weights[n] for n in missed), sum(weights.values())
    odds = p.share(total - wrong, wrong)
    say = p.compute_log(odds)
    assert say > 0
    grown, voter = (int(re.search(r"row (\d)", ask)[1]) for ask in asks[2:])
    before = float(re.search(r"total (-?\d\.\d)", asks[3])[1])
    new_weight = weights[grown] * (odds if grown in missed else 1)
    vote = before + (say if stump[voter] else -say)
    return [p.share(wrong, total), say, new_weight, vote], (len(weights), len(missed))


def xgboost(p, asks, story, table):
    cut, brake = map(Fraction, re.search(r"<= ([\d.]+), .* λ = (\d)", story).groups())
    rows = [(x <= cut, Fraction(chance), label == "yes") for _, x, label, chance in table[1:]]

    def leaf(sides):
        g = sum(chance - y for is_left, chance, y in rows if is_left in sides)
        h = sum(chance * (1 - chance) for is_left, chance, _ in rows if is_left in sides)
        return p.keep(-g / (h + brake)), p.keep(p.keep(g * g) / (h + brake))

    (value, left), (_, right), (_, parent) = leaf([True]), leaf([False]), leaf([True, False])
    gain, price = left + right - parent, Fraction(re.search(r"γ = ([\d.]+),", asks[2])[1])
    return [value, gain, p.winner({"yes": gain, "no": price}, 0.1)], len(rows)


def shapley(p, asks, story, root):
    row = {name: int(x) for name, x in re.findall(r"(\w+) = (\d+)", story)}

    def estimate(known, node=root):
        if not node.children:
            return p.share(node.counts[1], sum(node.counts))
        if node.question[1] in known:
            return estimate(known, node.path(row)[1])
        parts = ((p.share(sum(c.counts), sum(node.counts)), c) for c in node.children.values())
        return sum(p.keep(share * estimate(known, child)) for share, child in parts)

    first, second, asked = (next(name for name in row if f" {name}" in ask) for ask in asks)
    (other,) = set(row) - {asked}
    steps = [estimate({*known, asked}) - estimate(known) for known in ((), (other,))]
    work = sum(root.counts), len(root.walk()), mixed(node.counts for node in root.walk())
    return [estimate({first}), estimate({second}), sum(steps) / 2], work


SOLVERS = {
    solver.__name__.replace("_", "-"): solver
    for solver in (
        impurity,
        threshold,
        following,
        id3,
        gain_ratio,
        regression,
        pruning,
        out_of_bag,
        cost,
        boosting,
        xgboost,
        shapley,
    )
}
