# Figures from papers. Each is shown only beside one that was measured in the same setting.
# Add your own under `published` in your config, in this form.

- table: table1
  citation: Rasheed et al. 2023, the ViFi-CLIP README
  settings: [hmdb51, ucf101]
  figures: {ViFi-CLIP: [51.3, 76.8]}
- table: table1
  citation: Kim et al. 2024, the TC-CLIP README
  settings: [hmdb51, ucf101]
  figures: {TC-CLIP: [54.2, 82.9]}
- table: table2
  citation: Rasheed et al. 2023, the ViFi-CLIP README
  settings: &few [hmdb51_8shot, hmdb51_16shot, ucf101_8shot, ucf101_16shot, ssv2_8shot, ssv2_16shot]
  figures: {ViFi-CLIP: [64.5, 66.8, 90.0, 92.7, 8.5, 12.4]}
- table: table2
  citation: Kim et al. 2024, the TC-CLIP README
  settings: *few
  figures: {TC-CLIP: [67.3, 68.6, 92.5, 94.6, 9.3, 14.0]}
- table: table12
  citation: the motion paper, section 4.6
  metric: gmacs
  settings: [as_published]
  figures: {I3D flow: [93], X3D flow + MHI: [3.3], R(2+1)D: [162]}
- table: table12
  citation: the motion paper, section 4.6, as 4.9 times the 26.3 M parameters of I3D on flow + MHI
  metric: parameters_m
  settings: [as_published]
  figures: {TC-CLIP: [129]}
- table: table12
  citation: the motion paper, section 4.6, as 5.6 times the 140 GMACs of I3D on flow + MHI
  metric: gmacs
  settings: [as_published]
  figures: {TC-CLIP: [784]}
- table: table12
  citation: the motion paper, section 4.6, where TC-CLIP takes nearly 10 s and X3D about 300 ms
  metric: cpu_ms
  settings: [as_published]
  figures: {TC-CLIP: [10000], I3D flow + MHI: [3400], X3D flow + MHI: [300]}

- table: cdtd/table1
  citation: the CDTD paper, Table 1
  settings: &else [sth_else_5shot, sth_else_10shot]
  figures:
    ORViT: [33.3, 40.2]
    SViT: [34.4, 42.6]
    CDTD CE: [37.6, 44.0]
    ViFi-CLIP: [44.5, 54.0]
    VL Prompting: [44.9, 58.2]
    CDTD NCE: [48.5, 63.9]
- table: cdtd/table2
  citation: the CDTD paper, Table 2
  settings: [ssv2_2shot, ssv2_4shot, ssv2_8shot, ssv2_16shot,
             hmdb51_2shot, hmdb51_4shot, hmdb51_8shot, hmdb51_16shot,
             ucf101_2shot, ucf101_4shot, ucf101_8shot, ucf101_16shot]
  figures:
    XCLIP: [3.9, 4.5, 6.8, 10.0, 53.0, 57.3, 62.8, 64.0, 70.6, 71.5, 73.0, 91.4]
    ActionCLIP: [4.1, 5.8, 8.4, 11.1, 47.5, 57.9, 57.3, 59.1, 70.6, 71.5, 73.0, 91.4]
    VicTR: [4.2, 6.1, 7.9, 10.4, 60.0, 63.2, 66.6, 70.7, 87.7, 92.3, 93.6, 95.8]
    VideoPrompt: [4.4, 5.1, 6.1, 9.7, 39.7, 50.7, 56.0, 62.4, 71.4, 79.9, 85.7, 89.9]
    ViFi-CLIP: [6.2, 7.4, 8.5, 12.4, 57.2, 62.7, 64.5, 66.8, 80.7, 85.1, 90.0, 92.7]
    VL Prompting: [6.7, 7.9, 10.2, 13.5, 63.0, 65.1, 69.6, 72.0, 91.0, 93.7, 95.0, 96.4]
    VideoMAE: [8.2, 10.0, 15.1, 18.2, 63.7, 69.4, 70.9, 75.3, 91.0, 94.1, 94.8, 97.7]
    CDTD NCE: [9.5, 11.6, 14.8, 19.5, 65.8, 70.2, 72.5, 77.9, 90.6, 94.7, 96.2, 98.5]
- table: cdtd/table3
  citation: the CDTD paper, Table 3
  settings: [ucf101_5way_1shot, hmdb51_5way_1shot, ssv2_5way_1shot, ssv2_small_5way_1shot,
             ucf101_5way_5shot, hmdb51_5way_5shot, ssv2_5way_5shot, ssv2_small_5way_5shot]
  figures:
    OTAM: [50.2, 34.4, 24.0, 22.4, 61.7, 41.5, 27.1, 25.8]
    TRX: [47.1, 32.0, 23.2, 22.9, 66.7, 43.9, 27.9, 26.0]
    STRM: [49.2, 33.0, 23.6, 22.8, 67.0, 45.2, 28.7, 26.4]
    DYDIS: [63.4, 35.2, 25.3, 24.8, 77.5, 50.8, 29.3, 27.2]
    STARTUP: [65.4, 35.5, 25.1, 25.0, 79.5, 50.4, 31.3, 28.7]
    SEEN: [64.8, 35.7, 26.1, 25.3, 79.8, 51.1, 34.4, 29.3]
    CDTD CE: [66.0, 37.6, 31.4, 28.5, 79.7, 54.4, 37.0, 32.8]
