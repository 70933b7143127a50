import io
import os
import struct
import unicodedata
import zipfile

import pytest
from class_lists import CANVAS, GRADES, PLAIN, WORKSHEET

from lessontools.instructor.lms import downloads
from lessontools.instructor.lms.downloads import iter_submitted_files
from lessontools.instructor.lms.file_ownership import OriginResolver
from lessontools.instructor.lms.roster import read_roster

NOTEBOOK = b'{"cells": [], "nbformat": 4}'


def build_zip(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(params=["directory", "zip"])
def read_files(request, tmp_path):
    def write_and_read(contents):
        source = tmp_path / f"submissions.{request.param}"
        if request.param == "zip":
            source.write_bytes(build_zip(contents))
        for name, content in contents.items() if request.param == "directory" else []:
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_bytes(content)
        return {file.path: file for file in iter_submitted_files(source)}

    return write_and_read


@pytest.fixture
def resolve_origins(tmp_path):
    def resolve_paths(paths, roster=PLAIN):
        (tmp_path / "class.csv").write_text(roster, "utf-8")
        resolver = OriginResolver(read_roster(tmp_path / "class.csv"), paths)
        return {path: resolver.resolve_origin(path, path) for path in paths}

    return resolve_paths


def get_owner_ids(origins):
    return {path: origin.owner and origin.owner.id for path, origin in origins.items()}


def test_ids_in_names(resolve_origins):
    expected = {
        "S1002.ipynb": "s1002",
        "monday/s1003/lab 7 (1).ipynb": "s1003",
        "trees_s1004-final.ipynb": "s1004",
        "421.ipynb": "00421",
        "trees 00421.ipynb": "00421",
        "room 421.ipynb": None,
        "s10021.ipynb": None,
        "s1002/from s1003.ipynb": None,
        "Ada O'Neil.ipynb": None,
        "hw_00421_2_late.ipynb": "00421",
    }
    assert get_owner_ids(resolve_origins(list(expected))) == expected


def test_the_longer_of_two_overlapping_ids_wins(resolve_origins):
    origins = resolve_origins(
        ["hw_ada.byron.ipynb", "ada.ipynb"], "student\nada\nada.byron\nbyron\n"
    )
    assert get_owner_ids(origins) == {"hw_ada.byron.ipynb": "ada.byron", "ada.ipynb": "ada"}


@pytest.mark.parametrize("separator", ["/", "_/", "_"])
def test_moodle_goes_by_name_and_rejects_duplicate_names(resolve_origins, separator):
    expected = {
        unicodedata.normalize("NFD", "Zoë Müller_71_assignsubmission_file*s1002.ipynb"): "00421",
        "Ada ONeil_421_assignsubmission_file*hw.ipynb": "s1002",
        "Li Wei_73_assignsubmission_file*hw.ipynb": None,
        "Li Wei_74_assignsubmission_file*s1004.ipynb": "s1004@example.edu",
        "Not Listed_75_assignsubmission_file*hw.ipynb": None,
    }
    expected = {name.replace("*", separator): id for name, id in expected.items()}
    origins = resolve_origins(list(expected), GRADES)
    assert get_owner_ids(origins) == expected
    assert {origin.platform_id for origin in origins.values()} == {"71", "421", "73", "74", "75"}


def test_moodles_worksheet_resolves_duplicate_and_anonymous_names(resolve_origins):
    names = ["Li Wei_74_assignsubmission_file/a.ipynb", "Participant_73_assignsubmission_file_a"]
    origins = get_owner_ids(resolve_origins(names, WORKSHEET))
    assert [origins[name] for name in names] == ["s1004@example.edu", "s1003@example.edu"]


def test_a_groups_number_is_not_a_participants(resolve_origins):
    assert set(
        get_owner_ids(
            resolve_origins(["Team A_71_assignsubmission_file/a.ipynb"], WORKSHEET)
        ).values()
    ) == {None}


def test_two_uploaders_with_one_name_have_no_owner(resolve_origins):
    names = [f"Ada ONeil_{number}_assignsubmission_file/hw.ipynb" for number in (1, 2)]
    assert set(get_owner_ids(resolve_origins(names)).values()) == {None}


def test_canvas_goes_by_its_own_number(resolve_origins):
    expected = {
        "müllerzoë_LATE_5001_77_hw_1_2_s1002.ipynb": ("00421", True, "5001"),
        "weili_5004_78_hw-1.ipynb": ("lwei2", False, "5004"),
        "weili_late_5003_text.html": ("s1003", True, "5003"),
        "oneilada_6000_79_s1002.ipynb": (None, False, "6000"),
        "LATE_anon_Xy12z_80_hw.ipynb": (None, True, "anon_Xy12z"),
    }
    origins = resolve_origins(list(expected), CANVAS)
    ids = get_owner_ids(origins)
    assert {name: (ids[name], s.is_late, s.platform_id) for name, s in origins.items()} == expected


def test_canvas_with_a_plain_list(resolve_origins):
    expected = {"oneilada_421_1_hw.ipynb": "s1002", "weili_5003_2_hw.ipynb": None}
    assert get_owner_ids(resolve_origins(list(expected))) == expected


def test_renamed_and_zipped_notebooks_are_read_and_system_files_are_not(read_files):
    nested = build_zip({"x/hw.ipynb": NOTEBOOK, "__MACOSX/x/._hw.ipynb": b"\0", "x/a.csv": b"1"})
    files = read_files(
        {
            "a.ipynb.txt": NOTEBOOK,
            "b.json": NOTEBOOK,
            "c": NOTEBOOK,
            "s1002.zip": nested,
            "__MACOSX/._a.ipynb": b"\0",
            "d/.ipynb_checkpoints/hw-checkpoint.ipynb": NOTEBOOK,
            ".DS_Store": b"\0",
            ".gitkeep": b"",
        }
    )
    assert list(files) == ["a.ipynb.txt", "b.json", "c", "s1002.zip/x/hw.ipynb"]
    assert {(file.content, file.error) for file in files.values()} == {(NOTEBOOK, "")}
    assert files["s1002.zip/x/hw.ipynb"].upload_path == "s1002.zip"


def test_other_files_are_attachments_unless_they_are_damaged(read_files):
    files = read_files({"a.ipynb.pdf": b"%PDF", "b.zip": build_zip({"a.py": b""}), "c.zip": b"PK"})
    assert [file.is_attachment for file in files.values()] == [True, True, False]
    assert all(file.error and file.content is None for file in files.values())


def test_oversized_upload_is_reported_and_the_others_are_read(read_files, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_FILE_MEGABYTES", 1)
    nested = build_zip({f"{number}.ipynb": b" " * 400_000 for number in range(3)})
    files = read_files({"a.ipynb": b" " * 1_000_001, "b.zip": nested, "c.ipynb": b" " * 1_000_000})
    assert ["limit of 1 MB" in file.error for file in files.values()] == [True, True, False]
    assert [file.content is None for file in files.values()] == [True, True, False]


def test_zip_with_a_wrong_size_or_an_unsupported_method(tmp_path):
    content = bytearray(build_zip({"a.ipynb": b" " * 100_000, "b.ipynb": NOTEBOOK}))
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, 10)
    (tmp_path / "wrong_size.zip").write_bytes(content)
    damaged, valid = iter_submitted_files(tmp_path / "wrong_size.zip")
    assert (damaged.content, "damaged" in damaged.error, valid.content) == (None, True, NOTEBOOK)
    (tmp_path / "bzip2.zip").write_bytes(build_zip({"a.ipynb": NOTEBOOK}, zipfile.ZIP_BZIP2))
    assert "unsupported method" in next(iter_submitted_files(tmp_path / "bzip2.zip")).error


def test_undeclared_utf8_member_name(tmp_path):
    content = build_zip({"Zo??.ipynb": NOTEBOOK})
    (tmp_path / "a.zip").write_bytes(content.replace(b"Zo??", "Zoë".encode()))
    assert next(iter_submitted_files(tmp_path / "a.zip")).path == "Zoë.ipynb"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes")
def test_named_pipe_and_broken_link_are_unreadable(tmp_path):
    os.mkfifo(tmp_path / "a.ipynb")
    (tmp_path / "b.ipynb").symlink_to(tmp_path / "deleted")
    files = iter_submitted_files(tmp_path)
    assert ["could not be read" in file.error for file in files] == [True, True]


def test_missing_or_damaged_download_is_refused(tmp_path):
    with pytest.raises(FileNotFoundError, match="does not exist"):
        list(iter_submitted_files(tmp_path / "none"))
    (tmp_path / "truncated.zip").write_bytes(build_zip({"a.ipynb": NOTEBOOK})[:40])
    with pytest.raises(ValueError, match="Download it again"):
        list(iter_submitted_files(tmp_path / "truncated.zip"))
