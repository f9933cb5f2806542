"""Train the CNN behind `octet demo` on Fashion-MNIST, and write it with its samples and credits."""

import argparse
import gzip
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

RESOURCES = Path(__file__).resolve().parents[2] / "cli/src/main/resources/dev/octet/internal/cli/demo"
CALIBRATION_SAMPLES = 100
EVALUATION_SAMPLES = 500
EPOCHS = 2
BATCH = 64
CREDITS = f"""\
model.onnx was trained on Fashion-MNIST by conformance/reference/train_demo.py. calibration.npz holds the first
{CALIBRATION_SAMPLES} training images and evaluation.npz the first {EVALUATION_SAMPLES} test images, with their labels.

Fashion-MNIST: https://github.com/zalandoresearch/fashion-mnist
Copyright 2017 Zalando SE, under the MIT licence:

Permission is hereby granted, free of charge, to any person obtaining a copy of this software and associated
documentation files (the "Software"), to deal in the Software without restriction, including without limitation the
rights to use, copy, modify, merge, publish, distribute, sublicense, and/or sell copies of the Software, and to permit
persons to whom the Software is furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all copies or substantial portions of the
Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE
WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR
COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR
OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.
"""


def convolution(inputs: int, outputs: int, size: int, groups: int = 1) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, size, padding=size // 2, groups=groups, bias=False), nn.BatchNorm2d(outputs)]


class Network(nn.Module):
    """Dense and depthwise convolutions, batch normalization, a residual sum, pools and a Gemm."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            *convolution(1, 16, 3), nn.ReLU(), nn.MaxPool2d(2), *convolution(16, 32, 3), nn.ReLU(), nn.MaxPool2d(2)
        )
        self.block = nn.Sequential(*convolution(32, 32, 3, groups=32), nn.ReLU(), *convolution(32, 32, 1))
        self.head = nn.Sequential(nn.ReLU(), *convolution(32, 64, 3), nn.ReLU(), nn.Flatten(), nn.Linear(64 * 49, 10))

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        features = self.stem(images)
        return self.head(features + self.block(features))


def read_split(dataset: Path, split: str) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    images = gzip.decompress((dataset / f"{split}-images-idx3-ubyte.gz").read_bytes())
    labels = gzip.decompress((dataset / f"{split}-labels-idx1-ubyte.gz").read_bytes())
    return np.frombuffer(images, np.uint8, offset=16).reshape(-1, 1, 28, 28), np.frombuffer(labels, np.uint8, offset=8)


def scaled(pixels: NDArray[np.uint8]) -> torch.Tensor:
    return torch.tensor(pixels, dtype=torch.float32) / 255


def train(pixels: NDArray[np.uint8], labels: NDArray[np.uint8]) -> Network:
    torch.manual_seed(0)
    network = Network()
    images, classes = scaled(pixels), torch.tensor(labels, dtype=torch.int64)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(images)).split(BATCH)]
    optimizer = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=len(batches))
    for batch in batches:
        optimizer.zero_grad()
        nn.functional.cross_entropy(network(images[batch]), classes[batch]).backward()
        optimizer.step()
        schedule.step()
    network.eval()
    return network


def export(network: Network, path: Path) -> None:
    # Without constant folding the BatchNormalization nodes stay, so the demo shows Octet folding them.
    torch.onnx.export(
        network,
        (torch.zeros(1, 1, 28, 28),),
        str(path),
        input_names=["images"],
        output_names=["logits"],
        dynamic_axes={"images": {0: "N"}, "logits": {0: "N"}},
        opset_version=17,
        do_constant_folding=False,
        dynamo=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", type=Path, default="/usr/share/datasets/fashion-mnist", help="the IDX files")
    parser.add_argument("--output", type=Path, default=RESOURCES)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    training, test = read_split(arguments.dataset, "train"), read_split(arguments.dataset, "t10k")
    network = train(*training)
    with torch.no_grad():
        predicted = torch.cat([network(batch).argmax(1) for batch in scaled(test[0]).split(500)])
    print(f"test accuracy: {np.mean(predicted.numpy() == test[1]):.2%}")

    arguments.output.mkdir(parents=True, exist_ok=True)
    export(network, arguments.output / "model.onnx")
    samples = (("calibration", training, CALIBRATION_SAMPLES), ("evaluation", test, EVALUATION_SAMPLES))
    for name, (images, labels), count in samples:
        path = arguments.output / f"{name}.npz"
        np.savez_compressed(path, images=images[:count], labels=labels[:count].astype(np.int64))
    (arguments.output / "CREDITS.txt").write_text(CREDITS, encoding="utf-8")


if __name__ == "__main__":
    main()
