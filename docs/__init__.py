"""The manual, which is installed as `phylogui.manual` so that Help can show it."""
