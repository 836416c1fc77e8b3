"""Writes real pictures as a model's inputs, and LiteRT's outputs for them, as raw floats.

    litert_answers.py FOLDER CLIP MODEL...

Each model gets NAME.in and NAME.0, NAME.1, ..., with one picture after another.
CLIP adds pictures if it exists.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter
from skimage import data


def square(picture, x, y, side, degrees=0):
    """The square around a point, with black beyond the picture."""
    turn = cv2.getRotationMatrix2D((x, y), degrees, 1)
    turn[:, 2] += side / 2 - x, side / 2 - y
    return cv2.warpAffine(picture, turn, (side, side))


def pictures(name, clip):
    person = data.astronaut()
    shown = [
        square(person, 225, 115, 170) if name.startswith("face") else square(person, 210, 440, 1000),
        square(person, 220, 300, 700, 12) // 3,
        data.coffee(),
    ]
    if clip.exists():
        video = cv2.VideoCapture(str(clip))
        frame = [video.read()[1] for _ in range(31)][-1][..., ::-1].copy()
        around = {"pose": (320, 380, 860), "face": (314, 90, 140), "hand": (215, 190, 150)}
        shown.append(square(frame, *around[name[:4]]))
    return shown


def main():
    folder, clip, *models = map(Path, sys.argv[1:])
    for model in models:
        interpreter = Interpreter(str(model))
        interpreter.allocate_tensors()
        (entry,) = interpreter.get_input_details()
        inputs, outputs = [], []
        for picture in pictures(model.name, clip):
            values = cv2.resize(picture, entry["shape"][2:0:-1], interpolation=cv2.INTER_AREA) / np.float32(
                255
            )
            inputs.append(values * 2 - 1 if "detection" in model.name else values)
            interpreter.set_tensor(entry["index"], inputs[-1][None])
            interpreter.invoke()
            outputs.append([interpreter.get_tensor(o["index"]) for o in interpreter.get_output_details()])
        np.array(inputs).tofile(folder / f"{model.name}.in")
        for position, values in enumerate(zip(*outputs, strict=True)):
            np.array(values).tofile(folder / f"{model.name}.{position}")


main()
