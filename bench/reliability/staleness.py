"""Write a file, ask a live MCP server at once, and count the answers that are from before the write.

python -m bench.reliability.staleness [--rounds 10000]
"""

import argparse
import asyncio
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

import psutil
from mcp import Client, StdioServerParameters


def change(root, file, text, rng):
    """Write `text` in one of the ways that editors and agents do, and return the file that now holds it."""
    way = rng.choice(["in place", "in place", "atomic", "old time", "rename", "move folder", "new folder"])
    before, fresh = file.stat(), f"{rng.getrandbits(40):x}"
    if way == "atomic":
        file.with_suffix(".tmp").write_text(text)
        return file.with_suffix(".tmp").replace(file)
    if way == "rename":
        file = file.rename(file.with_stem(fresh))
    elif way == "move folder":
        file = file.parents[1].rename(root / fresh) / "inner" / file.name
    elif way == "new folder":
        shutil.rmtree(file.parents[1])
        file = root / rng.choice([fresh, file.parents[1].name]) / "inner" / file.name
        file.parent.mkdir(parents=True)
    file.write_text(text)
    if way == "old time":
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    return file


async def keep_asking(client, ended):
    """Another caller, whose queries overlap the writes and the questions that are checked."""
    while not ended.is_set():
        reply = await client.call_tool("context", {"task": "probe"})
        assert not reply.is_error, reply.content


async def count_stale(root, rounds):
    """The stale answers, and the server's megabytes at each fifth of the run."""
    rng, file = random.Random(0), root / "outer/inner/a.py"
    file.parent.mkdir(parents=True)
    file.touch()
    arguments = ["-m", "lodemap", "-C", str(root), "serve"]
    stale, memory, others = 0, [], set(psutil.Process().children())
    async with Client(
        StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    ) as client:
        (server,) = set(psutil.Process().children()) - others
        ended = asyncio.Event()
        readers = asyncio.gather(*(keep_asking(client, ended) for _ in range(2)))
        for number in range(1, rounds + 1):
            name = f"probe_{number:06}"
            file = change(root, file, f"def {name}(): ...\n", rng)
            tool, key = rng.choice([("search", "query"), ("context", "task")])
            text = (await client.call_tool(tool, {key: "probe"})).content[0].text
            is_current = name in text and file.relative_to(root).as_posix() in text
            stale += not is_current or f"probe_{number - 1:06}" in text
            if number % (rounds // 5) == 0:
                memory.append(server.memory_info().rss >> 20)
        ended.set()
        await readers
    return stale, memory


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10_000)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LODEMAP_CACHE_DIR"] = f"{scratch}/cache"
        stale, memory = asyncio.run(count_stale(Path(scratch, "project"), rounds))
    print(f"{rounds} rounds, {stale} stale; the server's MB at each fifth: {memory}")
    sys.exit(bool(stale))


if __name__ == "__main__":
    main()
