"""The papers' equations as plain loops over dictionaries, sharing no code with the package."""

from collections import Counter, defaultdict
from math import log, log2, log10


def ancestors(terms, term):
    return {term}.union(*(ancestors(terms, parent) for parent in terms[term][2]))


def closure(terms, own):
    return set().union(*(ancestors(terms, term) for term in own))


def fam(annotations, pseudo_count=0.05):
    alone = Counter(term for own in annotations.values() for term in own)
    together = Counter((given, term) for own in annotations.values() for given in own for term in own if given != term)
    return {
        (given, term): (count + pseudo_count) / (alone[given] + len(alone) * pseudo_count)
        for (given, term), count in together.items()
    }


def esg(hits, graph, carried, levels, v, n, excluded):
    def search(own, depth):
        own = [(subject, 3 - log10(evalue)) for subject, evalue in own[:n] if subject not in excluded]
        total, found = sum(weight for _, weight in own), defaultdict(float)
        for subject, weight in own:
            beyond = search(graph[subject], depth + 1) if depth < levels else None
            for term, value in carried[subject].items():
                found[term] += weight / total * value * (1 if beyond is None else v)
            for term, value in (beyond or {}).items():
                found[term] += weight / total * value * (1 - v)
        return found if own else None

    return search(hits, 1) or {}


def carried_terms(terms, own, associations, threshold, propagate):
    carried = dict.fromkeys(own, 1)
    for term in set(terms) - set(own):
        strong = [associations.get((given, term), 0) for given in own]
        if total := sum(value for value in strong if value > threshold):
            carried[term] = min(1, total)
    if propagate:
        for term, value in list(carried.items()):
            for ancestor in ancestors(terms, term):
                carried[ancestor] = max(carried.get(ancestor, 0), value)
    return carried


def pfp(hits, terms, annotations, associations, transfer):
    raw = defaultdict(float)
    for subject, evalue in hits:
        for given in annotations[subject] if evalue < 100 else ():
            for term in terms:
                raw[term] += (2 - log10(evalue)) * (1 if term == given else associations.get((given, term), 0))
    if transfer:
        under = Counter(term for own in annotations.values() for term in closure(terms, own))
        own, raw = raw, defaultdict(float)
        for term, value in own.items():
            for ancestor in ancestors(terms, term) if value else ():
                raw[ancestor] += value * under[term] / under[ancestor]
    return {term: value for term, value in raw.items() if value}


def funsim(terms, background, predicted, true, aspects="FPC"):
    counts = Counter(term for own in background.values() for term in own)
    freq = Counter()
    for term in terms:
        for ancestor in ancestors(terms, term):
            freq[ancestor] += counts[term] + 1
    p = {term: freq[term] / max(freq[root] for root in ancestors(terms, term)) for term in terms}

    def sim(a, b):
        if p[a] == p[b] == 1:
            return 0
        return max(
            2 * log(p[c]) * (1 - p[c]) / (log(p[a]) + log(p[b])) for c in ancestors(terms, a) & ancestors(terms, b)
        )

    total = 0
    for aspect in aspects:
        rows, columns = ([term for term in own if terms[term][0] == aspect] for own in (predicted, true))
        if rows and columns:
            by_row = sum(max(sim(a, b) for b in columns) for a in rows) / len(rows)
            by_column = sum(max(sim(a, b) for a in rows) for b in columns) / len(columns)
            total += max(by_row, by_column) ** 2
    return total / len(aspects)


def accretion(terms, annotations, term):
    held = [closure(terms, own) for own in annotations.values()]
    having = sum(term in own for own in held)
    eligible = sum(set(terms[term][2]) <= own for own in held) if terms[term][2] else having
    return -log2(having / eligible) if having else log2(eligible + 1)
