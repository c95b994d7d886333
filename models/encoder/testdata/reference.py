"""Writes reference.json: what `transformers` gives for texts.json.

Run it in this folder, with torch and transformers installed.
"""

import json
from pathlib import Path

import torch
import transformers

MODELS = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "google-bert/bert-base-cased",
    "google-bert/bert-base-uncased",
    "google-bert/bert-large-cased",
]
# A prime, so that the sample reaches every piece and ever other dimensions.
STRIDE = 211


def reference(name: str, texts: list[str]) -> dict[str, object]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModel.from_pretrained(name).eval()
    cases = []
    for text in texts:
        ids = tokenizer(text)["input_ids"]
        with torch.no_grad():
            hidden = model(torch.tensor([ids])).last_hidden_state.flatten()
        cases.append({"ids": ids, "hidden": [round(value, 6) for value in hidden[::STRIDE].tolist()]})
    return {"stride": STRIDE, "cases": cases}


def main() -> None:
    texts = json.loads(Path("texts.json").read_text(encoding="utf-8"))
    lines = [f"{json.dumps(name)}: {json.dumps(reference(name, texts))}" for name in MODELS]
    Path("reference.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
