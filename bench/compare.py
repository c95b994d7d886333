"""Runs factmill and three peers in turn, on the same text and the same core. Words are per second of CPU time."""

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
SPACY = "spaCy, en_core_web_sm"
VARIANTS: dict[str, dict[str, str]] = {
    "factmill": {},
    "factmill, no starter types": {"causalgf_starter": "false"},
    "factmill, large model": {"model_dir": "large"},
}
# The peers in PyTorch are slow, so they get only so many words.
NER_WORDS, ENCODER_WORDS = 1_500, 5_000


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    started = clock()
    work()
    return clock() - started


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
    return seconds(lambda: encode(len(inputs)), time.perf_counter)  # as `bench encoder` times it


def count(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def spread(texts: list[str], words: int) -> list[str]:
    """Returns texts from all over the list, with about so many words at most."""
    return texts[:: math.ceil(count(texts) / words)]


def write(texts: list[str], sample: Path) -> str:
    sample.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
    return str(sample)


def compare(factmill: str, file: str, most: int, sample: Path) -> list[str]:
    """Prints the rates on one file, and returns its cleaned documents."""
    documents = records(factmill, "extract", "--format", "jsonl", file, causalgf_starter="false")
    texts = spread([document["text"] for document in documents if document["entities"]], most)
    print(f"\n{file}: {len(texts)} documents, {count(texts)} words, on one core")
    print(f"{'':34}{'words/s':>9}{'x spaCy':>9}", flush=True)
    spacy_rate = count(texts) / time_spacy(texts)

    def row(name: str, rate: float) -> None:
        print(f"{name:34}{rate:9.0f}{rate / spacy_rate:9.2f}", flush=True)

    row(SPACY, spacy_rate)
    for name, settings in VARIANTS.items():
        report = records(factmill, "bench", "--json", "--alone", "0", write(texts, sample), **settings)[0]
        row(name, report["words_per_cpu_second"])
    return texts


def compare_with_pytorch(factmill: str, texts: list[str], sample: Path) -> None:
    few = write(spread(texts, ENCODER_WORDS), sample)
    parse = run(factmill, "extract", "--format", "conllu", few, causalgf_starter="false")
    sentences = [line.removeprefix("# text = ") for line in parse.split("\n") if line.startswith("# text = ")]
    sentences = spread(sentences, NER_WORDS)
    print(f"\ntransformers, {NER}: {count(sentences) / time_ner(sentences):.0f} words/s, on {count(sentences)} words")

    encoder = records(factmill, "bench", "encoder", "--json", few)[0]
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
    parser.add_argument("--words", type=int, default=200_000, help="bounds the text that is timed of each file")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        sample = Path(folder) / "sample.jsonl"
        texts = []
        for file in arguments.files:
            texts += compare(arguments.factmill, file, arguments.words, sample)
        compare_with_pytorch(arguments.factmill, texts, sample)


if __name__ == "__main__":
    main()
