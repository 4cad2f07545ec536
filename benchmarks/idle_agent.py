"""The pipeline's peer: a Faust agent that does nothing. Prints its records a second, from the first to the last."""

import asyncio
import os
import sys
import time

import faust
import mode
import uvloop

broker, topic, total = sys.argv[1], sys.argv[2], int(sys.argv[3])
asyncio.set_event_loop(uvloop.new_event_loop())
app = faust.App(
    f"idle-{os.getpid()}",
    broker=f"kafka://{broker}",
    datadir=sys.argv[4],
    web_enabled=False,
    topic_disable_leader=True,
    topic_allow_declare=False,
    table_standby_replicas=0,
)


@app.agent(app.topic(topic, value_serializer="raw"))
async def do_nothing(stream):
    count = 0
    async for _ in stream:
        count += 1
        if count == 1:
            start = time.perf_counter()
        if count == total:
            print((total - 1) / (time.perf_counter() - start), flush=True)
            os._exit(0)


app.finalize()
mode.Worker(app, loop=app.loop, override_logging=False).execute_from_commandline()
