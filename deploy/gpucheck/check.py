"""Compares a device in half precision with the CPU in float32, trains on it, and times it beside eager PyTorch."""

import json
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import torch
from program import records, run

FACTMILL = "bin/factmill"
TEXT, LABELLED = "text.jsonl", "labelled.txt"
# Each shipped model, as model.dir names it, and the folder of its encoder.
MODELS = {"": "sentence-transformers--all-MiniLM-L6-v2", "large": "intfloat--e5-small-v2"}
# Rounding moves a few facts across their thresholds.
LEAST_AGREEMENT = 0.98


def require(holds: bool, finding: str) -> None:
    print("ok    " if holds else "FAILED", finding, flush=True)
    if not holds:
        sys.exit(1)


def facts(**settings: str) -> set[tuple[Any, ...]]:
    found: set[tuple[Any, ...]] = set()
    for number, document in enumerate(records(FACTMILL, "extract", "--format", "jsonl", TEXT, **settings)):
        spans = {entity["id"]: (entity["start"], entity["end"]) for entity in document["entities"]}
        found |= {(number, entity["type"], spans[entity["id"]]) for entity in document["entities"]}
        found |= {(number, r["type"], spans[r["head"]], spans[r["tail"]]) for r in document["relations"]}
        for event in document["events"]:
            trigger = (number, event["type"], event["trigger"]["start"])
            found |= {trigger} | {(*trigger, a["role"], spans[a["entity"]]) for a in event["arguments"]}
    return found


def check_output(half: dict[str, str], model: str) -> None:
    exact, got = facts(model_device="cpu", model_precision="float32", model_dir=model), facts(model_dir=model, **half)
    agreement = 2 * len(exact & got) / (len(exact) + len(got))
    finding = f"{agreement:.1%} of the {model or 'default'} model's {len(exact)} facts agree with the CPU's in float32"
    require(agreement >= LEAST_AGREEMENT, finding)


def entity_f1(model: str) -> float:
    scores = run(FACTMILL, "eval", "--model", model, LABELLED, model_device="cpu")
    return float(re.findall(r"entities +\S+ +\S+ +(\S+)", scores)[0])


def check_training(half: dict[str, str], folder: Path) -> None:
    """The labelled file has a type that the model lacks, so training starts new heads that must learn it."""
    trained, adapted = str(folder / "trained"), str(folder / "adapted")
    quickly = ("--settings", "train.yaml", "--passes", "30")
    run(FACTMILL, "train", LABELLED, "--target", TEXT, *quickly, "--out", trained, **half)
    score = entity_f1(trained)
    require(score > 50, f"new heads, trained with IrDA, reach an entity F1 of {score} on their sentences")
    run(FACTMILL, "adapt", TEXT, "--steps", "4", "--force", "--out", adapted, adapt_source_labels="known.txt", **half)
    require(Path(adapted, "manifest.json").exists(), "a round of adaptation ends with finite gradients")


def time_eager(batches: list[list[int]], device: torch.device, model_dir: str) -> float:
    """Returns the pieces a second of PyTorch's own layers in our encoder's shape, whose weights do not matter."""
    config = json.loads(Path("encoders", MODELS[model_dir], "config.json").read_text(encoding="utf-8"))
    width, element = config["hidden_size"], torch.float32 if device.type == "cpu" else torch.float16
    layer = torch.nn.TransformerEncoderLayer(
        width, config["num_attention_heads"], config["intermediate_size"], activation="gelu", batch_first=True
    )
    model = torch.nn.TransformerEncoder(layer, config["num_hidden_layers"], enable_nested_tensor=False)
    model = model.to(device, element).eval()
    table = torch.nn.Embedding(config["vocab_size"], width).to(device, element)
    started = 0.0
    with torch.inference_mode():
        for i, lengths in enumerate(batches[:3] + batches):
            if i == len(batches[:3]):
                started = time.perf_counter()
            padding = torch.arange(max(lengths)) >= torch.tensor(lengths)[:, None]
            ids = torch.randint(config["vocab_size"], padding.shape)
            model(table(ids.to(device)), src_key_padding_mask=padding.to(device))[0, 0, 0].item()
    return float(sum(map(sum, batches)) / (time.perf_counter() - started))


def measure(device: torch.device, model: str) -> None:
    texts = [TEXT] * (2 if device.type == "cpu" else 400)
    settings = {"model_device": str(device), "model_dir": model}
    print(run(FACTMILL, "bench", *texts, **settings))
    encoder = records(FACTMILL, "bench", "encoder", "--json", *texts, **settings)[0]
    ours, eager = encoder["pieces_per_second"], time_eager(encoder["batches"], device, model)
    print(f"encoder: {ours:.0f} pieces/s, {ours / eager:.2f} times eager PyTorch ({eager:.0f})")


def main() -> None:
    device = torch.device(sys.argv[1])
    torch.set_num_threads(1)
    print(f"PyTorch {torch.__version__} on {'the CPU' if device.type == 'cpu' else torch.cuda.get_device_name(device)}")
    half = {"model_device": str(device), "model_precision": "half"}
    for model in MODELS:
        check_output(half, model)
    with tempfile.TemporaryDirectory() as folder:
        check_training(half, Path(folder))
    for model in MODELS:
        measure(device, model)


if __name__ == "__main__":
    main()
