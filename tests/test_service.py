"""The web service of docs/recipes.md, called over loopback."""

import socket
from concurrent.futures import ThreadPoolExecutor
from threading import Thread

import pytest

from tests.test_docs import ROOT, blocks


@pytest.fixture
def post():
    uvicorn = pytest.importorskip("uvicorn", reason="needs the extra [recipes]")
    import httpx

    [code] = [own for own in blocks(ROOT / "docs/recipes.md", "python") if "FastAPI" in own]
    names = {}
    exec(code, names)
    server = uvicorn.Server(uvicorn.Config(names["app"], log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/resolve"
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        yield lambda **body: httpx.post(address, json=body, timeout=300, trust_env=False)
        server.should_exit = True
        thread.join()


def test_the_service_resolves_and_explains_bad_requests(post):
    names = ["Mia", "Ann", "Laura", "Nora"]
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda name: post(text=f"{name} lost her key.").json(), names)
    for name, reply in zip(names, replies, strict=True):
        assert reply["resolved"] == f"{name} lost {name}'s key."
        assert reply["clusters"][0]["name"] == name
    refused = post(text="> " * 200 + "Deep.", markup="markdown")
    assert (refused.status_code, "Flatten" in refused.json()["detail"]) == (422, True)
    assert post(text="Mia left.", markup="pdf").status_code == 422
