"""A course's title, logo, colours and page, as the top of its `_config.yml` sets them."""

import re
from base64 import b64encode
from colorsys import hls_to_rgb, rgb_to_hls
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path

import yaml
from PIL import Image, ImageColor

Colour = tuple[int, ...]  # red, green and blue, from 0 to 255
COLOURS = {"accent": "#17634a", "highlight": "#a35f00"}
LEAST_CONTRAST = 4.5  # what WCAG asks of ordinary text
LOGO_PIXELS = (800, 300)  # a larger picture is scaled down, since every page and paper carries it
_PANELS = {"light": (246, 247, 245), "dark": (28, 34, 32)}  # behind code and folds


def book_root(folder: Path) -> Path | None:
    """The copy of the book that this folder is in, if it is in one."""
    for root in (folder, *folder.parents):
        if (root / "_config.yml").is_file() and (root / "lessontools").is_dir():
            return root
    return None


def contrast(one: Colour, other: Colour) -> float:
    """WCAG's ratio, from 1 to 21.

    >>> round(contrast((0, 0, 0), (255, 255, 255)))
    21
    """

    def luminance(colour: Colour) -> float:
        shares = [part / 255 for part in colour]
        r, g, b = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def _shade(colour: Colour, lightness: float, most_saturation: float = 1) -> Colour:
    hue, _, saturation = rgb_to_hls(*(part / 255 for part in colour))
    shares = hls_to_rgb(hue, lightness, min(saturation, most_saturation))
    return tuple(round(255 * share) for share in shares)


def _readable(colour: Colour, on_light: bool, grounds: list[Colour]) -> Colour:
    """The colour, made darker or lighter until text in it can be read on every background."""
    lightness = (max(colour) + min(colour)) / 510
    if on_light:
        shades = (_shade(colour, lightness * (1 - step / 100)) for step in range(101))
    else:
        shades = (_shade(colour, step / 100, 0.8) for step in range(66, 101))
    return next(s for s in shades if all(contrast(s, each) >= LEAST_CONTRAST for each in grounds))


@dataclass(frozen=True)
class Brand:
    title: str
    logo: Path | None
    accent: Colour
    highlight: Colour
    course_page: str  # a web address, a file of the book, or nothing

    @property
    def course_address(self) -> str:
        return self.course_page if re.fullmatch(r"https?://\S+", self.course_page) else ""

    def palette(self, theme: str) -> dict[str, Colour]:
        """The style sheets' variables, for the "light" or the "dark" theme."""
        light = theme == "light"
        tint = _shade(self.accent, 0.95, 0.4) if light else _shade(self.accent, 0.13, 0.25)
        warm_tint = _shade(self.highlight, 0.95 if light else 0.11, 0.85)
        grounds = [tint, warm_tint, _PANELS[theme]]
        accent, warm = (_readable(each, light, grounds) for each in (self.accent, self.highlight))
        return {"accent": accent, "tint": tint, "warm": warm, "warm-tint": warm_tint}

    def css(self, theme: str = "light") -> str:
        return "".join(f"--{name}:#{bytes(c).hex()};" for name, c in self.palette(theme).items())

    @cached_property
    def picture(self) -> tuple[str, bytes] | None:
        """The logo's format, "svg" or "png", and its bytes."""
        if self.logo is None:
            return None
        if self.logo.suffix.lower() == ".svg":
            return "svg", self.logo.read_bytes()
        try:
            with Image.open(self.logo) as opened:
                image = opened.convert("RGBA")
        except OSError as error:
            raise ValueError(f"Save the logo, {self.logo}, as SVG, PNG or JPEG.") from error
        image.thumbnail(LOGO_PIXELS)
        image.save(file := BytesIO(), "PNG")
        return "png", file.getvalue()

    @property
    def logo_uri(self) -> str:
        """The logo as an address that holds it, for a page that has to stand alone."""
        if self.picture is None:
            return ""
        kind, content = self.picture
        return f"data:image/{kind.replace('svg', 'svg+xml')};base64,{b64encode(content).decode()}"


def _colour(name: str, value: object) -> Colour:
    try:
        return ImageColor.getrgb(str(value).strip())[:3]
    except ValueError as error:
        example = f'{name}: "{COLOURS[name]}"'
        raise ValueError(f"In _config.yml, write the colour in quotes, as in {example}") from error


def read_brand(root: Path) -> Brand:
    try:
        config = yaml.safe_load((root / "_config.yml").read_text("utf-8"))
    except yaml.YAMLError as error:
        raise ValueError(f"In _config.yml, put text with : or # in quotes.\n{error}") from error
    if "colors" in config:
        raise ValueError("_config.yml has `colors`. Spell it `colours`.")
    colours = config.get("colours") or {}
    if not isinstance(colours, dict) or colours.keys() - COLOURS.keys():
        raise ValueError("In _config.yml, `colours` takes two lines: `accent` and `highlight`.")
    title, logo, page = (str(config.get(key) or "") for key in ("title", "logo", "course_page"))
    brand = Brand(
        title=" ".join(title.split()),
        logo=root / logo if logo else None,
        course_page=page,
        **{name: _colour(name, value) for name, value in (COLOURS | colours).items()},
    )
    if brand.logo and not brand.logo.is_file():
        raise ValueError(f"_config.yml names the logo {logo}, but there is no {brand.logo}.")
    is_in_book = re.fullmatch(r"book/.+\.(md|ipynb)", page) and (root / page).is_file()
    if page and not (brand.course_address or is_in_book):
        raise ValueError(
            f"In _config.yml, course_page is {page!r}. Give an address that starts with https://, "
            "or a file that exists, such as book/course.md."
        )
    return brand


def brand_here() -> Brand | None:
    """That of the book in which the command is run, or else from which the package is."""
    root = book_root(Path.cwd()) or book_root(Path(__file__).parent)
    return read_brand(root) if root else None
