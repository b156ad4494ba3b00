"""Prompt tokens for 20, 200 and 2,000 entities, and how often the wanted entity was in the prompt.

python tests/benchmarks/prompt.py [TOKENIZER]

TOKENIZER is a model hub's name or a `tokenizer.json`. The count takes in the tools and a ChatML
template. The default tokenizer has no Chinese words, and takes about two tokens for a character.
"""

import asyncio
import json
import random
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tokenizers import Tokenizer

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.homes import SHAPES, generate
from tonttu.dialog.turn import finish
from tonttu.evaluation.furnish import furnish
from tonttu.ports.dialog import Dialog, Request
from tonttu.testing.harness import Harness
from tonttu.testing.model import ScriptedModel

EACH_KIND = 60
LONG_TALK = 30
ANSWERS = {
    "en": "I have seen to that. It should be better in a few minutes, so tell me if it is not.",
    "zh": "已经处理好了。过几分钟应该就会好一些，如果还是不行，请再告诉我。",
}


def rendered(request):
    parts = [json.dumps(tool, ensure_ascii=False) for tool in request.get("tools", ())]
    for one in request["messages"]:
        calls = json.dumps(one["tool_calls"], ensure_ascii=False) if "tool_calls" in one else ""
        parts.append(f"<|im_start|>{one['role']}\n{one['content'] or ''}{calls}<|im_end|>")
    return "\n".join(parts)


async def measure(hub, model, tokenizer, size, language):
    layout, wishes = generate(size, language)
    furnish(hub.scope, layout)
    model.default = ANSWERS[language]

    async def ask(wish, conversation_id=None):
        model.requests.clear()
        more = {"area_id": wish.area_id, "model_only": True}
        await finish(
            hub.scope.require(Dialog), Request(wish.text, hub.caller(), conversation_id, **more)
        )
        request = next(one for one in model.requests if "tools" in one)  # not a summary's
        return request, len(tokenizer.encode(rendered(request)).ids)

    dice, by_kind = random.Random(0), defaultdict(list)
    for wish in wishes:
        by_kind[wish.kind].append(wish)
    counts, found, offered = [], defaultdict(list), defaultdict(list)
    for kind, alike in by_kind.items():
        for wish in dice.sample(alike, min(EACH_KIND, len(alike))):
            request, count = await ask(wish)
            counts.append(count)
            found[kind].append(f"\n{wish.entity_id} " in request["messages"][-1]["content"])
            if wish.tool:
                tools = [one["function"]["name"] for one in request["tools"]]
                how = "implied" if "implied" in kind else "named"
                offered[f"Tool offered, device {how}"].append(wish.tool in tools)
    talk = [(await ask(wish, "talk"))[1] for wish in dice.sample(wishes, LONG_TALK)]
    row = {"Entities": size, "Language": language, "Requests": len(counts)}
    row |= {"Median tokens": round(statistics.median(counts)), "Most": max(counts)}
    row[f"Most in {LONG_TALK} turns"] = max(talk)
    shares = found | offered
    return row | {name: f"{statistics.mean(hits):.0%}" for name, hits in shares.items()}


async def main(name="HuggingFaceTB/SmolLM2-360M-Instruct"):
    tokenizer = (Tokenizer.from_file if Path(name).is_file() else Tokenizer.from_pretrained)(name)
    model, rows = ScriptedModel(), []
    await model.start()
    for language in ANSWERS:
        for size in SHAPES:
            with tempfile.TemporaryDirectory() as folder:
                hub = Harness(Path(folder))
                hub.write("configuration.yaml", model.yaml)
                try:
                    await hub.start()
                    rows.append(await measure(hub, model, tokenizer, size, language))
                finally:
                    await hub.stop()
    await model.kill()
    for title in rows[0]:
        print(f"{title:34}", *(f"{row[title]:>6}" for row in rows))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
