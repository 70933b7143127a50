"""Any colour can be read, and a slip in `_config.yml` is named."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from lessontools.course.branding import Brand, contrast, read_brand

COLOURS = st.tuples(*[st.integers(0, 255)] * 3)
PAPER_AND_PANEL = {
    "light": [(255, 255, 255), (246, 247, 245)],
    "dark": [(19, 24, 22), (28, 34, 32)],
}
INK = {"light": (31, 39, 35), "dark": (223, 230, 226)}


def brand(folder, text):
    (folder / "_config.yml").write_text(text, "utf-8")
    return read_brand(folder)


def test_contrast_is_wcags():
    assert contrast((119, 119, 119), (255, 255, 255)) == pytest.approx(4.478, abs=0.001)
    assert contrast((255, 255, 255), (255, 0, 0)) == pytest.approx(3.998, abs=0.001)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(COLOURS, COLOURS, st.sampled_from(["light", "dark"]))
def test_text_in_any_colour_can_be_read(accent, highlight, theme):
    palette = Brand("", None, accent, highlight, "").palette(theme)
    for ground in [*PAPER_AND_PANEL[theme], palette["tint"], palette["warm-tint"]]:
        for text in (palette["accent"], palette["warm"], INK[theme]):
            assert contrast(text, ground) >= 4.5


@pytest.mark.parametrize("colour", ['"#800000"', "Maroon", "rgb(128, 0, 0)"])
def test_a_colour_that_can_be_read_is_kept(tmp_path, colour):
    assert "--accent:#800000;" in brand(tmp_path, f"colours:\n  accent: {colour}").css()


def test_a_large_logo_is_scaled_down(tmp_path):
    Image.new("CMYK", (3000, 1500)).save(tmp_path / "Our Crest.JPG")
    kind, content = brand(tmp_path, "logo: Our Crest.JPG").picture
    (tmp_path / "small").write_bytes(content)
    assert (kind, Image.open(tmp_path / "small").size) == ("png", (600, 300))


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("colours:\n  accent: #800000", "in quotes"),
        ('colours:\n  accent: "red;}</style>"', "in quotes"),
        ("colours:\n  main: red", "`accent` and `highlight`"),
        ("colours: red", "`accent` and `highlight`"),
        ("colors:\n  accent: red", "Spell it `colours`"),
        ("title: Trees: a course", "in quotes"),
        ("logo: gone.png", "there is no"),
        ("logo: _config.yml", "SVG, PNG or JPEG"),
        ("course_page: javascript:alert(1)", "starts with https://"),
        ("course_page: book/gone.md", "a file that exists"),
    ],
)
def test_a_slip_is_named(tmp_path, text, complaint):
    with pytest.raises(ValueError, match=complaint):
        assert brand(tmp_path, text).picture
