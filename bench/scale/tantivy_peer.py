"""Usage: tantivy_peer.py PASSAGES.jsonl FOLDER QUERIES.json. Indexes passages with Tantivy's own package, and prints JSON."""

import json
import sys
import time

from tantivy import Index, Occur, Query, SchemaBuilder

ROUNDS = 3
BOOSTS = {"title": 3.0, "headings": 1.5, "body": 1.0}

passages, folder, queries_file = sys.argv[1:]
builder = SchemaBuilder()
builder.add_text_field("source", stored=True, tokenizer_name="raw")
for name in BOOSTS:
    builder.add_text_field(name, tokenizer_name="en_stem")
schema = builder.build()

start, start_cpu = time.perf_counter(), time.process_time()
index = Index(schema, path=folder)
writer = index.writer(heap_size=512_000_000)
with open(passages, encoding="utf-8") as lines:
    for line in lines:
        writer.add_json(line)
writer.commit()
writer.wait_merging_threads()
seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - start_cpu
index.reload()


def best_sources(searcher, query, limit):
    return [searcher.doc(address)["source"][0] for _, address in searcher.search(query, limit, count=False).hits]


def answer(searcher, asked):
    query = index.parse_query(" ".join(asked["keywords"]).lower(), list(BOOSTS), field_boosts=BOOSTS)
    return best_sources(searcher, query, 10)


def holding(phrase):
    def within(field):
        query = Query.term_query(schema, field, phrase[0]) if len(phrase) == 1 else Query.phrase_query(schema, field, phrase)
        return Query.boost_query(query, BOOSTS[field])

    return [(Occur.Should, within(field)) for field in BOOSTS]


def as_query(groups):
    either = [Query.boolean_query([clause for phrase in group for clause in holding(phrase)]) for group in groups]
    return Query.boolean_query([(Occur.Must, query) for query in either])


def replay(searcher, calls):
    """Does what dreamwiki asked of its own engine. The queries are made beforehand, so that Python's share stays small."""
    for query, taken in calls:
        searcher.search(query, max(1, taken), count=False)


def timed(work, items):
    """The milliseconds for each item in each round, after one round that warms the caches."""
    rounds = []
    for _ in range(ROUNDS + 1):
        searcher, times = index.searcher(), []
        for item in items:
            begun = time.perf_counter()
            work(searcher, item)
            times.append(1000 * (time.perf_counter() - begun))
        rounds.append(times)
    return rounds[1:]


with open(queries_file, encoding="utf-8") as file:
    questions = json.load(file)
calls = [[(as_query(call["groups"]), call["taken"]) for call in asked["calls"]] for asked in questions]
report = {
    "seconds": seconds,
    "cpuSeconds": cpu_seconds,
    "hits": [answer(index.searcher(), asked) for asked in questions],
    "rounds": timed(answer, questions),
    "replayRounds": timed(replay, calls),
}
print(json.dumps(report))
