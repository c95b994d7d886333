"""Runs factmill and three peers in turn, on the same text and the same core."""

import argparse
import json
import math
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import spacy
import torch
import transformers
from program import records, run

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
NER = "dslim/bert-base-NER"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def time_spacy(texts: list[str]) -> float:
    nlp = spacy.load("en_core_web_sm")
    nlp(texts[0])

    def in_batches(size: int) -> float:
        return seconds(lambda: list(nlp.pipe(texts, batch_size=size)))

    # Its default batch is meant for short texts, so it gets the better of two smaller ones.
    return min(in_batches(1), in_batches(8))


def time_ner(sentences: list[str]) -> float:
    """The pipeline gets factmill's sentences for free, sorted so that it pads little."""
    ner = transformers.pipeline("token-classification", model=NER, aggregation_strategy="simple", device="cpu")
    ner(sentences[:8])
    return seconds(lambda: ner(sorted(sentences, key=len), batch_size=16))


def time_encoder(batches: list[list[int]]) -> float:
    """The batches have the lengths of factmill's own. Which pieces they hold does not change the time."""
    model = transformers.AutoModel.from_pretrained(ENCODER, add_pooling_layer=False).eval()
    masks = [(torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).long() for lengths in batches]
    inputs = [(torch.randint(1000, 30000, mask.shape), mask) for mask in masks]

    def encode(count: int) -> None:
        with torch.inference_mode():
            for ids, mask in inputs[:count]:
                model(input_ids=ids, attention_mask=mask)

    encode(3)
    return seconds(lambda: encode(len(inputs)))


def choose_texts(factmill: str, files: list[str], words: int) -> list[str]:
    """Returns cleaned documents, spread evenly over the files, with about so many words."""
    documents = records(factmill, "extract", "--format", "jsonl", *files, causalgf_starter="false")
    texts = [document["text"] for document in documents if document["entities"]]
    return texts[:: math.ceil(sum(len(text.split()) for text in texts) / words)]


def compare(factmill: str, texts: list[str], sample: Path) -> None:
    sample.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
    parse = run(factmill, "extract", "--format", "conllu", str(sample), causalgf_starter="false")
    sentences = [line.removeprefix("# text = ") for line in parse.split("\n") if line.startswith("# text = ")]
    words = sum(len(text.split()) for text in texts)
    print(f"{len(texts)} documents, {words} words, on one core", flush=True)

    ours = {}
    for name, starter in (("parser and DA4JIE", "false"), ("with the starter types", "true")):
        report = records(factmill, "bench", "--json", "--alone", "0", str(sample), causalgf_starter=starter)[0]
        ours[f"factmill, {name}"] = report["words_per_second"]
    small, large = words / time_spacy(texts), words / time_ner(sentences)
    print(f"{'':34}{'words/s':>9}{'x spaCy':>9}{'x BERT':>9}")
    for name, rate in (ours | {"spaCy, en_core_web_sm": small, f"transformers, {NER}": large}).items():
        print(f"{name:34}{rate:9.0f}{rate / small:9.2f}{rate / large:9.1f}", flush=True)

    encoder = records(factmill, "bench", "encoder", "--json", str(sample))[0]
    eager = sum(map(sum, encoder["batches"])) / time_encoder(encoder["batches"])
    rate = encoder["pieces_per_second"]
    print(f"encoder: {rate:.0f} pieces/s, {rate / eager:.2f} times eager float32 PyTorch ({eager:.0f})")
    print(
        f"matrix products: {encoder['achieved_gops']:.0f} GOPS in the encoder, "
        f"{encoder['limit_gops']:.0f} alone, {encoder['float32_limit_gops']:.0f} alone in float32"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--factmill", required=True)
    parser.add_argument("--words", type=int, default=50_000, help="bounds the text, since the slowest peer is slow")
    arguments = parser.parse_args()
    texts = choose_texts(arguments.factmill, arguments.files, arguments.words)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        compare(arguments.factmill, texts, Path(folder) / "sample.jsonl")


if __name__ == "__main__":
    main()
