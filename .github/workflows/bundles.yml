name: Desktop bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux bundle runs only where the C library is at least as new as its builder's.
          - { system: ubuntu-22.04, program: PhyloGUI/phylogui }
          - { system: macos-latest, program: PhyloGUI.app/Contents/MacOS/phylogui }
          - { system: windows-latest, program: PhyloGUI/phylogui.exe }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install uv
      - name: Get Qt's libraries, and the tools of the check
        if: runner.os == 'Linux'
        run: >
          sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0
          libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 fonts-dejavu-core
          xvfb openbox xdotool desktop-file-utils shared-mime-info
      - name: Get Inno Setup
        if: runner.os == 'Windows'
        run: choco install innosetup --no-progress
      - run: python packaging/build.py "$RUNNER_TEMP/built"
      - name: Align, and build and draw a tree
        env:
          PROGRAM: ${{ runner.temp }}/built/${{ matrix.program }}
        run: |
          cp resources/examples/primates.fasta "$RUNNER_TEMP" && cd "$RUNNER_TEMP"
          "$PROGRAM" align primates.fasta -o aligned.fasta
          "$PROGRAM" tree aligned.fasta -o tree.nwk
          "$PROGRAM" draw tree.nwk -o tree.pdf
      - name: Use the window
        if: runner.os == 'Linux'
        run: python packaging/check.py "$RUNNER_TEMP/built"
      - uses: actions/upload-artifact@v4
        with:
          name: PhyloGUI-${{ runner.os }}
          path: ${{ runner.temp }}/built/PhyloGUI-*
          if-no-files-found: error
