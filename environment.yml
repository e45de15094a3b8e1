name: mlcourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - bqplot>=0.12.43,<0.14
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - nbgrader>=0.9.5,<0.10
  - numpy
  - pandas
  - scikit-learn
  - scipy
  - pip
  - pip:
      - .
