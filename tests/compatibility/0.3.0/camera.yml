%YAML:1.0
---
image_width: 320
image_height: 240
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 3.0047822801988423e+02, 0., 1.5939457533503744e+02, 0.,
       3.0053008299219806e+02, 1.2051501100578518e+02, 0., 0., 1. ]
distortion_coefficients: !!opencv-matrix
   rows: 1
   cols: 5
   dt: d
   data: [ -1.6407106191661042e-01, 1.7301956460035089e-01,
       -2.6653706490032281e-04, -7.4257843598296976e-05,
       -5.8966765918804720e-01 ]
avg_reprojection_error: 9.2790944916761195e-02
