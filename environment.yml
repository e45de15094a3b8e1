name: mlcourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - bqplot
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - nbgrader
  - numpy
  - pandas
  - scipy
  - pip
  - pip:
      - .
