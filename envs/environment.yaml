# For `snakemake --sdm conda`. The pins are those of requirements.txt, and a test holds them equal.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - av==18.1.1
      - filelock==4.7.0
      - fsspec==2026.9.0
      - google-crc32c==1.9.1
      - numba==0.68.1
      - numcodecs==0.16.6
      - numpy==2.4.6
      - open_clip_torch==4.3.0
      - opencv-python-headless==5.1.0.95
      - platformdirs==4.16.0
      - pydantic==2.14.4
      - PyYAML==6.0.5
      - safetensors==0.8.0
      - scikit-learn==1.9.1
      - timm==1.0.32
      - torch==2.14.1
      - torchvision==0.29.1
      - tqdm==4.70.2
      - transformers==5.27.1
      - zarr==3.1.6