- table: cdtd/table4
  citation: the CDTD paper, Table 4
  settings: *else
  figures:
    CDTD NCE: [48.5, 63.9]
    No transition: [41.0, 44.3]
    No domain encoder: [42.8, 50.6]
    No temporal modelling: [45.1, 54.4]
    CDTD-FT: [44.8, 58.3]
    CDTD-UG: [46.0, 61.3]
    CDTD-UT: [46.2, 60.8]
- table: cdtd/table5
  citation: the CDTD paper, Table 5
  settings: [latents=4/sth_else_5shot, latents=4/sth_else_10shot,
             latents=8/sth_else_5shot, latents=8/sth_else_10shot,
             latents=12/sth_else_5shot, latents=12/sth_else_10shot,
             latents=16/sth_else_5shot, latents=16/sth_else_10shot,
             lag=1/sth_else_5shot, lag=1/sth_else_10shot,
             lag=2/sth_else_5shot, lag=2/sth_else_10shot,
             lag=3/sth_else_5shot, lag=3/sth_else_10shot,
             experts=10/sth_else_5shot, experts=10/sth_else_10shot,
             experts=20/sth_else_5shot, experts=20/sth_else_10shot,
             experts=35/sth_else_5shot, experts=35/sth_else_10shot,
             experts=50/sth_else_5shot, experts=50/sth_else_10shot]
  figures:
    CDTD NCE: [44.2, 49.0, 46.0, 55.7, 48.5, 63.9, 48.9, 65.1,
               48.5, 63.9, 48.5, 64.0, 48.8, 64.6,
               42.5, 51.1, 46.4, 59.8, 48.5, 63.9, 49.1, 65.0]
- table: cdtd/table6
  citation: the CDTD paper, Table 6
  settings: [ssv2_5way_1shot, ssv2_5way_3shot, ssv2_5way_5shot,
             ssv2_small_5way_1shot, ssv2_small_5way_3shot, ssv2_small_5way_5shot]
  figures:
    OTAM: [42.8, 51.5, 52.3, 36.4, 45.9, 48.0]
    TRX: [42.0, 57.6, 62.6, 36.0, 51.9, 56.7]
    STRM: [42.0, 59.1, 68.1, 37.1, 49.2, 55.3]
    HyRSM: [54.3, 65.1, 69.0, 40.6, 52.3, 56.1]
    HCL: [47.3, 59.0, 64.9, 38.7, 49.1, 55.4]
    MoLo: [56.6, 67.0, 70.6, 42.7, 52.9, 56.4]
    CDTD CE: [60.0, 68.3, 71.9, 45.8, 53.6, 58.0]
# The paper's Kinetics baselines repeat its UCF columns in five rows of six, so they are left out.
- table: cdtd/table7
  citation: the CDTD paper, Table 7
  settings: [ucf101_5way_1shot, ucf101_5way_5shot, hmdb51_5way_1shot, hmdb51_5way_5shot,
             kinetics_5way_1shot, kinetics_5way_5shot]
  figures:
    OTAM: [79.9, 88.9, 54.5, 68.0, null, null]
    TRX: [78.2, 96.1, 53.1, 75.6, null, null]
    STRM: [80.5, 96.9, 52.3, 77.3, null, null]
    HyRSM: [83.9, 94.7, 60.3, 76.0, null, null]
    HCL: [82.8, 93.3, 59.1, 76.3, null, null]
    MoLo: [86.0, 95.5, 60.8, 77.4, null, null]
    CDTD CE: [87.3, 96.5, 61.9, 80.5, 86.1, 98.0]
- table: cdtd/table8
  citation: the CDTD paper, Table 8, whose 59.9 for CDTD NCE is 63.9 in its other tables
  settings: *else
  figures:
    ORViT: [33.3, 40.2]
    ORViT + u: [33.9, 41.8]
    SViT: [34.4, 42.6]
    SViT + u: [35.2, 44.0]
    ViFi-CLIP: [44.5, 54.0]
    ViFi-CLIP + u: [45.2, 58.0]
    VL Prompting: [44.9, 58.2]
    CDTD CE: [37.6, 44.0]
    CDTD NCE: [48.5, 63.9]
# The losses at which the authors' pretraining ended. The report shows them beside your curves.
- table: pretrain
  citation: the motion paper's release
  metric: loss
  settings: [kinetics400]
  figures: {i3d_flow_mhi: [3.49], i3d_flow: [4.29], x3d_flow_mhi: [4.92]}
