# The conda route. See docs/installing.md.
name: fnn-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - hypothesis>=6.100
  - ipython>=7.34
  - ipywidgets>=7.7
  - jupyterlab>=4.2,<5
  - matplotlib>=3.9
  - nbval>=0.11
  - nbformat>=5.9
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2.2
  - pillow>=10.3
  - pytest>=8.4
  - pytest-xdist>=3.5
  - pyyaml>=6
  - scipy>=1.13
  - sympy>=1.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - traitlets>=5
  - pip
  - pip:
      - ziamath>=0.13
      - --editable .
