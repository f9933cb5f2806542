"""Write the small images of data-io's tests, and the pixels that Pillow gives for each.

Usage: python make_image_fixtures.py data-io/src/test/resources/images
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

# Heights and widths that shrink, enlarge, keep one axis, and make Pillow start with either axis.
SIZES = ((5, 7), (20, 23), (11, 6), (3, 12))
FILTERS = ("NEAREST", "BILINEAR", "BICUBIC", "LANCZOS")


def write_images(folder: Path, noise: Image.Image) -> None:
    noise.save(folder / "rgb.png")
    noise.save(folder / "misnamed.JPEG", format="PNG")
    noise.save(folder / "progressive.jpg", progressive=True)
    noise.save(folder / "untransformed.jpg", keep_rgb=True)
    noise.save(folder / "broken-profile.jpg", icc_profile=b"junk" * 40)
    for name in ("L.jpg", "CMYK.jpg", "CMYK.tif", "1.png", "LA.png", "P.gif", "RGB.bmp"):
        noise.convert(Path(name).stem).save(folder / f"mode-{name.lower()}")
    Image.merge("RGBA", (*noise.split(), noise.convert("L"))).save(folder / "alpha.png")
    Image.fromarray(np.asarray(noise.convert("L")).astype(np.uint16) * 257).save(folder / "grey16.png")
    for orientation in range(2, 9):
        exif = Image.Exif()
        exif[0x0112] = orientation
        extension = "jpg" if orientation == 6 else "png"
        noise.crop((0, 0, 3, 2)).save(folder / f"turned-{orientation}.{extension}", exif=exif)


def pixels(path: Path) -> NDArray[np.uint8]:
    image = ImageOps.exif_transpose(Image.open(path))
    if image.mode == "I;16":  # Pillow would clip these instead of scaling them.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return np.asarray(image.convert("RGB"))


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    noise = Image.fromarray(np.random.RandomState(1).randint(0, 256, (11, 13, 3), dtype=np.uint8))
    write_images(folder, noise)
    decoded = {path.name: pixels(path) for path in sorted(folder.iterdir()) if path.suffix != ".npz"}
    resized = {
        f"{name} {height} {width}": np.asarray(noise.resize((width, height), Image.Resampling[name]))
        for name in FILTERS
        for height, width in SIZES
    }
    np.savez_compressed(folder / "decoded.npz", allow_pickle=False, **decoded)
    np.savez_compressed(folder / "resized.npz", allow_pickle=False, **resized)
    np.savez_compressed(folder / "grey.npz", grey=np.asarray(noise.convert("L")))


if __name__ == "__main__":
    main()
