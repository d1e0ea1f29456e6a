from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import pa3
from tests.commands import http, listening
from tests.helpers import TURNS

pytestmark = pytest.mark.ray
REQUEST = {"turns": TURNS, "speaker": "Bunty"}


@pytest.fixture(scope="module")
def server(trained, reader):
    with listening("serve", trained, "--classifier", reader) as running:
        yield running


@pytest.fixture(scope="module")
def url(server):
    return server[1]


def test_concurrent_requests_get_the_replies_that_python_gives(url, trained, reader):
    bot = pa3.load(trained, [reader])
    requests = [REQUEST | {"seed": seed, "max_tokens": 4 + seed} for seed in range(8)]
    requests.append(REQUEST | {"trait": "openness", "temperature": 0, "min_tokens": 20})
    requests.append({"turns": TURNS, "seed": 0})
    requests.append(REQUEST | {"seed": 0, "steer": "openness", "candidates": 4})
    with ThreadPoolExecutor(9) as pool:
        answers = list(pool.map(lambda request: http(f"{url}/v1/respond", request), requests))
    for request, (status, reply) in zip(requests, answers, strict=True):
        expected = bot.respond(**request)
        traits = pytest.approx(expected["traits"], rel=1e-4)  # Rounding depends on the threads.
        assert (status, reply) == (200, expected | {"traits": traits})


def test_personality_and_health(url):
    answer = http(f"{url}/v1/personality", REQUEST)[1]
    assert (answer["trait"], answer["profiles"][0]["status"]) == ("extraversion", "not enough text")
    assert http(f"{url}/healthz")[1].items() >= {"status": "ok", "uses_trait": True}.items()


def test_the_models_run_apart_and_nothing_listens_beyond_loopback(server):
    processes = server[0].processes()
    titles = " ".join(" ".join(process.cmdline()) for process in processes)
    assert all(
        f"ServeReplica:pa3:{name}" in titles for name in ("ingress", "personality", "response")
    )
    sockets = [connection for process in processes for connection in process.net_connections()]
    hosts = {one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN}
    assert hosts <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (REQUEST | {"speaker": "Gabbar"}, 422, "Choose from: "),
        (REQUEST | {"speaker": "\ud83d"}, 422, "speaker"),
        (REQUEST | {"\ud83d": 1}, 422, ""),
        (REQUEST | {"temperature": float("nan")}, 422, "finite"),
        (REQUEST | {"steer": "33+"}, 422, "no classifier has the label"),
        ({"speaker": "Bunty"}, 422, "turns: Field required"),
        ([], 422, "expected a mapping"),
        (b"{", 400, "not valid JSON"),
        (b"[" * 100_000, 400, "not valid JSON"),
        (b" " * (4 * 2**20 + 1), 413, "larger than"),
    ],
    ids=range(10),
)
def test_a_bad_request_gets_its_cause(url, body, status, cause):
    answer = http(f"{url}/v1/respond", body)
    assert answer[0] == status
    assert cause in answer[1]["error"]


def test_a_request_for_another_host_is_refused(url):
    assert http(f"{url}/healthz", headers={"Host": "pa3.invalid"})[0] == 400
