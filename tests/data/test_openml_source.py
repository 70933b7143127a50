"""OpenML, played by a server on this machine that gives the replies of its REST API."""

import hashlib
import io
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pandas as pd
import pytest

import lessontools as lt
from lessontools.data.loading import read_table

ARFF = """@relation loans
@attribute row numeric
@attribute note string
@attribute months numeric
@attribute grade {1,2}
@attribute class {good,bad}
@data
11,a,6,1,good
12,b,48,2,bad
13,c,?,1,good
14,d,24,?,bad
"""
LONGER = ARFF + "".join(f"{n},e,{n % 50},1,{'bad' if n % 50 > 24 else 'good'}\n" for n in range(60))
ERRORS = {
    "111": "Unknown dataset",
    "112": "No access granted",
    "107": "Database connection error",
}


def xml(root, body):
    return f'<oml:{root} xmlns:oml="http://openml.org/openml">{body}</oml:{root}>'


def tags(**fields):
    return "".join(f"<oml:{name}>{value}</oml:{name}>" for name, value in fields.items())


class Replies(BaseHTTPRequestHandler):
    """Tables 31 and 32 are sound. 111, 112 and 107 fail with that code, and so do the qualities of
    362 to 364. The rest are as named."""

    BAD_GATEWAY, HANGS, HUGE, CORRUPT = "502", "1", "2", "3"
    SPARSE, DATED, PARQUET = "4", "5", "6"

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        self.server.asked.append(self.path)
        number = self.path.split("?")[0].rsplit("/", 1)[1]
        if number == self.HANGS:
            self.server.released.wait(30)
            number = "111"
        dated = ARFF.replace("note string", "note date")
        arff = {"32": LONGER, self.DATED: dated}.get(number, ARFF)
        if "location" in self.path:  # the store of Parquet files speaks Amazon's S3
            self.reply(200, "<LocationConstraint>us-east-1</LocationConstraint>")
        elif self.path.endswith(".pq"):
            self.reply(200, self.server.parquet)
        elif "/qualities/" in self.path and number in ("362", "363", "364"):
            self.reply(412, xml("error", tags(code=number, message="Dataset not processed yet")))
        elif number in ERRORS:
            self.reply(412, xml("error", tags(code=number, message=ERRORS[number])))
        elif number == self.BAD_GATEWAY:
            self.reply(502, "Bad Gateway")
        elif "/download/" in self.path:
            self.reply(200, arff[:-5] if number == self.CORRUPT else arff)
        elif "/qualities/" in self.path:
            size = {"Instances": 5e7 if number == self.HUGE else 4, "Features": 5}
            body = [tags(quality=tags(name=f"NumberOf{k}", value=v)) for k, v in size.items()]
            self.reply(200, xml("data_qualities", "".join(body)))
        else:
            description = tags(
                id=number,
                name="loans",
                version=1,
                description="Made up.",
                format="Sparse_ARFF" if number == self.SPARSE else "ARFF",
                url=f"http://127.0.0.1:{self.server.server_port}/data/v1/download/{number}",
                default_target_attribute="class",
                row_id_attribute="row",
                ignore_attribute="note",
                status="active",
                md5_checksum=hashlib.md5(arff.encode()).hexdigest(),
            )
            if number == self.PARQUET:
                address = f"http://127.0.0.1:{self.server.server_port}/datasets/6/dataset_6.pq"
                description += tags(parquet_url=address)
            self.reply(200, xml("data_set_description", description))

    def reply(self, status, text):
        body = text if isinstance(text, bytes) else text.encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.md5(body).hexdigest())
        self.end_headers()
        if self.server.dropped_path and self.server.dropped_path in self.path.split("?")[0]:
            body = body[: len(body) // 2]
        self.wfile.write(body * (self.command == "GET"))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    for variable in ["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"]:  # importing openml writes there
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    openml = pytest.importorskip("openml")
    with ThreadingHTTPServer(("127.0.0.1", 0), Replies) as server:
        server.asked, server.released, server.dropped_path = [], Event(), ""
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/api/v1/xml"
        monkeypatch.setattr(openml.config, "server", address)
        monkeypatch.setattr(openml.config, "connection_n_retries", 1)
        monkeypatch.setattr(openml.config, "_root_cache_directory", tmp_path)
        yield server
        server.released.set()
        server.shutdown()


def test_a_table_arrives_as_openml_describes_it(server):
    X, y, report = read_table("openml:31")
    assert X["months"].tolist()[:2] == [6, 48]
    assert X["grade"].tolist()[:3] == ["1", "2", "1"]
    assert y.tolist() == ["good", "bad", "good", "bad"]
    assert report.table()["kind"].tolist() == ["identifier", "ignore", "number", "category"]
    assert report.table()["gaps"].tolist() == [0, 0, 1, 1]


def test_a_second_load_comes_from_the_cache(server):
    lt.load("openml:31")
    server.asked.clear()
    X, y = lt.load("openml:31", target="months", kinds={"row": "number"})
    assert (list(X), y.tolist(), server.asked) == (["row", "grade", "class"], [6, 48, 24], [])


def test_a_lesson_can_be_about_an_openml_table(server, tmp_path):
    lesson = lt.lesson("openml:32", out=tmp_path / "loans.html")
    assert (lesson.report.target, lesson.report.rows) == ("class", 64)
    assert "The winner asks about <code>months</code>" in lesson.path.read_text()


@pytest.mark.parametrize(
    ("number", "error", "message"),
    [
        ("111", ValueError, "no table number 111"),
        ("112", ValueError, "is private"),
        ("107", ConnectionError, "Database connection error"),
        (Replies.BAD_GATEWAY, ConnectionError, "could not deliver"),
        (Replies.SPARSE, ValueError, "is a sparse table"),
        (Replies.DATED, ValueError, "column of dates.*load that by its path"),
        (Replies.CORRUPT, ConnectionError, "Checksum"),
    ],
)
def test_a_failure_gets_a_plain_message(number, error, message, server):
    with pytest.raises(error, match=message):
        lt.load(f"openml:{number}")


@pytest.mark.parametrize("code", [362, 363, 364])
def test_a_table_that_openml_has_not_measured_loads(code, server):
    assert read_table(f"openml:{code}").y.tolist() == ["good", "bad", "good", "bad"]


def test_a_truncated_parquet_file_is_not_kept(server):
    table = pd.DataFrame({"months": [6, 48, 24], "class": pd.Categorical(["1", "-1", "1"])})
    table.to_parquet(file := io.BytesIO())
    server.parquet = file.getvalue()[:-20]
    with pytest.raises(ConnectionError, match="damaged"):
        read_table(f"openml:{Replies.PARQUET}")
    server.parquet = file.getvalue()
    X, y, _ = read_table(f"openml:{Replies.PARQUET}")
    assert (X["months"].tolist(), y.tolist()) == ([6, 48, 24], ["1", "-1", "1"])


@pytest.mark.parametrize(
    ("number", "path"),
    [(Replies.PARQUET, ".pq"), ("31", "/download/"), ("31", "/qualities/"), ("31", "/data/31")],
)
def test_a_dropped_connection_raises_connection_error_and_a_retry_works(server, number, path):
    pd.DataFrame({"months": [6, 48], "class": ["good", "bad"]}).to_parquet(file := io.BytesIO())
    server.parquet, server.dropped_path = file.getvalue(), path
    with pytest.raises(ConnectionError, match="Check your connection"):
        read_table(f"openml:{number}")
    server.dropped_path = ""
    assert read_table(f"openml:{number}").y.tolist()[:2] == ["good", "bad"]


def test_a_huge_table_is_refused_before_it_is_downloaded(server):
    with pytest.raises(ValueError, match="50,000,000 rows"):
        lt.load(f"openml:{Replies.HUGE}")
    assert not any("download" in path for path in server.asked)


def test_a_service_that_hangs_times_out(server):
    with pytest.raises(TimeoutError, match="timeout="):
        lt.load(f"openml:{Replies.HANGS}", timeout=0.2)


def test_a_service_that_is_down_gets_a_plain_message(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(ConnectionError, match="Check your connection"):
        lt.load("openml:31")


def test_a_missing_package_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "openml", None)
    with pytest.raises(ImportError, match="pip install openml"):
        lt.load("openml:31")
