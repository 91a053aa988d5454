"""Drawing roads and trucks, plain but true enough in shape for the detector to find them."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

TRUCK_SIZE = (1500, 560)
PANEL = (90, 70, 990, 330)
TYRE, CHASSIS, GLASS = "#17181a", "#2a2c30", "#22303c"


def draw_road(width: int, height: int, seed: int = 0) -> Image.Image:
    """Sky, a tree line and asphalt from 62% of the height down."""
    random = np.random.default_rng(seed)
    fade = np.linspace(0, 1.6, height).clip(0, 1)[:, None, None]
    sky = (1 - fade) * np.array([96, 150, 215]) + fade * np.array([222, 232, 240])
    image = Image.fromarray(np.repeat(sky, width, axis=1).astype(np.uint8))
    draw = ImageDraw.Draw(image)
    for x, rise, radius, shade in random.random((900, 4)).tolist():
        centre = x * width, height * (0.6 - 0.14 * rise)
        colour = int(25 + 50 * shade), int(55 + 60 * shade), int(25 + 30 * shade)
        draw.circle(centre, height * (0.008 + 0.03 * radius), fill=colour)
    draw.rectangle((0, 0.58 * height, width, 0.62 * height), fill="#71803f")
    draw.rectangle((0, 0.62 * height, width, height), fill="#66676b")
    for x in range(0, width, width // 6):
        draw.rectangle((x, 0.92 * height, x + width // 12, 0.93 * height), fill="#e4e2d8")
    grain = random.normal(0, 4, (height, width, 1))
    blurred = np.asarray(image.filter(ImageFilter.GaussianBlur(1.2)))
    return Image.fromarray((blurred + grain).clip(0, 255).astype(np.uint8))


def draw_truck(
    livery: Image.Image | None, cab: str = "#b3261e", body: str = "#f1f1ee"
) -> Image.Image:
    """A tractor and box trailer facing right, on a clear background."""
    image = Image.new("RGBA", TRUCK_SIZE)
    draw = ImageDraw.Draw(image)
    draw.ellipse((0, 515, 1500, 558), fill=(0, 0, 0, 150))
    draw.rectangle((60, 395, 1440, 450), fill=CHASSIS)
    draw.rectangle((10, 10, 1070, 395), fill=body, outline="#8d9094", width=7)
    for x in range(70, 1070, 67):
        draw.line((x, 18, x, 388), fill="#d9dadb", width=2)
    for x in range(25, 1040, 80):
        draw.rectangle((x, 378, x + 40, 386), fill="#c62828")
    draw.rectangle((680, 450, 694, 505), fill=CHASSIS)
    draw.rectangle((1082, 30, 1098, 420), fill="#b9bcc0")
    outline = [
        (1105, 455),
        (1105, 60),
        (1200, 70),
        (1290, 150),
        (1335, 265),
        (1465, 295),
        (1480, 455),
    ]
    draw.polygon(outline, fill=cab, outline="#1d1d1f", width=3)
    draw.rounded_rectangle((1185, 160, 1300, 410), 10, outline="#1d1d1f", width=3)
    draw.polygon([(1198, 175), (1278, 175), (1308, 265), (1198, 265)], fill=GLASS)
    draw.rectangle((1312, 190, 1326, 255), fill=TYRE)
    draw.rectangle((1462, 310, 1482, 420), fill="#b9bcc0")
    draw.rectangle((1440, 425, 1495, 480), fill="#cfd2d6")
    draw.rectangle((1440, 370, 1462, 395), fill="#ffd98a")
    draw.rounded_rectangle((1125, 425, 1285, 490), 26, fill="#b9bcc0", outline=CHASSIS, width=3)
    for x in (160, 300, 880, 1020, 1370):
        for radius, colour in (
            (76, "#0c0c0d"),
            (66, TYRE),
            (40, "#c4c7cb"),
            (30, "#83868b"),
            (13, TYRE),
        ):
            draw.circle((x, 472), radius, fill=colour)
    if livery:
        left, top, right, bottom = PANEL
        mark = livery.copy()
        mark.thumbnail((right - left, bottom - top))
        place = (left + right - mark.width) // 2, (top + bottom - mark.height) // 2
        image.alpha_composite(mark.convert("RGBA"), place)
    return image


def place_truck(road: Image.Image, truck: Image.Image, left: int, ground: int, length: int) -> None:
    scaled = truck.resize((length, length * truck.height // truck.width), Image.Resampling.LANCZOS)
    road.paste(scaled, (left, ground - scaled.height), scaled)


def draw_lettering(text: str, colour: str = "#123c8c") -> Image.Image:
    font = ImageFont.load_default(130)
    image = Image.new("RGBA", (2400, 500))
    ImageDraw.Draw(image).text((20, 20), text, colour, font, align="center", stroke_width=3)
    return image.crop(image.getbbox())


def draw_emblem(points: int = 8, colour: str = "#e8710a", centre: str = "#14532d") -> Image.Image:
    """A sun with a leaf in it: a mark with no lettering."""
    image = Image.new("RGBA", (260, 260))
    draw = ImageDraw.Draw(image)
    angles = np.arange(2 * points) * np.pi / points
    radii = np.tile([128, 82], points)
    draw.polygon((130 + radii * [np.cos(angles), np.sin(angles)]).T.ravel().tolist(), fill=colour)
    draw.circle((130, 130), 62, fill="white")
    draw.chord((45, 45, 170, 170), 0, 90, fill=centre)
    draw.chord((90, 90, 215, 215), 180, 270, fill=centre)
    return image
