"""Distances between sequences, and the trees and networks that are built from them."""
