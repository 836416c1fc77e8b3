"""Finds the objects in a photograph with torchvision's Mask R-CNN, and shows them as figures.

python pytorch_figures.py photo.jpg
"""

import sys

import torch
from torchvision.io import ImageReadMode, read_image, write_png
from torchvision.models import detection

import voxscope

device = "cuda" if torch.cuda.is_available() else "cpu"
weights = detection.MaskRCNN_ResNet50_FPN_Weights.DEFAULT
model = detection.maskrcnn_resnet50_fpn(weights=weights, box_score_thresh=0.7).to(device).eval()
photo = read_image(sys.argv[1], ImageReadMode.RGB).to(device)
with torch.no_grad():
    (found,) = model([photo / 255])

# Detection i gets the value i + 1. The surest comes first, and wins where masks overlap.
labels = torch.zeros(photo.shape[1:], dtype=torch.int32, device=device)
for index, mask in reversed(list(enumerate(found["masks"][:, 0] > 0.5))):
    labels[mask] = index + 1

# The tensors stay on their device.
engine = voxscope.Engine(view="figures")
rows = engine.push(photo.permute(1, 2, 0), labels=labels)
for value, area in zip(rows["mask_value"], rows["area"], strict=True):
    print(f"{weights.meta['categories'][found['labels'][value - 1]]}: {area} pixels")
write_png(torch.from_numpy(engine.render())[..., :3].permute(2, 0, 1), "figures.png")
engine.export("figures.glb")
