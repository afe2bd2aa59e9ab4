"""Time a step in which agents speak, are read and are witnessed, behind a server that is slow."""

import argparse
import json
import statistics
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any

import mesa

import normas

RULES = 'action(rest(Who), "{Who} rested."). norm(no_resting, forbidden(rest(_))).'
READING = {"people": ["I"], "shown": [{"quote": "I rest", "fact": "rest(Who=I)"}]}


def serve(delay: float) -> str:
    """Start a chat server whose every speaker says something new, and return its address."""
    numbers = count()

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_: Any) -> None:
            pass

        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            time.sleep(delay)
            is_reading = "response_format" in request
            text = json.dumps(READING) if is_reading else f"I rest on bench {next(numbers)}."
            choice = {"finish_reason": "stop", "message": {"content": text}}
            body = json.dumps({"choices": [choice]}).encode()
            self.send_response(200)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    ThreadingHTTPServer.request_queue_size = 1024
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"


def main() -> None:
    """The mind, the reader and the witnesses have three models, so none is spared a request."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=32)
    parser.add_argument("--delay", type=float, default=0.2)
    options = parser.parse_args()
    settings = {"base_url": serve(options.delay), "concurrency": options.agents, "cache": False}
    model = mesa.Model(rng=1)
    agents = mesa.Agent.create_agents(model, options.agents)
    agents.set("perceiver", normas.perceiver("openai:witness", **settings))
    reader = normas.perceiver("openai:reader", **settings)
    law = normas.Institution(model, normas.Norms.from_text(RULES), reader=reader)
    mind, seconds = normas.ChatMind(law, "openai:mind", **settings), []
    for _ in range(10):
        start = time.perf_counter()
        for agent, words in mind.ask(dict.fromkeys(agents, "What do you do?")).items():
            law.act(scene=words, actor=agent)
        law.step()
        seconds.append(time.perf_counter() - start)
    print(f"first step {seconds[0]:.2f} s, then a median of {statistics.median(seconds[1:]):.2f} s")
    print(f"{law.ledger.totals()['sanctions']} sanctions")


if __name__ == "__main__":
    main()
