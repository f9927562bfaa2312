"""The data check and the preparing of data, as the window offers them."""
