name: mlcourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13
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
