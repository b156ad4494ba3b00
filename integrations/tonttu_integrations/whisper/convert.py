"""Turns a Whisper in Transformers' format into CTranslate2's, which otherwise takes torch."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

_TIMESTAMP_SECONDS = 0.02


def convert(source: Path, target: Path) -> None:
    config = orjson.loads((source / "config.json").read_bytes())
    weights = _Weights(source / "model.safetensors")
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    weights.fill(spec.encoder.conv1, "encoder.conv1")
    weights.fill(spec.encoder.conv2, "encoder.conv2")
    weights.fill_stack(spec.encoder, "encoder")
    weights.fill_stack(spec.decoder, "decoder")
    embeddings = weights.take("decoder.embed_tokens.weight")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings

    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    # Older tokenizers leave out the timestamps, which end the vocabulary.
    tokens += [f"<|{n * _TIMESTAMP_SECONDS:.2f}|>" for n in range(len(embeddings) - len(tokens))]
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = []  # each request names its own
    spec.config.suppress_ids_begin = [ids["Ġ"], ids["<|endoftext|>"]]
    spec.validate()
    spec.optimize("int8")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, target / name)


class _Weights:
    def __init__(self, path: Path) -> None:
        self._tensors = load_file(path)

    def take(self, name: str) -> Any:
        return self._tensors.pop(f"model.{name}")

    def fill(self, spec: Any, *names: str) -> None:
        """One layer from several, fused. The keys' projection has no bias."""
        weights = [self.take(f"{name}.weight") for name in names]
        biases = [
            np.zeros(len(weight), weight.dtype) if "k_proj" in name else self.take(f"{name}.bias")
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def fill_norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self.take(f"{name}.weight"), self.take(f"{name}.bias")

    def fill_attention(self, spec: Any, name: str, *groups: str) -> None:
        for linear, group in zip(spec.linear, (*groups, "out"), strict=True):
            self.fill(linear, *(f"{name}.{part}_proj" for part in group.split()))
        self.fill_norm(spec.layer_norm, f"{name}_layer_norm")

    def fill_stack(self, spec: Any, side: str) -> None:
        spec.position_encodings.encodings = self.take(f"{side}.embed_positions.weight")
        self.fill_norm(spec.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(spec.layer):
            name = f"{side}.layers.{number}"
            self.fill_attention(layer.self_attention, f"{name}.self_attn", "q k v")
            if side == "decoder":
                self.fill_attention(layer.attention, f"{name}.encoder_attn", "q", "k v")
            self.fill(layer.ffn.linear_0, f"{name}.fc1")
            self.fill(layer.ffn.linear_1, f"{name}.fc2")
            self.fill_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
